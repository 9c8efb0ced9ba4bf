"""Scores over sets of labels, and the sets that a fold's model would give."""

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

Marks = NDArray[np.bool_]  # (documents, labels)
SET_METRICS = ("set_micro_f1", "set_macro_f1")
_HELD_OUT_PARTS = 4  # one of them sets a fold's thresholds


def marks_of(label_sets: Sequence[Sequence[int]], labels: int) -> Marks:
    marks = np.zeros((len(label_sets), labels), bool)
    marks[np.repeat(np.arange(len(label_sets)), list(map(len, label_sets))), [n for own in label_sets for n in own]] = 1
    return marks


def set_scores(truth: Marks, given: Marks) -> dict[str, float]:
    """Macro-F1 is over the labels that the documents have."""
    micro, macro = _f1((truth & given).sum(axis=0), truth.sum(axis=0), given.sum(axis=0))
    return {"set_micro_f1": float(micro), "set_macro_f1": float(macro)}


def resampled_scores(truth: Marks, given: Marks) -> dict[str, Floats]:
    """On bootstrap samples, which are the same for any labels of these documents. So two models' can be paired."""
    columns = np.hstack([truth & given, truth, given, (truth == given).all(axis=1, keepdims=True)]).astype(np.float32)
    random, size = np.random.RandomState(0), len(truth)
    draws = (np.bincount(random.randint(size, size=size), minlength=size).astype(np.float32) for _ in range(RESAMPLES))
    totals = np.array([times @ columns for times in draws], float)
    micro, macro = _f1(*np.split(totals[:, :-1], 3, axis=1))
    return {"set_micro_f1": micro, "set_macro_f1": macro, "whole_set": totals[:, -1] / size}


def interval(resampled: Floats) -> list[float]:
    return np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2]).tolist()


def _f1(right: Floats, true: Floats, given: Floats) -> tuple[Floats, Floats]:
    """Micro and macro, from counts by label along the last axis."""
    by_label = 2 * right / np.maximum(true + given, 1)
    micro = 2 * right.sum(axis=-1) / np.maximum((true + given).sum(axis=-1), 1)
    return micro, by_label.sum(axis=-1) / np.maximum((true > 0).sum(axis=-1), 1)


def _for_thresholds(dataset: Dataset, split: Split, groups: Integers, seed: int) -> tuple[Dataset, Integers]:
    """The training part alone, and its groups. `train` holds out five folds, and a benchmark only one, for speed."""
    part, own_groups = dataset.of_documents(split.train), np.unique(groups[split.train], return_inverse=True)[1]
    held_out: list[str | None] = [None] * len(split.train)
    if own_groups.max() >= _HELD_OUT_PARTS:
        for place in stratified_splits(part.classes, own_groups, _HELD_OUT_PARTS, seed)[0].test:
            held_out[place] = "held out"
    return replace(part, held_out_parts=held_out), own_groups


def classifiers_sets(
    dataset: Dataset, split: Split, groups: Integers, recipe: Recipe, margins: Floats, known_terms: Integers
) -> Marks:
    """By the classes of the training part. A classifier that `train` can't save gives only its main label."""
    if classifier_named(recipe.classifier).is_linear:
        found = calibrate(*_for_thresholds(dataset, split, groups, recipe.seed), recipe)
        if found.further:
            return given_labels(found.further, found.calibration.logits(margins, known_terms))
    return np.zeros(margins.shape, bool)


def taggers_answers(dataset: Dataset, split: Split, groups: Integers, recipe: Recipe) -> tuple[Floats, Marks, int]:
    """Each tested document's probabilities and tags, by the dataset's labels; and the number of terms."""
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
