"""Is this Urdu? Each chunk gives evidence, and the evidence of a text is the sum over its chunks."""

import re

import numpy as np
from numpy.typing import NDArray

from urdutc.text.normalize import normalize, strip_diacritics
from urdutc.text.tokenize import ARABIC_LETTERS, PLAIN_LETTERS

_ARABIC_SCRIPT = re.compile(f"[{ARABIC_LETTERS}]+")
_is_plain = re.compile(f"[{PLAIN_LETTERS}]+").fullmatch
_ANY_LETTER = re.compile(r"[^\W\d_]")

_LEAST_SHARE = 0.2  # of the words must be in the Arabic script: Urdu news borrows English freely
_LEAST_POINTS = -5  # leaves a few words with no evidence either way, such as a name, on the Urdu side

# Columns of the evidence.
POINTS, ARABIC_SCRIPT_WORDS, OTHER_WORDS = range(3)


class LanguageCheck:
    """Scores words by the rules in `resources/language.txt`."""

    def __init__(self, rules: list[str]) -> None:
        self.rules = rules
        self._words: dict[str, int] = {}
        self._patterns: list[tuple[re.Pattern[str], int]] = []
        for kind, points, *entries in map(str.split, rules):
            if kind == "words":
                self._words.update(dict.fromkeys(entries, int(points)))
            else:
                template = {"letters": "[{}]", "starts": "^(?:{})..", "ends": "..(?:{})$"}[kind]
                joined = ("" if kind == "letters" else "|").join(map(re.escape, entries))
                self._patterns.append((re.compile(template.format(joined)), int(points)))

    def evidence(self, chunk: str) -> tuple[int, int, int]:
        words = [chunk] if _is_plain(chunk) else _ARABIC_SCRIPT.findall(strip_diacritics(normalize(chunk)))
        if not words:
            return 0, 0, int(_ANY_LETTER.search(chunk) is not None)
        return sum(map(self._points, words)), len(words), 0

    def _points(self, word: str) -> int:
        if word in self._words:
            return self._words[word]
        for pattern, points in self._patterns:
            if pattern.search(word):
                return points
        return -1


def is_foreign(evidence: NDArray[np.number]) -> NDArray[np.bool_]:
    """From summed evidence, shape (texts, 3). A text without letters is not foreign."""
    points, arabic_script, other = evidence.T
    return (arabic_script < _LEAST_SHARE * (arabic_script + other)) | (points < _LEAST_POINTS)
