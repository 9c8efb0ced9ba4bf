import csv
import re
from collections import defaultdict
from itertools import combinations

import pytest

from tests.support import shared
from urdutc import Preprocessor
from urdutc.text.normalize import normalize, strip_diacritics

stem = Preprocessor().stem_word


@pytest.mark.parametrize(
    "family",
    [
        "لڑکی لڑکیاں لڑکیوں",
        "حملہ حملے حملوں",
        "کتاب کتابیں کتابوں",
        "دعا دعائیں دعاؤں",
        "جانا گیا جائے",
        "لکھنا لکھا لکھتی",
        "اچھا اچھی اچھے",
    ],
)
def test_inflections_share_a_stem(family):
    assert len({stem(word) for word in family.split()}) == 1


@pytest.mark.parametrize("name", "ایران پاکستان کراچی لاہور عمران زرداری گجرات سوات بنوں ناروے دبئی اردن".split())
def test_names_are_left_alone(name):
    assert stem(name) == name


def related(keys_by_form):
    groups = defaultdict(list)
    for form in sorted(keys_by_form):
        for key in keys_by_form[form]:
            groups[key].append(form)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def test_conflation_on_the_treebank():
    lemmas = defaultdict(set)
    with shared("text/udtb_dev_lemmas.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            form, lemma = (strip_diacritics(normalize(row[key])) for key in ("form", "lemma"))
            if row["upos"] in ("NOUN", "VERB", "ADJ") and re.fullmatch("[ء-ے]+", form):
                lemmas[form].add(lemma)
    right, predicted = related(lemmas), related({form: [stem(form)] for form in lemmas})
    f1 = 2 * len(right & predicted) / (len(right) + len(predicted))
    print(f"pairwise F1 {f1:.3f}, precision {len(right & predicted) / len(predicted):.3f}")
    assert (len(lemmas), len(right)) == (1960, 687)
    assert f1 >= 0.86
