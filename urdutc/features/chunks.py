"""Gives each distinct chunk a number, usually without making a string for it. Needs numpy only.

A chunk is a piece of text between spaces or separators. Splitting the texts and looking up each chunk in a dict would
take most of the prediction time. So the texts are packed into one byte per character. A chunk's bytes make an integer,
its key, which is looked up in an array. Only a chunk that is not found there is looked up in the dict. Only the dict
gives out new numbers.
"""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import GrowingArray, Integers, slots_of

Keys = NDArray[np.uint64]
Packed = NDArray[np.uint8]
_SPACE, _RARE, _NO_KEY = 0, 255, 0
_KEY_BYTES = 8
LONGEST_KEYED = 2 * _KEY_BYTES
_SLOT_BITS = 20
# Numpy converts indices to 64 bits before it uses them. This many still fit in the processor's cache.
_PACKED_AT_ONCE = 30_000
_MASK_OF_LENGTH = np.array([(1 << 8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)
# The characters that have their own byte. The ready models' common chunks are stored with these bytes.
ALPHABET = "".join(map(chr, [*range(0x21, 0x7F), *range(0x60C, 0x670)])) + "ٰٹپچڈڑژکگںھہۂۃیےۓ۔۰۱۲۳۴۵۶۷۸۹‘’“”–…"
_CODE_OF_BYTE = np.array(list(map(ord, f" {ALPHABET}")), "<u2")


class Chunks(NamedTuple):
    number: Integers  # the number of each chunk, for one text after another
    per_text: Integers
    edges: Integers  # each chunk's start and end in the joined texts, where a space comes before each text


class ChunkIndex:
    """Numbers chunks. The `common` chunks, packed by `pack`, get the first numbers, and always keep their slots."""

    def __init__(self, separators: str, common: Packed | None = None) -> None:
        spaces = [code for code in [*range(0xA1), 0x1680, *range(0x2000, 0x2060), 0x3000] if chr(code).isspace()]
        # The last entry stands for all higher code points. None of those is a space.
        self._byte_of = np.full(0x3002, _RARE, np.uint8)
        self._byte_of[_CODE_OF_BYTE] = np.arange(len(_CODE_OF_BYTE))
        self._byte_of[[*spaces, *map(ord, separators)]] = _SPACE
        keys = np.empty(0, np.uint64) if common is None else _keys(common, _edges(common))
        self._common = len(keys)
        self._key_of_number = GrowingArray(np.uint64)
        self._key_of_number.extend(keys)
        self._number_in_slot = np.zeros(1 << _SLOT_BITS, np.int32)
        # Write in reverse order, so that the more common chunk wins if two share a slot.
        self._number_in_slot[slots_of(keys, _SLOT_BITS)[::-1]] = np.arange(len(keys))[::-1]
        self.numbers: dict[str, int] = defaultdict(count(self._common).__next__)

    def pack(self, texts: list[str]) -> tuple[str, Packed]:
        joined = " ".join(["", *texts, " " * _KEY_BYTES])  # the padding lets every key read a full eight bytes
        code_points = np.array([joined]).view(np.int32)
        parts = (code_points[start : start + _PACKED_AT_ONCE] for start in range(0, len(joined), _PACKED_AT_ONCE))
        return joined, np.concatenate([self._byte_of.take(part, mode="clip") for part in parts])

    def number(self, texts: list[str]) -> Chunks:
        joined, packed = self.pack(texts)
        edges = _edges(packed)
        keys = _keys(packed, edges)
        numbers = self._number_in_slot.take(slots_of(keys, _SLOT_BITS)).astype(np.int64)
        known = self._key_of_number.rows
        found = (known.take(numbers) == keys) & (keys != _NO_KEY) if len(known) else np.zeros(len(keys), bool)
        missed = np.flatnonzero(~found)
        numbers[missed] = self._from_dict(joined, edges.reshape(-1, 2)[missed], keys[missed])
        text_ends = np.cumsum(np.fromiter(map(len, ["", *texts]), np.int64) + 1) - 1
        return Chunks(numbers, np.diff(edges.searchsorted(text_ends, "right")) // 2, edges)

    def _from_dict(self, joined: str, bounds: Integers, keys: Keys) -> Integers:
        """Look up the missed chunks in the dict, once for each distinct key. Then store the keys in their slots."""
        keyed, keyless = np.flatnonzero(keys), np.flatnonzero(keys == _NO_KEY)
        _, first_of_key, which_key = np.unique(keys[keyed], return_index=True, return_inverse=True)
        distinct = keyed[first_of_key]
        asked = np.concatenate([distinct, keyless])
        chunks = map(joined.__getitem__, map(slice, *bounds[asked].T.tolist()))
        numbers = np.empty(len(keys), np.int64)
        numbers[asked] = np.fromiter(map(self.numbers.__getitem__, chunks), np.int64, len(asked))
        numbers[keyed] = numbers[distinct][which_key]
        self._remember(keys[distinct], numbers[distinct])
        return numbers

    def _remember(self, keys: Keys, numbers: Integers) -> None:
        self._key_of_number.extend(np.zeros(self._common + len(self.numbers) - len(self._key_of_number.rows)))
        self._key_of_number.rows[numbers] = keys
        slots = slots_of(keys, _SLOT_BITS)
        holders = self._number_in_slot[slots]
        is_free = (holders == 0) | (holders >= self._common)
        self._number_in_slot[slots[is_free]] = numbers[is_free]


def _edges(packed: Packed) -> Integers:
    filled = packed != _SPACE
    changes = np.zeros_like(filled)
    np.not_equal(filled[1:], filled[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def _keys(packed: Packed, edges: Integers) -> Keys:
    """Return each chunk's key.

    A chunk of up to 8 bytes is its own key. A chunk of up to 16 bytes is hashed, and two such chunks have the same key
    once in 2 ** 64 times. A longer chunk has no key, and neither has one with a character outside the alphabet.
    """
    starts = edges[::2].copy()
    lengths = edges[1::2] - starts
    eight_bytes_from = np.ndarray(len(packed) - _KEY_BYTES + 1, "<u8", packed, strides=(1,))
    keys: Keys = eight_bytes_from[starts]
    keys &= _MASK_OF_LENGTH.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > _KEY_BYTES)
    rest = eight_bytes_from[starts[long] + _KEY_BYTES] & _MASK_OF_LENGTH.take(lengths[long] - _KEY_BYTES, mode="clip")
    keys[long] = np.where(lengths[long] > LONGEST_KEYED, np.uint64(_NO_KEY), keys[long] ^ _scrambled(rest))
    keys[starts.searchsorted(np.flatnonzero(packed == _RARE), "right") - 1] = _NO_KEY
    return keys


def _scrambled(values: Keys) -> Keys:
    """The last step of SplitMix64."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values
