"""Learning from unlabelled rows: the SVM labels them, and those that it is surest of join the examples.

A class that is rare among the unlabelled rows wins mostly rows of other classes, and would learn the wrong words from
them. So the number of each class's rows is estimated first, and limits what is taken.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import svm
from urdutc.features.arrays import Floats, Integers

_SHARES = (0.3, 0.5, 0.7)  # of each class's rows, taken afresh in each round
_ROW_WEIGHT = 0.4
_MOST_WEIGHT = 3.0  # of the rows that a class takes, against its examples'
_FOLDS = 3
_CLEAREST = 1 / 3  # the share of a class's examples that its size is estimated from
_ALLOWANCE = 1.5  # for an estimate that is too low
# The rows have their full weight where the classes are about equally common, and very little where one class dominates.
_UNEVEN, _EVEN, _LEAST_TRUST = 0.7, 0.9, 0.02


def with_unlabelled(labelled: FoldVectors, unlabelled: Any) -> FoldVectors:
    unlabelled = unlabelled[unlabelled.getnnz(axis=1) > 0]
    if not unlabelled.shape[0]:
        return labelled
    leads, sizes = _leads(labelled, unlabelled), _estimated_sizes(labelled, unlabelled)
    trust = _trust(np.minimum(sizes, (leads > 0).sum(axis=0)))
    most_weights = trust * _MOST_WEIGHT * np.bincount(labelled.classes, labelled.weights)
    vectors = labelled
    for share in _SHARES:
        if vectors is not labelled:
            leads = _leads(vectors, unlabelled)
        rows, classes = surest_rows(leads, share, _ALLOWANCE * sizes)
        weights = np.minimum(most_weights[classes] / np.bincount(classes)[classes], _ROW_WEIGHT)
        vectors = replace(
            labelled,
            train=sparse.vstack([labelled.train, unlabelled[rows]], format="csr"),
            classes=np.r_[labelled.classes, classes],
            weights=np.r_[labelled.weights, weights],
        )
    return vectors


def surest_rows(leads: Floats, share: float, most_rows: Floats) -> tuple[Integers, Integers]:
    """For each class, that share of the rows that it wins, or of its `most_rows`, by their lead; and their classes."""
    taken = []
    for lead, most in zip(leads.T, most_rows, strict=True):
        count = int(share * min((lead > 0).sum(), most))
        taken.append(np.argsort(-lead, kind="stable")[:count])
    return np.concatenate(taken), np.repeat(np.arange(len(taken)), list(map(len, taken)))


def _leads(training: FoldVectors, rows: Any) -> Floats:
    """(rows, classes): each class's margin less that of the best other class."""
    margins = svm(training).margins(rows)
    second, first = np.split(np.sort(margins, axis=1)[:, -2:], 2, axis=1)
    return margins - np.where(margins == first, second, first)


def _estimated_sizes(labelled: FoldVectors, unlabelled: Any) -> Floats:
    """How many unlabelled rows each class has. If 20 rows look more like the class than all but a third of its
    held-out examples do, then about 60 belong to it. A class's only example can't be held out, so it gets few.
    """
    classes = labelled.classes
    members = [np.flatnonzero(classes == number) for number in range(classes.max() + 1)]
    fold = np.full(len(classes), -1)
    for rows in members:
        if len(rows) > 1:
            fold[rows] = np.arange(len(rows)) % _FOLDS
    ahead = np.zeros(len(classes))  # for each example, the unlabelled rows with a larger lead for its class
    for number in range(fold.max() + 1):
        held, kept = np.flatnonzero(fold == number), fold != number
        part = replace(labelled, train=labelled.train[kept], classes=classes[kept], weights=labelled.weights[kept])
        leads = _leads(part, sparse.vstack([labelled.train[held], unlabelled], format="csr"))
        own = leads[np.arange(len(held)), classes[held]]
        ahead[held] = (leads[len(held) :, classes[held]] > own).sum(axis=0)
    return np.array([np.quantile(ahead[rows] + 1, _CLEAREST, method="lower") for rows in members]) / _CLEAREST


def _trust(sizes: Floats) -> float:
    evenness = entr((sizes + 0.5) / (sizes + 0.5).sum()).sum() / np.log(len(sizes))
    return float(_LEAST_TRUST ** np.clip((_EVEN - evenness) / (_EVEN - _UNEVEN), 0, 1))
