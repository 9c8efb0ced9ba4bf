"""C4.5's choice of a test, following Weka's J48."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from urdutc.features.arrays import Floats
from urdutc.features.count_table import x_log_x

Rows = NDArray[np.intp]
_SMALL = 1e-6


def _information(counts: Floats) -> Floats:
    """Entropy times the number of rows, for class counts of shape (K, ...)."""
    return x_log_x(counts.sum(axis=0)) - x_log_x(counts).sum(axis=0)


def _gain(side: Floats, counts: Floats) -> Floats:
    return (_information(counts) - _information(side) - _information(counts[:, None] - side)) / counts.sum()


def _choose(gain: Floats, side_size: Floats, size: float) -> int | None:
    """Return the test with the highest gain ratio, among those that have at least the average gain."""
    if not len(gain):
        return None
    ratio = gain / (-x_log_x(side_size / size) - x_log_x(1 - side_size / size))
    eligible = np.flatnonzero((gain >= gain.mean() - 1e-3) & (ratio > _SMALL))
    # A test can become the best only if it beats all the tests before it, so the loop skips the others.
    leaders = eligible[ratio[eligible] >= np.maximum.accumulate(ratio[eligible])]
    best, best_ratio = None, 0.0
    for candidate in leaders.tolist():
        if ratio[candidate] > best_ratio + _SMALL:
            best, best_ratio = candidate, ratio[candidate]
    return best


class Splitter:
    """Finds the test `value > threshold` for a node's rows, and applies it."""

    def __init__(self, matrix: Any, classes: NDArray[np.intp], least_rows: int, nominal: bool) -> None:
        self._matrix = sparse.csr_matrix(matrix)
        self._by_column = self._matrix.tocsc()
        self._classes = classes
        self._class_count = int(classes.max()) + 1
        self._least_rows = least_rows
        self._nominal = nominal

    def class_counts(self, rows: Rows) -> Floats:
        return np.bincount(self._classes[rows], minlength=self._class_count).astype(float)

    def presence(self, rows: Rows) -> Floats:
        """Count the rows of each class in which each column is not zero. The shape is (K, V)."""
        part, width = self._matrix[rows], self._matrix.shape[1]
        cells = np.repeat(self._classes[rows], np.diff(part.indptr)) * width + part.indices
        return np.bincount(cells, minlength=self._class_count * width).reshape(-1, width).astype(float)

    def above(self, rows: Rows, column: int, threshold: float) -> NDArray[np.bool_]:
        entries = slice(*self._by_column.indptr[column : column + 2])
        values = np.zeros(self._matrix.shape[0])
        values[self._by_column.indices[entries]] = self._by_column.data[entries]
        return values[rows] > threshold

    def best_test(self, rows: Rows, counts: Floats, presence: Floats) -> tuple[int, float] | None:
        size, frequency = len(rows), presence.sum(axis=0)
        if not self._nominal:
            least = min(25, max(self._least_rows, 0.1 * size / self._class_count))
            return self._best_threshold(rows, counts, presence, np.flatnonzero(frequency >= least), least)
        valid = np.flatnonzero(np.minimum(frequency, size - frequency) >= self._least_rows)
        best = _choose(_gain(presence[:, valid], counts), frequency[valid], size)
        return None if best is None else (int(valid[best]), 0.0)

    def _best_threshold(
        self, rows: Rows, counts: Floats, presence: Floats, columns: Rows, least: float
    ) -> tuple[int, float] | None:
        # Each column's entries in order of value. One entry stands for all of the column's zeros.
        part = self._matrix[rows][:, columns].tocoo()
        zeros = counts[:, None] - presence[:, columns]
        with_zeros = np.flatnonzero(zeros.any(axis=0))
        column = np.concatenate([part.col, with_zeros])
        value = np.concatenate([part.data, np.zeros(len(with_zeros))])
        weight = np.hstack([np.eye(self._class_count)[:, self._classes[rows][part.row]], zeros[:, with_zeros]])
        order = np.lexsort((value, column))
        column, value = column[order], value[order]
        below = np.cumsum(weight[:, order], axis=1) - counts[:, None] * column
        size_below = below.sum(axis=0)
        roomy = np.minimum(size_below, len(rows) - size_below) >= least
        cuts = np.flatnonzero(roomy[:-1] & (value[:-1] + 1e-5 < value[1:]))
        if not len(cuts):
            return None
        gain = _gain(below[:, cuts], counts)
        _, firsts, choices = np.unique(column[cuts], return_index=True, return_counts=True)
        best_cuts = np.lexsort((-gain.round(9), column[cuts]))[firsts]
        gain = gain[best_cuts] - np.log2(choices) / len(rows)  # the penalty for choosing one of many thresholds
        cuts = cuts[best_cuts][gain > _SMALL]
        best = _choose(gain[gain > _SMALL], size_below[cuts], len(rows))
        if best is None:
            return None
        chosen, middle = int(columns[column[cuts[best]]]), value[cuts[best] : cuts[best] + 2].mean()
        # C4.5 lowers the threshold to a value that occurs in the training set.
        seen = self._by_column[:, chosen].toarray().ravel()
        return chosen, float(seen[seen <= middle].max())
