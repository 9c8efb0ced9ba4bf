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

Integers = NDArray[np.int64]

_SPACE, _RARE = 0, 255
_KEY_BYTES = 8
_SLOT_BITS = 18
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)

# The byte of each character. The last entry stands for all later ones, none of which is a space.
_BYTES = np.full(0x3002, _RARE, np.uint8)
_COMMON = [*range(0x21, 0x7F), *range(0x60C, 0x670), *map(ord, "ٰٹپچڈڑژکگںھہۂۃیےۓ۔۰۱۲۳۴۵۶۷۸۹‘’“”–…")]
_BYTES[_COMMON] = np.arange(1, len(_COMMON) + 1)
_BYTES[[code for code in [*range(0xA1), 0x1680, *range(0x2000, 0x2060), 0x3000] if chr(code).isspace()]] = _SPACE


def slots_of(keys: NDArray[np.int64 | np.uint64], bits: int) -> Integers:
    """Fibonacci hashing of 64-bit keys."""
    return (keys.view(np.uint64) * _SPREAD >> np.uint64(64 - bits)).view(np.int64)


class Chunks(NamedTuple):
    number: Integers  # of each chunk, text after text
    per_text: Integers
    edges: Integers  # each chunk's start and end in the texts, joined with a space before each


class ChunkIndex:
    def __init__(self, separators: str) -> None:
        self._bytes = _BYTES.copy()
        self._bytes[list(map(ord, separators))] = _SPACE
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._slot_key = np.zeros(1 << _SLOT_BITS, np.uint64)  # no chunk's key is 0
        self._slot_number = np.zeros(1 << _SLOT_BITS, np.int32)

    def number(self, texts: list[str]) -> Chunks:
        joined = " ".join(["", *texts, " " * _KEY_BYTES])
        codes = self._bytes.take(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.int32), mode="clip")
        filled = codes != _SPACE
        edges = np.flatnonzero(filled[1:] != filled[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        lengths = ends - starts
        eight_bytes_from = np.ndarray(len(codes) - _KEY_BYTES + 1, "<u8", codes, strides=(1,))
        keys = eight_bytes_from[starts] & _MASKS.take(lengths, mode="clip")
        slots = slots_of(keys, _SLOT_BITS)
        numbers = self._slot_number[slots].astype(np.int64)

        def look_up(places: Integers) -> list[int]:
            known = self.numbers
            return [known[joined[a:b]] for a, b in zip(starts[places].tolist(), ends[places].tolist(), strict=True)]

        keyless = lengths > _KEY_BYTES
        keyless[starts.searchsorted(np.flatnonzero(codes == _RARE), "right") - 1] = True
        missed = np.flatnonzero((self._slot_key[slots] != keys) & ~keyless)
        _, firsts, which = np.unique(keys[missed], return_index=True, return_inverse=True)
        firsts = missed[firsts]
        numbers[missed] = np.array(look_up(firsts), np.int64)[which]
        numbers[keyless] = look_up(np.flatnonzero(keyless))
        firsts = firsts[np.unique(slots[firsts], return_index=True)[1]]  # one writer for each slot
        self._slot_key[slots[firsts]] = keys[firsts]
        self._slot_number[slots[firsts]] = numbers[firsts]

        text_ends = np.cumsum([0, *(len(text) + 1 for text in texts)])
        return Chunks(numbers, np.diff(starts.searchsorted(text_ends)), edges)
