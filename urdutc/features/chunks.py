"""Numbers the chunks of texts, mostly without making a string of each. Needs numpy only.

Splitting a text and looking its pieces up in a dict would take most of prediction's time. So a short chunk
is packed, a byte per character, into an integer that identifies it exactly, and looked up in an array.
Only the misses reach the dict, which alone decides the numbers.
"""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Integers, slots_of

Keys = NDArray[np.uint64]
_SPACE, _RARE = 0, 255
_KEY_BYTES = 8
_SLOT_BITS = 19
_NO_NUMBER = 2**31 - 1
_MASK_OF_LENGTH = np.array([(1 << 8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)


def _byte_of_character() -> NDArray[np.uint8]:
    """A byte of its own for each common character. The last entry stands for all later ones: none is a space."""
    common = [*range(0x21, 0x7F), *range(0x60C, 0x670), *map(ord, "ٰٹپچڈڑژکگںھہۂۃیےۓ۔۰۱۲۳۴۵۶۷۸۹‘’“”–…")]
    spaces = [code for code in [*range(0xA1), 0x1680, *range(0x2000, 0x2060), 0x3000] if chr(code).isspace()]
    table = np.full(0x3002, _RARE, np.uint8)
    table[common] = np.arange(1, len(common) + 1)
    table[spaces] = _SPACE
    return table


class Chunks(NamedTuple):
    number: Integers  # of each chunk, text after text
    per_text: Integers
    edges: Integers  # each chunk's start and end in the texts, joined with a space before each


class ChunkIndex:
    """The `common` chunks, with spaces between them, take the first numbers, and no other chunk takes their slots."""

    def __init__(self, separators: str, common: str = "") -> None:
        self._byte_of = _byte_of_character()
        self._byte_of[list(map(ord, separators))] = _SPACE
        self._slot_key = np.zeros(1 << _SLOT_BITS, np.uint64)  # no chunk's key is 0
        self._slot_number = np.full(1 << _SLOT_BITS, _NO_NUMBER, np.int32)
        joined, packed, edges = self._pack([common])
        keys, has_key = _keys(packed, edges[::2], edges[1::2])
        keyed, keyless = np.flatnonzero(has_key), np.flatnonzero(~has_key)
        slots = slots_of(keys[keyed], _SLOT_BITS)
        np.minimum.at(self._slot_number, slots, keyed.astype(np.int32))
        self._slot_key[slots] = keys[self._slot_number[slots]]
        self._common = len(keys)
        long_chunks = (joined[start:end] for start, end in edges.reshape(-1, 2)[keyless].tolist())
        self.numbers: dict[str, int] = defaultdict(count(self._common).__next__)
        self.numbers.update(zip(long_chunks, keyless.tolist(), strict=True))

    def _pack(self, texts: list[str]) -> tuple[str, NDArray[np.uint8], Integers]:
        joined = " ".join(["", *texts, " " * _KEY_BYTES])  # the padding lets every key read a full eight bytes
        code_points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.int32)
        packed = self._byte_of.take(code_points, mode="clip")
        filled = packed != _SPACE
        return joined, packed, np.flatnonzero(filled[1:] != filled[:-1]) + 1

    def number(self, texts: list[str]) -> Chunks:
        joined, packed, edges = self._pack(texts)
        starts, ends = edges[::2], edges[1::2]

        def from_dict(places: Integers) -> Integers:
            known, bounds = self.numbers, zip(starts[places].tolist(), ends[places].tolist(), strict=True)
            return np.array([known[joined[start:end]] for start, end in bounds], np.int64)

        keys, has_key = _keys(packed, starts, ends)
        slots = slots_of(keys, _SLOT_BITS)
        numbers = self._slot_number.take(slots).astype(np.int64)

        missed = np.flatnonzero((self._slot_key.take(slots) != keys) & has_key)
        _, first_of_key, key_of_miss = np.unique(keys[missed], return_index=True, return_inverse=True)
        distinct = missed[first_of_key]
        numbers[missed] = from_dict(distinct)[key_of_miss]
        self._remember(slots[distinct], keys[distinct], numbers[distinct])

        keyless = np.flatnonzero(~has_key)
        numbers[keyless] = from_dict(keyless)

        text_ends = np.cumsum([0, *(len(text) + 1 for text in texts)])
        return Chunks(numbers, np.diff(starts.searchsorted(text_ends)), edges)

    def _remember(self, slots: Integers, keys: Keys, numbers: Integers) -> None:
        """Of the keys that want one slot, the first gets it, so that the slot's key and number agree."""
        slots, first = np.unique(slots, return_index=True)
        is_free = self._slot_number[slots] >= self._common
        slots, first = slots[is_free], first[is_free]
        self._slot_key[slots] = keys[first]
        self._slot_number[slots] = numbers[first]


def _keys(packed: NDArray[np.uint8], starts: Integers, ends: Integers) -> tuple[Keys, NDArray[np.bool_]]:
    """Each chunk's bytes as an integer, and whether that identifies it: not if it is long or has a rare character."""
    lengths = ends - starts
    eight_bytes_from = np.ndarray(len(packed) - _KEY_BYTES + 1, "<u8", packed, strides=(1,))
    has_key = lengths <= _KEY_BYTES
    has_key[starts.searchsorted(np.flatnonzero(packed == _RARE), "right") - 1] = False
    return eight_bytes_from[starts] & _MASK_OF_LENGTH.take(lengths, mode="clip"), has_key
