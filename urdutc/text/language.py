"""Is this Urdu? Decided by function words, and by the letters that only some of its neighbours have."""

import re

from urdutc.text.cache import WordCache
from urdutc.text.normalize import normalize, strip_diacritics
from urdutc.text.tokenize import ARABIC_LETTERS

_ARABIC_SCRIPT = re.compile(f"[{ARABIC_LETTERS}]+")
_is_plain = re.compile("[ءآؤئابتثجحخدذرزسشصضطظعغفقلمنوٹپچڈڑژکگںھہیے]+").fullmatch  # needs no normalizing
_ANY_LETTER = re.compile(r"[^\W\d_]")

_LEAST_SHARE = 0.2  # of the words must be in the Arabic script: Urdu news borrows English freely
_LEAST_POINTS = -6  # leaves a few words with no evidence either way, such as a name, on the Urdu side

_MARKER_POINTS = 10
PLAINLY_URDU = 1 / 8  # a text with this share of `markers` among its chunks needs no closer look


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
        self.markers = frozenset(word for word, points in self._words.items() if points >= _MARKER_POINTS)
        self._remembered = WordCache(self._evidence, 30_000)

    def is_foreign(self, text: str) -> bool:
        """A text without letters is not foreign."""
        points = arabic_script = other = 0
        for evidence in map(self._remembered.__getitem__, text.split()):
            points += evidence[0]
            arabic_script += evidence[1]
            other += evidence[2]
        return arabic_script < _LEAST_SHARE * (arabic_script + other) or points < _LEAST_POINTS

    def _evidence(self, chunk: str) -> tuple[int, int, int]:
        """The chunk's points, its words in the Arabic script, and its other words."""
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
