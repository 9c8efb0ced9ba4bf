"""Scores for documents that have sets of labels, and the prediction of such sets in a benchmark's folds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from urdutc.classifiers.catalog import classifier_named
from urdutc.experiments.significance import ALPHA, RESAMPLES
from urdutc.features.arrays import Floats, Integers
from urdutc.training.calibration import calibrate
from urdutc.training.dataset import Dataset
from urdutc.training.folds import Split, stratified_splits
from urdutc.training.further_labels import given_labels
from urdutc.training.recipe import Recipe
from urdutc.training.tagger_calibration import calibrate_tagger
from urdutc.training.tagger_fitting import fit_tagger, tag_places

Marks = NDArray[np.bool_]  # shape (documents, labels): true where the document has the label
_Counts = Integers | Floats
SET_METRICS = ("set_micro_f1", "set_macro_f1")
_HELD_OUT_PARTS = 4  # a fold's training part is split into this many parts, and one is used to set thresholds


def marks_of(label_sets: Sequence[Sequence[int]], labels: int) -> Marks:
    """Convert each document's list of label numbers to a row of marks."""
    marks = np.zeros((len(label_sets), labels), bool)
    rows = np.repeat(np.arange(len(label_sets)), list(map(len, label_sets)))
    columns = [label for label_set in label_sets for label in label_set]
    marks[rows, columns] = True
    return marks


def set_scores(truth: Marks, given: Marks) -> dict[str, float]:
    """Return micro-F1 and macro-F1. Macro-F1 averages over the labels that the documents really have."""
    micro, macro = _f1((truth & given).sum(axis=0), truth.sum(axis=0), given.sum(axis=0))
    return {"set_micro_f1": float(micro), "set_macro_f1": float(macro)}


def resampled_scores(truth: Marks, given: Marks) -> dict[str, Floats]:
    """Return the scores on bootstrap resamples of the documents.

    The resamples depend only on the number of documents, so the scores of two models can be paired.
    """
    columns = np.hstack([truth & given, truth, given, (truth == given).all(axis=1, keepdims=True)]).astype(np.float32)
    random, size = np.random.RandomState(0), len(truth)
    draws = (np.bincount(random.randint(size, size=size), minlength=size).astype(np.float32) for _ in range(RESAMPLES))
    totals = np.array([times @ columns for times in draws], float)
    micro, macro = _f1(*np.split(totals[:, :-1], 3, axis=1))
    return {"set_micro_f1": micro, "set_macro_f1": macro, "whole_set": totals[:, -1] / size}


def interval(resampled: Floats) -> list[float]:
    return np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2]).tolist()


def _f1(right: _Counts, true: _Counts, given: _Counts) -> tuple[Floats, Floats]:
    """Return micro-F1 and macro-F1. The last axis of each argument has the count for each label."""
    by_label = 2 * right / np.maximum(true + given, 1)
    micro = 2 * right.sum(axis=-1) / np.maximum((true + given).sum(axis=-1), 1)
    return micro, by_label.sum(axis=-1) / np.maximum((true > 0).sum(axis=-1), 1)


def _for_thresholds(dataset: Dataset, split: Split, groups: Integers, seed: int) -> tuple[Dataset, Integers]:
    """Return the split's training part as a dataset, and its groups, ready for calibration.

    `train` holds out up to five folds to set the thresholds. For speed, a benchmark holds out only one.
    """
    part, own_groups = dataset.of_documents(split.train), np.unique(groups[split.train], return_inverse=True)[1]
    held_out: list[str | None] = [None] * len(split.train)
    if own_groups.max() >= _HELD_OUT_PARTS:
        for place in stratified_splits(part.classes, own_groups, _HELD_OUT_PARTS, seed)[0].test:
            held_out[place] = "held out"
    return replace(part, held_out_parts=held_out), own_groups


def classifiers_sets(
    dataset: Dataset, split: Split, groups: Integers, recipe: Recipe, margins: Floats, known_terms: Integers
) -> Marks:
    """Mark the labels that a classifier gives to each test document. The columns are the training part's classes.

    If the classifier can give no further labels, nothing is marked, and a document has only its main label. That is so
    for any classifier that `train` can't save.
    """
    if classifier_named(recipe.classifier).is_linear:
        found = calibrate(*_for_thresholds(dataset, split, groups, recipe.seed), recipe)
        if found.further:
            return given_labels(found.further, found.calibration.logits(margins, known_terms))
    return np.zeros(margins.shape, bool)


def taggers_answers(dataset: Dataset, split: Split, groups: Integers, recipe: Recipe) -> tuple[Floats, Marks, int]:
    """Train a tagger on the split. Return the test documents' probabilities, their tags, and the number of terms.

    The probabilities and the tags have a column for each label of the dataset.
    """
    part, own_groups = _for_thresholds(dataset, split, groups, recipe.seed)
    space, linear = fit_tagger(part, np.arange(len(split.train)), recipe)
    found = calibrate_tagger(part, own_groups, recipe, vector_length=1)
    assert found.tagging
    vectors = space.term_vectors(dataset, split.test)
    known_terms, probabilities = vectors.getnnz(axis=1), np.zeros((len(split.test), len(dataset.labels)))
    own = found.tagging.probabilities(linear.margins(vectors), known_terms, found.calibration)
    probabilities[:, [dataset.labels.index(part.labels[place]) for place in tag_places(part)]] = own
    probabilities[known_terms == 0] = 0
    return probabilities, probabilities >= found.tagging.threshold, len(space.columns)
