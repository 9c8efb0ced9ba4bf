from dataclasses import replace

import numpy as np
import pytest

import urdutc
from tests.support import ROOT, shared
from urdutc.model.card import render_card
from urdutc.model.model import vocabulary_of

STORIES = [
    ("قومی ہاکی ٹیم نے لاہور میں میچ جیت لیا", "hockey", "pakistan"),
    ("بھارتی سپریم کورٹ نے درخواست پر سماعت ملتوی کر دی", "courts", "india"),
    ("کراچی میں ڈاکو دکان سے لاکھوں روپے لوٹ کر فرار", "theft", "pakistan"),
    ("جاپان میں شدید زلزلے سے عمارتیں لرز اٹھیں", "earthquake", "elsewhere"),
]


@pytest.fixture(scope="module")
def taggers():
    return {name: urdutc.load(name) for name in ("tags", "places")}


def test_subjects_and_places_that_the_topics_cant_tell_apart(taggers):
    texts = [text for text, _, _ in STORIES]
    assert [p.label for p in taggers["tags"].predict(texts)] == [tag for _, tag, _ in STORIES]
    assert [p.labels for p in taggers["places"].predict(texts)] == [[place] for _, _, place in STORIES]


def test_they_are_small_and_their_cards_say_what_each_label_is(taggers):
    assert sum((ROOT / f"resources/{name}.urdutc").stat().st_size for name in taggers) <= 8_000_000
    for (name, model), size in zip(taggers.items(), (127, 9), strict=True):
        card, vocabulary = render_card(model.card), vocabulary_of(model)
        assert card == (ROOT / f"resources/{name}-card.md").read_text(encoding="utf-8")
        assert "no person has checked them" in card and len(vocabulary) == size
        assert all(label.meaning and label.urdu_name for label in vocabulary)
        assert (
            model.card["precision"].keys()
            == model.card["recall"].keys()
            == {k for k, n in model.card["test_items"].items() if n}
        )
    assert all(label.code.startswith("medtop:") and label.parent for label in vocabulary_of(taggers["tags"]))


@pytest.mark.parametrize(("name", "least"), [("tags", 0.73), ("places", 0.85)])
def test_floor_under_their_figures(taggers, name, least):
    test = [replace(d, labels=d.meta[name]) for d in urdutc.read_corpus(shared("topics/test.jsonl.gz"))]
    found = urdutc.evaluate(taggers[name], test)
    assert found.micro_f1 >= least and all(row["holds"] for row in found.precision)
    articles = [d.full_text for d in test if len(d.full_text.split()) > 300]
    assert np.mean([len(p.labels) for p in taggers[name].predict(articles)]) < 1.5  # a mention is no tag
