"""Array types and fast array operations for the hot path. Needs numpy only."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_FREE, _CROWDED = -1, -2


def slots_of(keys: NDArray[np.int64 | np.uint64], bits: int) -> Integers:
    """Fibonacci hashing of 64-bit keys."""
    slots = keys.view(np.uint64) * _SPREAD
    slots >>= np.uint64(64 - bits)
    return slots.view(np.int64)


class GrowingArray:
    """An array that rows are appended to in amortized constant time."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._store: NDArray[Any] = np.empty((0, *row_shape), dtype)
        self.rows = self._store

    def extend(self, rows: Any) -> None:
        start, end = len(self.rows), len(self.rows) + len(rows)
        if end > len(self._store):
            self._store = np.empty((2 * end, *self._store.shape[1:]), self._store.dtype)
            self._store[:start] = self.rows
        if len(rows):
            self._store[start:end] = rows
        self.rows = self._store[:end]


def distinct(values: Integers) -> Integers:
    """Do the same as `np.unique`.

    From numpy 2.3, that uses a hash table, which takes a twentieth of the training time.
    """
    values = np.sort(values)
    return np.r_[values[:1], values[1:][values[1:] != values[:-1]]]


def spans(starts: Integers, lengths: Integers) -> Integers:
    """Return the concatenation of `range(start, start + length)` for each start and length."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def sums_of_runs(values: NDArray[Any], lengths: Integers) -> NDArray[Any]:
    """Split the first axis into consecutive runs of these lengths, and return each run's sum. An empty run gives 0."""
    sums, filled = np.zeros((len(lengths), *values.shape[1:]), values.dtype), np.flatnonzero(lengths)
    if len(filled):
        sums[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return sums


class KeyTable:
    """A hash table over sorted keys. If several keys share a slot, a lookup in that slot uses binary search."""

    def __init__(self, keys: Integers) -> None:
        self._keys = keys
        self._bits = len(keys).bit_length() + 3
        self._places = np.full(1 << self._bits, _FREE, np.int32)
        slots, places = slots_of(keys, self._bits), np.arange(len(keys))
        self._places[slots] = places
        self._places[slots[self._places[slots] != places]] = _CROWDED
        self._is_taken = self._places != _FREE  # small enough to stay in the processor's cache

    def find(self, wanted: Integers) -> tuple[Integers, Integers]:
        """Return the indices in `wanted` of the values that are keys, and their indices among the keys."""
        slots = slots_of(wanted, self._bits)
        at = np.flatnonzero(self._is_taken.take(slots))
        places, wanted = self._places.take(slots.take(at)).astype(np.int64), wanted.take(at)
        crowded = np.flatnonzero(places == _CROWDED)
        places[crowded] = self._keys.searchsorted(wanted[crowded])
        found = np.flatnonzero(self._keys.take(places, mode="clip") == wanted)
        return at.take(found), places.take(found)
