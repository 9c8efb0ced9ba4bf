"""Word frequencies, used for the spelling and stemming choices that a fixed rule can't get right."""

import math
from functools import cached_property

from urdutc.text.normalize import strip_diacritics

_UNKNOWN_WORD = math.log(1e-2)
_UNKNOWN_LETTER = math.log(1 / 25)


class Lexicon:
    """Word counts, from lines of `count word word ...`. They are parsed on first use, as most short texts need none."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    @cached_property
    def _counts(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        for line in self._lines:
            count, *words = line.split()
            counts.update(dict.fromkeys(words, int(count)))
        return counts

    @cached_property
    def _total(self) -> int:
        return sum(self._counts.values())

    def count(self, word: str) -> int:
        return self._counts.get(word if word.isalpha() else strip_diacritics(word), 0)

    def log_probability(self, word: str) -> float:
        """Return a unigram estimate. An unknown word is less likely than any known word, and a long one even less."""
        if count := self.count(word):
            return math.log(count / self._total)
        return _UNKNOWN_WORD + _UNKNOWN_LETTER * max(len(word), 4)
