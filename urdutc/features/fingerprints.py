"""Fingerprints of texts. Each is one MinHash: a small number that a text's copies and most of its near copies share."""

import zlib
from collections.abc import Sequence

import numpy as np

from urdutc.features.arrays import Integers, slots_of
from urdutc.features.encoder import Encoder
from urdutc.text.preprocessor import Preprocessor

_SHINGLE_WORDS = 5
_BITS = 27
_NONE = -1


def fingerprints(texts: Sequence[str]) -> Integers:
    """Hash every five consecutive words, and return the low bits of each text's lowest hash. A shorter text gets -1."""
    encoded = Encoder(Preprocessor(stem=True)).encode(texts)
    codes = np.array([zlib.crc32(word.encode(errors="replace")) for word in encoded.new_words], np.int64)[encoded.word]
    count = max(len(codes) - _SHINGLE_WORDS + 1, 0)
    hashes = np.zeros(count, np.int64)
    for offset in range(_SHINGLE_WORDS):
        hashes = slots_of(hashes ^ hashes >> 29 ^ codes[offset : offset + count], 62)
    inside = encoded.text[:count] == encoded.text[_SHINGLE_WORDS - 1 :]
    unset = np.iinfo(np.int64).max
    least = np.full(len(texts), unset, np.int64)
    np.minimum.at(least, encoded.text[:count][inside], hashes[inside])
    return np.where(least == unset, _NONE, least & (1 << _BITS) - 1)
