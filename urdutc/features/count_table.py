"""The term-by-class count table that every scorer works from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from urdutc.features.arrays import Floats

_MOST_CELLS, _CELLS_AT_ONCE = 8_000_000, 200_000


@dataclass(frozen=True)
class CountTable:
    """Counts for K classes and V terms. Per-class arrays have shape (K, V) or (K, 1).

    In the papers' notation A is `present`, B `present_elsewhere`, C `absent` and D `absent_elsewhere`.
    """

    matrix: Any  # documents x terms, CSR, without explicit zeros
    classes: NDArray[np.int64]  # each document's class, numbered from 0
    cells: Any  # `present` as a sparse matrix
    class_sizes: Floats
    whole: "CountTable | None" = None  # the full table, if this one has only some of the terms

    @classmethod
    def count(cls, matrix: Any, classes: NDArray[np.int64], weights: Floats | None = None) -> "CountTable":
        """A document of weight w counts as w documents."""
        matrix = sparse.csr_matrix(matrix)
        if not matrix.data.all():
            matrix = matrix.copy()
            matrix.eliminate_zeros()
        classes = np.unique(classes, return_inverse=True)[1]
        weights = np.ones(len(classes)) if weights is None else weights
        membership = sparse.csr_matrix((weights, (classes, np.arange(len(classes)))))
        presence = sparse.csr_matrix((np.ones(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
        return cls(matrix, classes, membership @ presence, np.bincount(classes, weights).astype(float)[:, None])

    def for_each_term(self, function: Callable[["CountTable"], NDArray[Any]]) -> NDArray[Any]:
        """Return the same as `function(self)`, for a function that computes each term's value from its own counts.

        With hundreds of classes, a dense table would take gigabytes. So the function gets a few terms at a time. Most
        terms occur in only one class, and those with the same class and the same count are computed once.
        """
        classes, terms = self.cells.shape
        if classes * terms <= _MOST_CELLS:
            return function(self)
        cells = self.cells.tocsc()
        filled = np.diff(cells.indptr)
        like = np.where(filled > 0, np.arange(terms), filled.argmin())  # for each term, a term with the same counts
        single = np.flatnonzero(filled == 1)
        # A complex number holds both values, so that `np.unique` can compare the pairs.
        class_and_count = cells.indices[cells.indptr[single]] + 1j * cells.data[cells.indptr[single]]
        _, first, kind = np.unique(class_and_count, return_index=True, return_inverse=True)
        like[single] = single[first[kind]]
        needed, place = np.unique(like, return_inverse=True)
        parts = np.array_split(needed, 1 + classes * len(needed) // _CELLS_AT_ONCE)
        return np.concatenate([function(replace(self, cells=cells[:, part], whole=self)) for part in parts])[place]

    @cached_property
    def present(self) -> Floats:
        return self.cells.toarray(order="C")

    @cached_property
    def documents(self) -> float:
        return float(self.class_sizes.sum())

    @cached_property
    def document_frequency(self) -> Floats:
        return np.ones(self.cells.shape[0]) @ self.cells

    @cached_property
    def vocabulary_size(self) -> int:
        return self.whole.vocabulary_size if self.whole else int(np.count_nonzero(self.document_frequency))

    @cached_property
    def mass(self) -> Floats:
        return self.whole.mass if self.whole else np.asarray(self.cells.sum(axis=1))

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
        """Return each class's share of the corpus.

        `kind` says what is counted: "documents", "mass" (the sum of the terms' document frequencies), or "frequency"
        (the sum of the terms' counts).
        """
        sizes = self.mass if kind == "mass" else self.class_sizes
        if kind == "frequency":
            sizes = np.bincount(self.classes, np.asarray(self.matrix.sum(axis=1)).ravel())[:, None].astype(float)
        return divide(sizes, sizes.sum())

    def favoured_class(self) -> NDArray[np.intp]:
        """For each term, return the class in which the largest share of the documents has it."""
        return np.asarray(self.for_each_term(lambda part: part.true_positive_rate.argmax(axis=0)), np.intp)


def divide(numerator: Any, denominator: Any) -> Floats:
    """Divide, and give 0 where the denominator is 0."""
    denominator = np.asarray(denominator, float)
    return numerator / np.where(denominator == 0, np.inf, denominator)


def x_log_x(counts: Any) -> Floats:
    """Return x * log2(x), which is 0 where x is 0."""
    return counts * np.log2(np.maximum(counts, 1e-300))
