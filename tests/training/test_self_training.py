"""Unlabelled rows must help, or at least do no clear harm, however unevenly the classes are spread among them."""

import numpy as np
import pytest

import urdutc
from tests.support import invented, shared
from urdutc.training.self_training import surest_rows


def test_it_takes_the_surest_rows_and_no_more_than_a_class_can_have():
    leads = np.array([[0.1, -0.1], [0.9, -0.9], [0.5, -0.5], [0.3, -0.3], [-0.2, 0.2], [-0.8, 0.8]])
    assert [part.tolist() for part in surest_rows(leads, 0.5, np.array([9, 9]))] == [[1, 2, 5], [0, 0, 1]]
    assert [part.tolist() for part in surest_rows(leads, 0.5, np.array([2, 0]))] == [[1], [0]]


def trained(examples, unlabelled):
    texts = [d.full_text for d in examples + unlabelled]
    return urdutc.train(texts, [d.label for d in examples] + [None] * len(unlabelled), preset="few")


def test_rows_of_one_class_are_not_shared_out_among_the_others():
    examples, test = invented(3, words=8), invented(40, seed=1, words=8)
    sport = [d for d in invented(300, seed=2, words=8) if d.label == "sports"]
    alone, helped = (urdutc.evaluate(trained(examples, rows), test).accuracy for rows in ([], sport))
    assert helped >= alone - 0.01


@pytest.mark.parametrize("others", [100, 3])
def test_rare_classes_in_real_headlines_are_not_ruined(others):
    sizes = {"vaccines": 3, "flood": 3, "electricity": 3, "other": others}
    rows = [d for d in urdutc.read_corpus(shared("topics/train.jsonl.gz")) if d.meta["source"] == "urdupoint-2021"]
    rows = [rows[place] for place in np.random.RandomState(0).permutation(len(rows))]
    for row in rows:
        row.labels = [min(sizes.keys() & set(row.meta["tags"]), default="other")]
    examples = [d for label, size in sizes.items() for d in [d for d in rows[:4000] if d.label == label][:size]]
    test, truth = rows[7000:], np.array([d.label for d in rows[7000:]])

    def right_among_the_surest(model):
        by_label = zip(model.labels, model.predict_proba(d.full_text for d in test).T, strict=True)
        return sum((truth[np.argsort(-scores)[:20]] == label).sum() for label, scores in by_label if label != "other")

    alone, helped = (right_among_the_surest(trained(examples, unlabelled)) for unlabelled in ([], rows[4000:7000]))
    assert alone > 25 and helped >= alone - 3
