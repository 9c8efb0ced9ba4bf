"""Self-training: the SVM labels the unlabelled rows, and the rows that it is surest of become examples.

If a class is rare among the unlabelled rows, most of the rows that get its label really belong to other classes. It
would learn the wrong words from them. So each class's number of rows is estimated first, and limits how many rows the
class takes.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import svm
from urdutc.features.arrays import Floats, Integers

_SHARES = (0.3, 0.5, 0.7)  # the share of each class's rows to take in each round. Each round chooses again
_ROW_WEIGHT = 0.4
_MOST_WEIGHT = 3.0  # the rows that a class takes may weigh at most this many times its own examples
_FOLDS = 3
_CLEAREST = 1 / 3  # the share of a class's examples that its size is estimated from
_ALLOWANCE = 1.5  # a class may take this many times its estimated size, in case the estimate is too low
# The rows get their full weight if the classes are about equally common, and very little if one class dominates.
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
    """Choose each class's rows with the largest leads. Return the rows, and their classes.

    A class takes `share` of the rows that are predicted as it, but no more than `share` of its `most_rows`.
    """
    taken = []
    for lead, most in zip(leads.T, most_rows, strict=True):
        count = int(share * min((lead > 0).sum(), most))
        taken.append(np.argsort(-lead, kind="stable")[:count])
    return np.concatenate(taken), np.repeat(np.arange(len(taken)), list(map(len, taken)))


def _leads(training: FoldVectors, rows: Any) -> Floats:
    """Return each class's margin minus the margin of the best other class. The shape is (rows, classes)."""
    margins = svm(training).margins(rows)
    second, first = np.split(np.sort(margins, axis=1)[:, -2:], 2, axis=1)
    return margins - np.where(margins == first, second, first)


def _estimated_sizes(labelled: FoldVectors, unlabelled: Any) -> Floats:
    """Estimate how many unlabelled rows belong to each class.

    For example, suppose that 20 rows look as much like the class as the clearest third of its held-out examples. Then
    about 60 rows belong to it. If a class has only one example, that can't be held out, so its estimate is small.
    """
    classes = labelled.classes
    members = [np.flatnonzero(classes == number) for number in range(classes.max() + 1)]
    fold = np.full(len(classes), -1)
    for rows in members:
        if len(rows) > 1:
            fold[rows] = np.arange(len(rows)) % _FOLDS
    ahead = np.zeros(len(classes))  # for each example, how many unlabelled rows have a larger lead for its class
    for number in range(fold.max() + 1):
        held, kept = np.flatnonzero(fold == number), fold != number
        part = replace(labelled, train=labelled.train[kept], classes=classes[kept], weights=labelled.weights[kept])
        leads = _leads(part, sparse.vstack([labelled.train[held], unlabelled], format="csr"))
        own = leads[np.arange(len(held)), classes[held]]
        ahead[held] = (leads[len(held) :, classes[held]] > own).sum(axis=0)
    return np.array([np.quantile(ahead[rows] + 1, _CLEAREST, method="lower") for rows in members]) / _CLEAREST


def _trust(sizes: Floats) -> float:
    """Return a factor for the unlabelled rows' weight: 1 if the class sizes are even, and less if they are not."""
    evenness = entr((sizes + 0.5) / (sizes + 0.5).sum()).sum() / np.log(len(sizes))
    return float(_LEAST_TRUST ** np.clip((_EVEN - evenness) / (_EVEN - _UNEVEN), 0, 1))
