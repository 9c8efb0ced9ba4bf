"""One training set and one test set as vectors. It also caches the dot products, which several classifiers share."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats

# The kernel matrix takes 8 bytes times the square of the training rows. Above this many rows, it isn't precomputed.
MOST_KERNEL_ROWS = 10_000
_DENSE_ABOVE = 0.03  # a dense product is faster for a column that is non-zero in more than this share of the rows


class Settings(Protocol):
    @property
    def cost(self) -> float: ...
    @property
    def intercept(self) -> bool: ...
    @property
    def neighbours(self) -> int: ...
    @property
    def distance_weighted(self) -> bool: ...
    @property
    def degree(self) -> int: ...
    @property
    def gamma(self) -> float | None: ...
    @property
    def seed(self) -> int: ...


@dataclass(frozen=True)
class FoldVectors:
    train: Any  # sparse, (rows, terms)
    classes: NDArray[np.int64]  # from 0 to K - 1. Every class occurs
    weights: Floats
    settings: Settings
    test: Any = None
    shared: dict[str, Floats] = field(default_factory=dict)

    def under(self, settings: Settings) -> "FoldVectors":
        """Return the same vectors and cached products with the settings of another classifier."""
        return replace(self, settings=settings)

    def products(self, name: str) -> Floats:
        """Return the dot products of the "train" or "test" rows with the training rows. They are computed once."""
        if name not in self.shared:
            self.shared[name] = dot_products(getattr(self, name), self.train)
        return self.shared[name]


def dot_products(rows: Any, others: Any) -> Floats:
    common = others.getnnz(axis=0) > _DENSE_ABOVE * others.shape[0]
    products = (rows[:, ~common] @ others[:, ~common].T).toarray()
    products += rows[:, common].toarray() @ others[:, common].toarray().T
    return products


def squared_distances(products: Floats, rows: Any, others: Any) -> Floats:
    distances = products * -2
    distances += np.asarray(rows.power(2).sum(axis=1))
    distances += np.asarray(others.power(2).sum(axis=1)).T
    return np.maximum(distances, 0, out=distances)
