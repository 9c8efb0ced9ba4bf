"""Learning from unlabelled rows: the SVM labels them, and those that it is surest of join the examples."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import LINEAR
from urdutc.features.arrays import Floats, Integers

_SHARES = (0.3, 0.5, 0.7)  # of each class's rows, taken afresh in each round
_ROW_WEIGHT = 0.4
_MOST_WEIGHT = 3.0  # of all the rows taken, against the labelled rows'


def with_unlabelled(labelled: FoldVectors, unlabelled: Any) -> FoldVectors:
    unlabelled = unlabelled[unlabelled.getnnz(axis=1) > 0]
    vectors = labelled
    for share in _SHARES if unlabelled.shape[0] else ():
        rows, classes = _surest(LINEAR["svm"](vectors).margins(unlabelled), share)
        if not len(rows):
            continue
        # Every class gets the same weight in all, or one that starts ahead would draw ever more rows to itself.
        weights = 1 / np.bincount(classes)[classes]
        weights *= min(_ROW_WEIGHT * len(rows), _MOST_WEIGHT * labelled.weights.sum()) / weights.sum()
        vectors = replace(
            labelled,
            train=sparse.vstack([labelled.train, unlabelled[rows]], format="csr"),
            classes=np.r_[labelled.classes, classes],
            weights=np.r_[labelled.weights, np.minimum(weights, 1)],
        )
    return vectors


def _surest(margins: Floats, share: float) -> tuple[Integers, Integers]:
    """Of the rows that each class wins, that share with the largest lead; and their classes."""
    best, ranked = margins.argmax(axis=1), np.sort(margins, axis=1)
    by_lead = np.argsort(ranked[:, -2] - ranked[:, -1], kind="stable")
    won = [by_lead[best[by_lead] == label] for label in range(margins.shape[1])]
    rows = np.concatenate([rows[: int(share * len(rows))] for rows in won])
    return rows, best[rows]
