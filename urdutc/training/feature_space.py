"""Turns a dataset's rows into a classifier's input vectors, and the classifier's weights into a model's weights."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from urdutc.classifiers.linear import Linear
from urdutc.features.arrays import Floats, Integers
from urdutc.features.weighting import weigh_matrix
from urdutc.training.dataset import Dataset
from urdutc.training.word_prior import WordPrior

_PARTS = 16


@dataclass(frozen=True)
class FeatureSpace:
    """A row's term vector x is over the selected columns. With word vectors, a classifier sees [x, x @ projection]."""

    columns: Integers
    scale: Floats
    weighting: str
    projection: Floats | None = None  # (columns, dimensions)

    def term_vectors(self, dataset: Dataset, rows: Integers) -> Any:
        return weigh_matrix(self.weighting, dataset.counts[rows][:, self.columns], self.scale)

    def vectors(self, dataset: Dataset, rows: Integers) -> Any:
        terms = self.term_vectors(dataset, rows)
        if self.projection is None:
            return terms
        return sparse.hstack([terms, _as_sparse(terms @ self.projection)], format="csr")

    def with_prior(self, prior: WordPrior, training_vectors: Any, weight: float) -> "FeatureSpace":
        """Return the space with a projection onto the prior's blocks.

        Each block is scaled so that its features have a set mean length on the training rows. That length is the
        block's share, times `weight`, times the mean length of the term vectors.
        """
        term_length = np.sqrt(training_vectors.power(2).sum(axis=1)).mean()
        ends = np.cumsum([matrix.shape[1] for matrix, _ in prior.blocks])
        projection, places = np.zeros((len(self.columns), ends[-1])), self.columns.searchsorted(prior.columns)
        blocks = np.split(projection, ends[:-1], axis=1)  # views, since a copy would be tens of megabytes
        for block, (matrix, _) in zip(blocks, prior.blocks, strict=True):
            for part in np.array_split(np.arange(len(places)), _PARTS):
                block[places[part]] = matrix[prior.rows[part]]
        features = np.split(training_vectors @ projection, ends[:-1], axis=1)
        for block, found, (_, share) in zip(blocks, features, prior.blocks, strict=True):
            length = np.linalg.norm(found, axis=1).mean()
            block *= weight * share * term_length / length if length else 0
        return replace(self, projection=projection)

    def folded(self, linear: Linear) -> Linear:
        """Fold the projection into the weights, so that the term vector alone gives the same margins."""
        if self.projection is None:
            return linear
        own, projected = np.split(linear.weights, [len(self.columns)])
        return Linear(own + self.projection.astype(own.dtype, copy=False) @ projected, linear.bias)


def _as_sparse(dense: Floats) -> Any:
    """Do the same as `csr_matrix(dense)`, but ten times as fast on a matrix with few zeros."""
    rows, width = dense.shape
    matrix = sparse.csr_matrix(
        (dense.ravel(), np.tile(np.arange(width), rows), width * np.arange(rows + 1)), dense.shape
    )
    matrix.eliminate_zeros()
    return matrix
