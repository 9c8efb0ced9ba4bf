"""Turns counts into feature values. Training and prediction share this code. Needs numpy only."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTINGS = ("binary", "counts", "tfidf")


def inverse_document_frequency(frequency: NDArray[Any], documents: float) -> NDArray[np.float64]:
    return np.log((1 + documents) / (1 + frequency)) + 1


def weigh(weighting: str, rows: NDArray[Any], counts: NDArray[Any], scale: NDArray[Any]) -> NDArray[np.float64]:
    """Return the value of each entry of a sparse matrix, given its row, its count and its term's scale.

    tfidf is sublinear: (1 + ln count) times the scale. Each row is then normalized to unit length.
    """
    if weighting == "binary":
        return np.ones(len(counts))
    if weighting == "counts":
        return counts.astype(np.float64)
    values = (1 + np.log(counts, dtype=np.float64)) * scale
    return values / np.sqrt(np.bincount(rows, values * values))[rows]


def weigh_matrix(weighting: str, counts: Any, scale: NDArray[Any]) -> Any:
    """Apply `weigh` to a CSR matrix. `scale` has one value for each column."""
    vectors = counts.astype(np.float64)
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(vectors.indptr))
    vectors.data = weigh(weighting, rows, vectors.data, scale[vectors.indices])
    return vectors
