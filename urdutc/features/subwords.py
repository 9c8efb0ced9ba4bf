"""Character n-grams inside words, each packed into one integer. Needs numpy only."""

import re
from collections.abc import Sequence

import numpy as np

from urdutc.features.arrays import Integers

SHORTEST, LONGEST = 2, 5
_BITS = 12  # bits per character. Latin and Arabic letters fit exactly, and higher code points share codes
_MASK = (1 << _BITS) - 1
_LETTERS_READ = 30


def subwords(words: Sequence[str]) -> tuple[Integers, Integers]:
    """Return each n-gram's index in `words`, and its key. A space is added at both ends of each word first."""
    padded = [f" {word[:_LETTERS_READ]} " for word in words]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32).astype(np.int64) & _MASK
    owner = np.repeat(np.arange(len(padded)), list(map(len, padded)))
    owners, keys = [], []
    key = codes
    for size in range(SHORTEST, LONGEST + 1):
        key = key[:-1] << _BITS | codes[size - 1 :]
        inside = owner[: len(key)] == owner[size - 1 :]
        owners.append(owner[size - 1 :][inside])
        keys.append(key[inside])
    return np.concatenate(owners), np.concatenate(keys)


def subword_name(key: int) -> str:
    """Return the n-gram in square brackets, with an underscore for the edge of the word."""
    codes = [key >> _BITS * place & _MASK for place in reversed(range(LONGEST))]
    return "[" + "".join(chr(code) for code in codes if code).replace(" ", "_") + "]"


def subword_key(name: str) -> int:
    """The inverse of `subword_name`."""
    key = 0
    for character in re.sub("^_|_$", " ", name[1:-1]):
        key = key << _BITS | ord(character)
    return key
