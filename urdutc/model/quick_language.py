"""The two quick tests of the language check, run on a whole batch at once.

Only a text that fails both gets the full check. That makes `classify` about a tenth faster on headlines.
"""

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats, GrowingArray, sums_of_runs
from urdutc.features.chunks import Chunks
from urdutc.model.common_chunks import CommonChunks
from urdutc.text.language import LanguageCheck, LanguageSigns

_FIELDS = len(LanguageSigns._fields)
_NOT_YET_KNOWN = -1


class QuickLanguageTests:
    """Caches what the language check says about each chunk, by the chunk's number. The `common` chunks come first."""

    def __init__(self, language: LanguageCheck, common: CommonChunks | None) -> None:
        self._language = language
        self._plainness = GrowingArray(np.int64)
        self._signs = GrowingArray(np.int32, _FIELDS)
        self._later_chunks: list[str] = []  # the chunks that are not among the common ones
        if common:
            self._plainness.extend(common.plainness)
            self._signs.extend(common.signs)

    def add(self, chunks: list[str]) -> None:
        """Add new chunks, in the order of their numbers.

        Their signs are computed later, since few articles need them.
        """
        self._plainness.extend(list(map(self._language.plainness, chunks)))
        self._signs.extend(np.full((len(chunks), _FIELDS), _NOT_YET_KNOWN))
        self._later_chunks += chunks

    def plainness(self, chunks: Chunks) -> Floats:
        """Return the mean plainness of each text's chunks. See `LanguageCheck.plainness`."""
        return sums_of_runs(self._plainness.rows.take(chunks.number), chunks.per_text) / np.maximum(chunks.per_text, 1)

    def doubtful(self, chunks: Chunks, plainness: Floats) -> NDArray[np.bool_]:
        """True for each text that needs the full check."""
        is_doubtful = (plainness < 1) & bool(self._language.rules)
        numbers = chunks.number[np.repeat(is_doubtful, chunks.per_text)]
        signs, first_later = self._signs.rows, len(self._signs.rows) - len(self._later_chunks)
        if missing := sorted(set(numbers[signs[numbers, 0] == _NOT_YET_KNOWN].tolist())):
            signs[missing] = [self._language.signs_of_chunk(self._later_chunks[n - first_later]) for n in missing]
        totals = sums_of_runs(signs.take(numbers, axis=0), chunks.per_text[is_doubtful])
        is_doubtful[is_doubtful] = ~LanguageSigns(*totals.T).look_like_urdu()
        return is_doubtful
