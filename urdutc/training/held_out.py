"""Computes margins on documents that were held out of training. Calibration and the card's scores use them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from urdutc.classifiers.linear import Linear
from urdutc.errors import InputError
from urdutc.features.arrays import Floats, Integers
from urdutc.training.dataset import Dataset
from urdutc.training.feature_space import FeatureSpace
from urdutc.training.folds import Split, group_splits, stratified_splits, without_leaks
from urdutc.training.recipe import Recipe

FOLDS, _FEWEST_FOLDS = 5, 3
# No more folds are run once this many documents have been held out. Sources differ more than random folds do.
_ENOUGH_FROM_SOURCES, _ENOUGH_FROM_FOLDS = 5000, 1800
_ENOUGH_MARGINS = 150_000  # documents times classes. With hundreds of classes, each fold is slow
_FEWEST = 10
Fit = Callable[[Dataset, Integers, Recipe], tuple[FeatureSpace, Linear]]  # trains on some of a dataset's documents


@dataclass(frozen=True)
class HeldOut:
    """A row for each held-out document, and another for its short form if it has one."""

    margins: Floats  # (rows, labels)
    known_terms: Integers
    documents: Integers
    is_whole: NDArray[np.bool_]  # False for a short form
    is_answered: NDArray[np.bool_]  # False if the model would decline the row. A score counts that as wrong
    method: str


def hold_out(dataset: Dataset, groups: Integers, recipe: Recipe, fit: Fit) -> HeldOut | None:
    """Train on each fold, and return the margins of its held-out documents. Return None if there are too few."""
    splits, method = _splits(dataset, groups, recipe.seed)
    folds = []
    for number, split in enumerate(splits):
        dataset.progress(1 + number, 1 + len(splits))  # the first step was the fit on all the documents
        if fold := _run_fold(dataset, groups, recipe, fit, split, method):
            folds.append(fold)
    if sum(fold.is_whole.sum() for fold in folds) < _FEWEST:
        return None
    return HeldOut(
        np.concatenate([fold.margins for fold in folds]),
        np.concatenate([fold.known_terms for fold in folds]),
        np.concatenate([fold.documents for fold in folds]),
        np.concatenate([fold.is_whole for fold in folds]),
        np.concatenate([fold.is_answered for fold in folds]),
        method,
    )


def _splits(dataset: Dataset, groups: Integers, seed: int) -> tuple[list[Split], str]:
    """Return the splits, and the words that describe them on the card.

    If there are several sources, it holds out whole sources, because new text will come from yet another source.
    Otherwise it uses stratified folds.
    """
    if parts := dataset.held_out_parts:
        splits = [split for split in group_splits([part or "" for part in parts]) if split.name]
        return [without_leaks(split, groups) for split in splits], "several whole sources at a time"
    classes = dataset.classes
    if dataset.sources.max() < 2 * FOLDS:
        splits, method = group_splits(dataset.sources.astype(str).tolist()), "one source at a time"
    else:
        splits, method = stratified_splits(classes, dataset.sources, FOLDS, seed), "several whole sources at a time"
    splits = [without_leaks(split, groups) for split in splits]
    splits = [s for s in splits if len(s.test) <= len(s.train) and dataset.membership[s.train].any(axis=0).all()]
    enough = _ENOUGH_FROM_SOURCES
    if sum(len(split.test) for split in splits) < _FEWEST:
        enough = min(_ENOUGH_FROM_FOLDS, _ENOUGH_MARGINS // len(dataset.labels))
        # A few large folds hold out enough documents with fewer fits.
        folds = max(len(classes) // enough, _FEWEST_FOLDS) if len(classes) > enough else FOLDS
        folds = min(folds, FOLDS, int(groups.max()) + 1)
        splits = stratified_splits(classes, groups, folds, seed) if folds > 1 else []
        method = "by cross-validation"
    held_out = np.cumsum([0] + [len(split.test) for split in splits])
    return [split for split, before in zip(splits, held_out, strict=False) if before < enough], method


def _run_fold(
    dataset: Dataset, groups: Integers, recipe: Recipe, fit: Fit, split: Split, method: str
) -> HeldOut | None:
    # If the training part lacks a label, the test documents with that label move into it, and so do their copies.
    lacking = ~dataset.membership[split.train].any(axis=0)
    needed = split.test[dataset.membership[split.test][:, lacking].any(axis=1)]
    stays = np.isin(groups[split.test], groups[needed])
    train, test = np.sort(np.r_[split.train, split.test[stays]]), split.test[~stays]
    if not len(test):
        return None
    rows, places = dataset.with_short_forms(test)
    try:
        space, linear = fit(dataset, train, recipe)
    except InputError:  # this part has no terms
        return None
    vectors = space.term_vectors(dataset, rows)
    known_terms, documents = vectors.getnnz(axis=1), test[places]
    is_answered = (known_terms > 0) & ~np.isin(documents, dataset.declined_among(test))
    return HeldOut(linear.margins(vectors), known_terms, documents, rows == documents, is_answered, method)
