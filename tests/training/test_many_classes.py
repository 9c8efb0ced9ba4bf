"""What keeps training quick and small with hundreds of classes changes no result."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

import urdutc
from tests.support import invented, run
from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.many_classes import fit_all_classes
from urdutc.features import count_table
from urdutc.features.scorers import SCORERS, ScorerOptions, score_terms
from urdutc.files.writing import write_jsonl
from urdutc.training.recipe import Recipe
from urdutc.training.train import Training


@pytest.mark.parametrize("intercept", [True, False])
def test_the_solver_agrees_with_liblinear(intercept):
    random = np.random.RandomState(0)
    classes, weights = np.arange(200) % 7, random.uniform(0.2, 2, 200)
    dense = random.normal(size=(200, 4)) / 2 + classes[:, None] % 2
    rows = sparse.hstack([sparse.random(200, 90, 0.05, random_state=0), dense], format="csr")
    found, bias = fit_all_classes(FoldVectors(rows, classes, weights, Recipe(cost=0.5, intercept=intercept)), 1e-4)
    peer = LinearSVC(C=0.5, tol=1e-8, fit_intercept=intercept).fit(rows, classes, sample_weight=weights)
    assert found == pytest.approx(peer.coef_.T, abs=2e-3) and bias == pytest.approx(peer.intercept_, abs=2e-3)


@pytest.mark.parametrize("prior", [None, "frequency"])
@pytest.mark.parametrize("name", SCORERS)
def test_scores_by_parts_are_those_of_the_whole_table(name, prior, monkeypatch):
    matrix, classes = sparse.random(60, 300, 0.025, random_state=1).ceil(), np.arange(60) % 7

    def scores():
        table = count_table.CountTable.count(matrix, classes, np.where(np.arange(60) % 4, 1, 0.35))
        return score_terms(table, name, ScorerOptions(prior=prior, cfs_candidates=20))

    whole = scores()
    monkeypatch.setattr(count_table, "_MOST_CELLS", 0)
    monkeypatch.setattr(count_table, "_CELLS_AT_ONCE", 200)
    assert scores() == pytest.approx(whole, rel=1e-12)


def in_classes(count, each):
    """Each class has a word of its own."""
    words = [a + b + "ژ" for a in "بپتٹجچسشفک" for b in "بپتٹجچسشفک"]
    documents = invented(count * each // 4, words=6)
    return [replace(d, text=f"{d.text} {words[n % count]}", label=f"c{n % count}") for n, d in enumerate(documents)]


def test_many_classes_are_learned_with_progress_and_without_self_training():
    documents, steps, notes = in_classes(64, 6), [], []
    unlabelled = [replace(d, label=None) for d in invented(5, seed=3)]
    model = Training({"preset": "few"}, None, False, None).run(
        documents + unlabelled, notes.append, lambda *step: steps.append(step)
    )
    assert urdutc.evaluate(model, documents).accuracy > 0.95
    assert steps == [(done, 6) for done in range(1, 6)]
    assert "self-trained" not in model.card["summary"] and "were not used" in notes[0]


def test_a_large_corpus_holds_out_one_third():
    documents = invented(1400, words=6)
    model = urdutc.train([d.text for d in documents], [d.label for d in documents])
    assert model.card["scores"]["documents"] == pytest.approx(len(documents) / 3, abs=5)


def test_new_labels_are_learned_from_a_sample_of_the_other_rows(monkeypatch):
    documents, steps, others = in_classes(4, 6), [], [document.text for document in invented(50, seed=5)]
    from_all = Training({}, "news", False, None).run(documents, print).predict_proba(others)
    monkeypatch.setattr("urdutc.training.adapting.new_labels._MOST_ROWS_IN_ALL", 1000)
    model = Training({}, "news", False, None).run(documents, print, lambda *step: steps.append(step))
    assert urdutc.evaluate(model, documents).accuracy == 1 and steps == [(done, 5) for done in range(5)]
    assert 0 < np.abs(model.predict_proba(others) - from_all).mean() < 0.04


def test_evaluate_lists_the_most_common_mistakes_in_place_of_a_huge_matrix(tmp_path):
    documents = [replace(d, label="sports") for d in invented(3) if d.label == "commerce"] + in_classes(40, 1)
    write_jsonl(documents, tmp_path / "c.jsonl")
    lines = [line.split() for line in run("evaluate", tmp_path / "c.jsonl").stdout.splitlines()]
    assert lines[lines.index(["True", "Predicted", "Documents"]) + 2] == ["sports", "commerce", "3"]
    assert ["politics", "-", "-", "-", "0"] in lines and max(map(len, lines)) < 20
