"""Fits a tagger's weights.

Each label gets its own classifier, trained against all the documents that lack the label.
"""

from dataclasses import replace

import numpy as np

from urdutc.classifiers.catalog import classifier_named
from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import Linear
from urdutc.features.arrays import Integers
from urdutc.labels import NO_LABEL
from urdutc.training.dataset import Dataset
from urdutc.training.feature_space import FeatureSpace
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart, label_weights

_CANDIDATES_PER_FEATURE = 2


def tag_places(dataset: Dataset) -> list[int]:
    """Return the indices of the real labels.

    "No label" counts as one more class when terms are selected and folds are made, but it gets no weights.
    """
    return [place for place, label in enumerate(dataset.labels) if label != NO_LABEL]


def fit_tagger(dataset: Dataset, documents: Integers, recipe: Recipe) -> tuple[FeatureSpace, Linear]:
    """Train a tagger on the documents. The weights have a column for each of the `tag_places`."""
    candidates = _candidate_terms(dataset, documents, recipe)
    narrow = dataset.with_terms(candidates)
    space = TrainingPart(narrow, documents, recipe).feature_space(recipe)
    rows, places = narrow.with_short_forms(documents) if recipe.title_rows else (documents, np.arange(len(documents)))
    vectors, tags = space.vectors(narrow, rows), tag_places(dataset)

    weights, bias = np.zeros((vectors.shape[1], len(tags))), np.ones(len(tags))
    given_weights, classifier = label_weights(dataset, recipe), classifier_named(recipe.classifier)
    for column, tag in enumerate(tags):
        has_tag = dataset.membership[documents[places], tag]
        if not has_tag.all():  # in a fold, every row may have it
            row_weights = np.where(has_tag, given_weights[tag] * has_tag.mean() ** -recipe.balance, 1)
            both = classifier.fit(FoldVectors(vectors, has_tag.astype(np.int64), row_weights, recipe))
            # The tag's margin is half the difference between the margins of the two classes, with and without it.
            weights[:, column], bias[column] = both.weights @ [-0.5, 0.5], both.bias @ [-0.5, 0.5]
    return replace(space, columns=candidates[space.columns], projection=None), space.folded(Linear(weights, bias))


def _candidate_terms(dataset: Dataset, documents: Integers, recipe: Recipe) -> Integers:
    """Return the columns of every word, and of the most common other terms.

    A count table for all the terms and a hundred labels would take gigabytes.
    """
    words = len(dataset.terms.singles)
    frequency = dataset.counts[documents].getnnz(axis=0)[words:]
    most = _CANDIDATES_PER_FEATURE * recipe.features if isinstance(recipe.features, int) else None
    return np.r_[:words, words + np.sort(np.argsort(-frequency, kind="stable")[:most])]
