"""Checks that a text is Urdu, and that it is not damaged.

The check looks at function words, at letters that only Urdu or only a related language has, and at the share of the
text that is known Urdu words.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from urdutc.text.cache import WordCache
from urdutc.text.lexicon import Lexicon
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, normalize, strip_diacritics
from urdutc.text.tokenize import ARABIC_LETTERS, SEPARATORS, in_pieces
from urdutc.text.word_lists import bundled_list

NOT_URDU = "not_urdu"
REVERSED_TEXT = "reversed_text"
LOST_LETTERS = "lost_letters"
ESCAPED_TEXT = "escaped_text"

_ARABIC_SCRIPT = re.compile(f"[{ARABIC_LETTERS}]+")
_URDU_LETTERS = re.compile("[ءآؤئابتثجحخدذرزسشصضطظعغفقلمنوٹپچڈڑژکگںھہیے]+")
_ANY_LETTER = re.compile(r"[^\W\d_]")
_SHORT_VOWEL = re.compile("[\u064b-\u0652]")
# Matches an Urdu letter that is escaped as in JSON, Python, HTML or a URL.
_ESCAPE = re.compile(r"(?i)\\u06[0-9a-f]{2}|\\xd[89ab]\\x|&#(x0?6[0-9a-f]{2}|1[5-7]\d\d);|%d[89ab]%|=d[89ab]=")

_LEAST_SHARE = 0.2  # share of the words that must be in Arabic script. It is low, as Urdu news has much English
_LEAST_POINTS = -6  # below zero, so that a few words with no evidence either way, such as a name, count as Urdu
_VOWELLED_POINTS = -3  # Arabic is often written with all its vowels, and Urdu hardly ever
_MARKER_POINTS = 10
# A text is clearly Urdu if the mean `plainness` of its chunks is at least 1. It then needs no other check.
MARKER_PLAINNESS, OTHER_SCRIPT_PLAINNESS = 8, -1
_HOLE, _HOLE_PLAINNESS = "\0", -(2**31)  # PDFs give NUL for an unknown glyph. One NUL outweighs all markers

# A fragment of a word is often a real short word by chance. So a short word counts as known only if it is common.
_LEAST_COUNT_BY_LENGTH = {1: 16_000, 2: 500, 3: 30}
_FEWEST_WORDS = 4  # a text with fewer words is never judged to be damaged
_USUAL_KNOWN_SHARE = 0.7  # real text has a larger share of known words, except for a short text by chance
_SCRAP_LETTERS = 2.9  # a shorter mean word length suggests lost letters. In real text it is about 3.8
_PLAINLY_FOREIGN = 2  # foreign points per word
_LONGEST_HEADLINE = 200  # characters
_NOT_IN_ARABIC = re.compile("[پچژگ]")


class LanguageSigns(NamedTuple):
    """Counts for a chunk or a text. For a batch, each field is an array with a count for each text."""

    urdu_points: Any
    foreign_points: Any
    words: Any  # in the Arabic script
    letters: Any  # of those words
    other_words: Any
    sound: Any  # known Urdu words
    sound_backwards: Any  # words that are known Urdu words when they are read backwards

    def has_enough_script(self) -> Any:
        return self.words >= _LEAST_SHARE * (self.words + self.other_words)

    def has_enough_known_words(self) -> Any:
        """A short text is allowed a lower share, since it may have a few rare words by chance."""
        return (self.words < _FEWEST_WORDS) | (self.sound >= _USUAL_KNOWN_SHARE * self.words - 0.6 * self.words**0.5)

    def has_enough_points(self) -> Any:
        return self.urdu_points - self.foreign_points >= _LEAST_POINTS

    def look_like_urdu(self) -> Any:
        return self.has_enough_script() & self.has_enough_known_words() & self.has_enough_points()


def _total(parts: list[LanguageSigns]) -> LanguageSigns:
    return LanguageSigns(*map(sum, zip(*parts, strict=True))) if parts else LanguageSigns(0, 0, 0, 0, 0, 0, 0)


class LanguageCheck:
    """Scores words by the rules in `resources/language.txt`, and by the word frequencies.

    A model accepts most texts after two quick tests on its own chunks: their mean `plainness`, and `look_like_urdu`.
    `chunks` splits a text as the model does. `objection` applies those tests too, so that the two always agree.
    """

    def __init__(self, rules: list[str], lexicon: Lexicon, chunks: Callable[[str], Iterable[str]] = str.split) -> None:
        self.rules, self._lexicon, self._chunks = rules, lexicon, chunks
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
        self._remembered = WordCache(self.signs_of_chunk, 50_000)

    def signs(self, text: str) -> LanguageSigns:
        return _total([self._sum_of_signs(piece.split()) for piece in in_pieces(text)])

    def _sum_of_signs(self, chunks: Iterable[str]) -> LanguageSigns:
        return _total(list(map(self._remembered.__getitem__, chunks)))

    def plainness(self, chunk: str) -> int:
        """Return how clearly the chunk shows Urdu: high for a marker word, negative for another script, and else 0."""
        if chunk in self.markers:
            return MARKER_PLAINNESS
        if _HOLE in chunk:
            return _HOLE_PLAINNESS
        is_other_script = not _URDU_LETTERS.search(chunk) and _ANY_LETTER.search(chunk) and not _words_in(chunk)
        return OTHER_SCRIPT_PLAINNESS if is_other_script else 0

    def objection(self, text: str) -> str | None:
        """Return the reason to decline the text, or None. A text that has no letters is not declined here."""
        reason = self._objection_to(self.signs(text), text)
        return None if reason is None or self._is_urdu_after_all(text) else reason

    def _is_urdu_after_all(self, text: str) -> bool:
        """Check again a text that would be declined: with the model's quick tests, and then with one for headlines."""
        if sum(self.plainness(chunk) - 1 for piece in in_pieces(text) for chunk in self._chunks(piece)) >= 0:
            return True
        if _total([self._sum_of_signs(self._chunks(piece)) for piece in in_pieces(text)]).look_like_urdu():
            return True
        if len(text) > _LONGEST_HEADLINE:
            return False
        chunks = list(dict.fromkeys(text.split()))  # a repeated word adds no evidence
        if _NOT_IN_ARABIC.search(text):
            chunks = [chunk for chunk in chunks if not self._looks_arabic(chunk)]
        found = self._sum_of_signs(chunks)
        return found.words > found.other_words and self._objection_to(found, text) is None

    def _looks_arabic(self, chunk: str) -> bool:
        """True for a word with the Arabic article that scores as foreign.

        Urdu has borrowed many such words. So they are ignored in a headline that also has letters that Arabic lacks.
        """
        return chunk.startswith("ال") and self._remembered[chunk].foreign_points > 0

    def _objection_to(self, found: LanguageSigns, text: str) -> str | None:
        if not found.has_enough_script():
            return ESCAPED_TEXT if len(_ESCAPE.findall(text[:1000])) > 3 else NOT_URDU
        if not found.has_enough_known_words():
            if found.sound_backwards >= found.sound + 0.25 * found.words:
                return REVERSED_TEXT
            if found.letters < _SCRAP_LETTERS * found.words and found.foreign_points < _PLAINLY_FOREIGN * found.words:
                return LOST_LETTERS
        return None if found.has_enough_points() else NOT_URDU

    def signs_of_chunk(self, chunk: str) -> LanguageSigns:
        words = _words_in(chunk)
        if not words:
            return LanguageSigns(0, 0, 0, 0, int(_ANY_LETTER.search(chunk) is not None), 0, 0)
        is_vowelled = len(_SHORT_VOWEL.findall(chunk)) > 1
        points = letters = known = backwards = 0
        for word in words:
            is_known = self._is_known(word)
            points += self._points(word, is_known, is_vowelled)
            letters += len(word)
            known += is_known
            backwards += self._is_known(word[::-1])
        return LanguageSigns(max(points, 0), max(-points, 0), len(words), letters, 0, known, backwards)

    def _is_known(self, word: str) -> bool:
        if ARABIC_HEH in word:
            return any(self._is_known(word.replace(ARABIC_HEH, heh)) for heh in (HEH, ASPIRATE))
        return self._lexicon.count(word) >= _LEAST_COUNT_BY_LENGTH.get(len(word), 1)

    def _points(self, word: str, is_known: bool, is_vowelled: bool) -> int:
        if word in self._words:
            return self._words[word]
        if is_vowelled:
            return _VOWELLED_POINTS
        for pattern, points in self._patterns:
            if pattern.search(word):
                return points
        return 0 if is_known else -1


def _words_in(chunk: str) -> list[str]:
    """Return the chunk's words in the Arabic script. Most chunks need no normalizing, so that is tried first."""
    if chunk.isascii():
        return []
    word = chunk.strip(SEPARATORS)
    return [word] if _URDU_LETTERS.fullmatch(word) else _ARABIC_SCRIPT.findall(strip_diacritics(normalize(chunk)))


@cache
def bundled_check() -> LanguageCheck:
    """Return a check that uses the package's own word lists, for callers that have no model."""
    return LanguageCheck(bundled_list("language"), Lexicon(bundled_list("lexicon")))
