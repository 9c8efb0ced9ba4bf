"""The term-by-class count table that every scorer works from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from urdutc.features.arrays import Floats


@dataclass(frozen=True)
class CountTable:
    """Counts for K classes and V terms. Per-class arrays have shape (K, V) or (K, 1).

    In the papers' notation A is `present`, B `present_elsewhere`, C `absent` and D `absent_elsewhere`.
    """

    matrix: Any  # documents x terms, CSR, without explicit zeros
    classes: NDArray[np.int64]  # of each document, from 0
    present: Floats
    class_sizes: Floats

    @classmethod
    def count(cls, matrix: Any, classes: NDArray[np.int64], weights: Floats | None = None) -> "CountTable":
        """A document of weight w counts as w documents."""
        matrix = sparse.csr_matrix(matrix)
        if not matrix.data.all():
            matrix = matrix.copy()
            matrix.eliminate_zeros()
        classes = np.unique(classes, return_inverse=True)[1]
        weights = np.ones(len(classes)) if weights is None else weights
        membership = np.zeros((len(classes), classes.max() + 1))
        membership[np.arange(len(classes)), classes] = weights
        presence = sparse.csr_matrix((np.ones(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
        present = np.ascontiguousarray((presence.T @ membership).T)
        return cls(matrix, classes, present, membership.sum(axis=0)[:, None])

    @cached_property
    def documents(self) -> float:
        return float(self.class_sizes.sum())

    @cached_property
    def document_frequency(self) -> Floats:
        return self.present.sum(axis=0)

    @cached_property
    def vocabulary_size(self) -> int:
        return int(np.count_nonzero(self.document_frequency))

    @cached_property
    def mass(self) -> Floats:
        return self.present.sum(axis=1, keepdims=True)

    @property
    def present_elsewhere(self) -> Floats:
        return self.document_frequency - self.present

    @property
    def absent(self) -> Floats:
        return self.class_sizes - self.present

    @property
    def absent_elsewhere(self) -> Floats:
        return self.documents - self.class_sizes - self.present_elsewhere

    @property
    def true_positive_rate(self) -> Floats:
        return self.present / self.class_sizes

    @property
    def false_positive_rate(self) -> Floats:
        return divide(self.present_elsewhere, self.documents - self.class_sizes)

    def prior(self, kind: str) -> Floats:
        """By documents; by mass, the sum of the terms' document frequencies; or by the sum of their frequencies."""
        sizes = self.mass if kind == "mass" else self.class_sizes
        if kind == "frequency":
            sizes = np.bincount(self.classes, np.asarray(self.matrix.sum(axis=1)).ravel())[:, None].astype(float)
        return divide(sizes, sizes.sum())

    def favoured_class(self) -> NDArray[np.intp]:
        """For each term, the class in which the largest share of documents has it."""
        return self.true_positive_rate.argmax(axis=0)


def divide(numerator: Any, denominator: Any) -> Floats:
    """A zero denominator gives 0."""
    denominator = np.asarray(denominator, float)
    return numerator / np.where(denominator == 0, np.inf, denominator)


def x_log_x(counts: Any) -> Floats:
    """In bits, with 0 log 0 = 0."""
    return counts * np.log2(np.maximum(counts, 1e-300))
