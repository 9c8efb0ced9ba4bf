"""The linear SVM for many classes.

It solves the same problem as LIBLINEAR, by the same method: dual coordinate descent (Hsieh et al. 2008). But LIBLINEAR
goes through the rows again for each class, and this updates all the classes together. With 300 classes, that is
three times as fast on short texts, and 1.6 times on articles.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from urdutc.classifiers.fold_vectors import FoldVectors

MANY_CLASSES = 60  # with more classes than this, this solver is faster than LIBLINEAR
_BLOCK_ROWS, _MOST_PASSES = 64, 1000
_DENSE_ABOVE = 0.2  # a dense matrix is faster for a column that is non-zero in more than this share of the rows
Singles = NDArray[np.float32]


def fit_all_classes(vectors: FoldVectors, tolerance: float) -> tuple[Any, Any]:
    """Return the weights, of shape (terms, classes), and the biases.

    As in LIBLINEAR, a bias is the weight of a constant 1.
    """
    settings, classes = vectors.settings, int(vectors.classes.max()) + 1
    constant = np.full((len(vectors.classes), 1), settings.intercept, np.float32)
    rows = sparse.hstack([vectors.train, sparse.csr_matrix(constant)], format="csr", dtype=np.float32)
    is_dense = rows.getnnz(axis=0) > _DENSE_ABOVE * rows.shape[0]
    signs = np.where(vectors.classes[:, None] == np.arange(classes), np.float32(1), np.float32(-1))
    costs = settings.cost * vectors.weights

    random = np.random.RandomState(settings.seed)
    order = random.permutation(np.flatnonzero(costs > 0))
    parts = np.split(order, range(_BLOCK_ROWS, len(order), _BLOCK_ROWS))
    blocks = [_Block(rows[part], is_dense, signs[part], costs[part]) for part in parts]
    dense_weights = np.zeros((is_dense.sum(), classes), np.float32)
    weights = np.zeros((rows.shape[1], classes), np.float32)
    for _ in range(_MOST_PASSES):
        errors = [blocks[number].improve(dense_weights, weights) for number in random.permutation(len(blocks))]
        if np.max(errors, axis=0).mean() <= tolerance:
            break
    weights[is_dense] = dense_weights
    return weights[:-1], weights[-1]


class _Block:
    """A block of rows with their dual variables, which say how much each row adds to each class's weights."""

    def __init__(self, rows: Any, is_dense: NDArray[np.bool_], signs: Singles, costs: Any) -> None:
        self._columns = np.flatnonzero((rows.getnnz(axis=0) > 0) & ~is_dense)
        self._dense, self._sparse, self._signs = rows[:, is_dense].toarray(), rows[:, self._columns], signs
        self._amounts = np.zeros_like(signs)  # alpha times the sign, in the usual notation
        self._ridge = (0.5 / costs).astype(np.float32)[:, None]
        products = self._dense @ self._dense.T + (self._sparse @ self._sparse.T).toarray()
        self._step_sizes = 1 / (products.diagonal()[:, None] + self._ridge)
        self._effects = products * self._step_sizes  # [i, j]: how much a step for row j shortens that for row i

    def improve(self, dense_weights: Singles, weights: Singles) -> Singles:
        """Makes one step for each row in turn, and updates the weights. Returns each class's largest gradient."""
        own_weights = weights.take(self._columns, axis=0)
        margins = self._dense @ dense_weights + self._sparse @ own_weights
        steps = (self._signs - margins - self._ridge * self._amounts) * self._step_sizes
        # An amount must keep its sign, which limits each step on one side.
        lowest = np.where(self._signs > 0, -self._amounts, -np.inf)
        highest = np.where(self._signs < 0, -self._amounts, np.inf)
        for row, step in enumerate(steps):
            step -= self._effects[row, :row] @ steps[:row]
            np.minimum(np.maximum(step, lowest[row], out=step), highest[row], out=step)
        self._amounts += steps
        dense_weights += self._dense.T @ steps
        own_weights += self._sparse.T @ steps
        weights[self._columns] = own_weights
        return np.abs(steps / self._step_sizes).max(axis=0)
