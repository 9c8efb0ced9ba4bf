"""Is this Urdu, and is it whole? By function words, by the letters that only some of its neighbours have, and by how
much of the text is Urdu words.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from operator import lshift
from typing import NamedTuple

from urdutc.text.cache import WordCache
from urdutc.text.lexicon import Lexicon
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, normalize, strip_diacritics
from urdutc.text.tokenize import ARABIC_LETTERS, PIECE_CHARACTERS, SEPARATORS, in_pieces
from urdutc.text.word_lists import bundled_list

NOT_URDU = "not_urdu"
REVERSED_TEXT = "reversed_text"
LOST_LETTERS = "lost_letters"
ESCAPED_TEXT = "escaped_text"

_ARABIC_SCRIPT = re.compile(f"[{ARABIC_LETTERS}]+")
_is_plain = re.compile("[ءآؤئابتثجحخدذرزسشصضطظعغفقلمنوٹپچڈڑژکگںھہیے]+").fullmatch
_ANY_LETTER = re.compile(r"[^\W\d_]")
_SHORT_VOWEL = re.compile("[\u064b-\u0652]")
# An Urdu letter as JSON, Python, HTML or a URL escapes it.
_ESCAPE = re.compile(r"(?i)\\u06[0-9a-f]{2}|\\xd[89ab]\\x|&#(x0?6[0-9a-f]{2}|1[5-7]\d\d);|%d[89ab]%|=d[89ab]=")

_LEAST_SHARE = 0.2  # of the words must be in the Arabic script: Urdu news borrows English freely
_LEAST_POINTS = -6  # leaves a few words with no evidence either way, such as a name, on the Urdu side
_VOWELLED_POINTS = -3  # Arabic is often written with all its vowels, and Urdu hardly ever
_MARKER_POINTS = 10
# A text is plainly Urdu if the mean `plainness` of its chunks is at least 1. It then needs no closer look.
MARKER_PLAINNESS, OTHER_SCRIPT_PLAINNESS = 8, -1
_HOLE, _HOLE_PLAINNESS = "\0", -(2**31)  # PDFs give it for a glyph. It outweighs any number of markers

# Scraps of words are often short words by chance, so the shorter a word, the commoner it must be to count.
_LEAST_COUNT_BY_LENGTH = {1: 16_000, 2: 500, 3: 30}
_FEWEST_WORDS = 4  # to call a text ruined
_USUAL_SOUND_SHARE = 0.7  # real text has more, but for the luck of a short one
_SCRAP_LETTERS = 2.9  # a word's mean length is about 3.8
_PLAINLY_FOREIGN = 2  # points a word
_LONGEST_HEADLINE = 200  # characters
_NOT_IN_ARABIC = re.compile("[پچژگ]")
_FIELD_BITS = 40
_WORTH_UNPACKING = ((50, 6000), (2000, 1_000_000))  # after so many distinct chunks, so many common ones


class LanguageSigns(NamedTuple):
    urdu_points: int
    foreign_points: int
    words: int  # in the Arabic script, as are the letters
    letters: int
    other_words: int
    sound: int  # words that Urdu has
    sound_backwards: int

    def packed(self) -> int:
        """One integer, so that a text's signs are a single `sum`."""
        return sum(map(lshift, self, _SHIFTS))

    @classmethod
    def unpacked(cls, total: int) -> "LanguageSigns":
        return cls(*[total >> shift & _FIELD_MASK for shift in _SHIFTS])


_FIELD_MASK = (1 << _FIELD_BITS) - 1
_SHIFTS = range(0, _FIELD_BITS * len(LanguageSigns._fields), _FIELD_BITS)


class LanguageCheck:
    """Scores words by the rules in `resources/language.txt`, and by the word frequencies.

    `common(count)` gives the packed signs of the commonest chunks. The longer a run proves, the more are asked for.
    `chunks` splits a text as the model does, so that the model's quick test and `objection` always agree.
    """

    def __init__(
        self,
        rules: list[str],
        lexicon: Lexicon,
        common: Callable[[int], dict[str, int]] | None = None,
        chunks: Callable[[str], Iterable[str]] = str.split,
    ) -> None:
        self.rules, self._lexicon, self._unpack = rules, lexicon, common
        self._chunks = chunks
        self._common: dict[str, int] = {}
        self._wanted = dict(_WORTH_UNPACKING)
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
        self._remembered = WordCache(self._packed_signs, 50_000)

    def signs(self, text: str) -> LanguageSigns:
        chunks = text.split() if len(text) < PIECE_CHARACTERS else chain.from_iterable(map(str.split, in_pieces(text)))
        return self._signs_of(chunks)

    def _signs_of(self, chunks: Iterable[str]) -> LanguageSigns:
        return LanguageSigns.unpacked(sum(map(self._remembered.__getitem__, chunks)))

    def plainness(self, chunk: str) -> int:
        if chunk in self.markers:
            return MARKER_PLAINNESS
        if _HOLE in chunk:
            return _HOLE_PLAINNESS
        return OTHER_SCRIPT_PLAINNESS if not _is_plain(chunk) and self._signs(chunk).other_words else 0

    def objection(self, text: str) -> str | None:
        """The reason to give it no label, if there is one. A text without letters gets none."""
        reason = self._objection_to(self.signs(text), text)
        return None if reason is None or self._is_urdu_after_all(text) else reason

    def _is_urdu_after_all(self, text: str) -> bool:
        """A second look, which few texts need."""
        if sum(self.plainness(chunk) - 1 for piece in in_pieces(text) for chunk in self._chunks(piece)) >= 0:
            return True
        if len(text) > _LONGEST_HEADLINE:
            return False
        chunks = list(dict.fromkeys(text.split()))  # a word that is repeated says nothing new
        if _NOT_IN_ARABIC.search(text):
            chunks = [chunk for chunk in chunks if not self._looks_arabic(chunk)]
        found = self._signs_of(chunks)
        return found.words > found.other_words and self._objection_to(found, text) is None

    def _looks_arabic(self, chunk: str) -> bool:
        """Urdu has borrowed many words with the Arabic article. They prove nothing beside letters that Arabic lacks."""
        return chunk.startswith("ال") and self._signs(chunk).foreign_points > 0

    def _objection_to(self, found: LanguageSigns, text: str) -> str | None:
        if found.words < _LEAST_SHARE * (found.words + found.other_words):
            return ESCAPED_TEXT if len(_ESCAPE.findall(text[:1000])) > 3 else NOT_URDU
        is_foreign = found.urdu_points - found.foreign_points < _LEAST_POINTS
        if found.words < _FEWEST_WORDS or found.sound >= _USUAL_SOUND_SHARE * found.words - 0.6 * found.words**0.5:
            return NOT_URDU if is_foreign else None
        if found.sound_backwards >= found.sound + 0.25 * found.words:
            return REVERSED_TEXT
        if found.letters < _SCRAP_LETTERS * found.words and found.foreign_points < _PLAINLY_FOREIGN * found.words:
            return LOST_LETTERS
        return NOT_URDU if is_foreign else None

    def _packed_signs(self, chunk: str) -> int:
        if self._unpack and (count := self._wanted.pop(len(self._remembered), 0)):
            self._common = self._unpack(count)
        known = self._common.get(chunk)
        return self._signs(chunk).packed() if known is None else known

    def _signs(self, chunk: str) -> LanguageSigns:
        words = _words_in(chunk)
        if not words:
            return LanguageSigns(0, 0, 0, 0, int(_ANY_LETTER.search(chunk) is not None), 0, 0)
        is_vowelled = len(_SHORT_VOWEL.findall(chunk)) > 1
        sound = list(map(self._is_sound, words))
        points = sum(self._points(word, is_sound, is_vowelled) for word, is_sound in zip(words, sound, strict=True))
        backwards = sum(self._is_sound(word[::-1]) for word in words)
        return LanguageSigns(
            max(points, 0), max(-points, 0), len(words), sum(map(len, words)), 0, sum(sound), backwards
        )

    def _is_sound(self, word: str) -> bool:
        if ARABIC_HEH in word:
            return any(self._is_sound(word.replace(ARABIC_HEH, heh)) for heh in (HEH, ASPIRATE))
        return self._lexicon.count(word) >= _LEAST_COUNT_BY_LENGTH.get(len(word), 1)

    def _points(self, word: str, is_sound: bool, is_vowelled: bool) -> int:
        if word in self._words:
            return self._words[word]
        if is_vowelled:
            return _VOWELLED_POINTS
        for pattern, points in self._patterns:
            if pattern.search(word):
                return points
        return 0 if is_sound else -1


def _words_in(chunk: str) -> list[str]:
    """Those in the Arabic script. Most chunks need no normalizing."""
    if chunk.isascii():
        return []
    word = chunk.strip(SEPARATORS)
    return [word] if _is_plain(word) else _ARABIC_SCRIPT.findall(strip_diacritics(normalize(chunk)))


@cache
def bundled_check() -> LanguageCheck:
    """By the package's own lists, where there is no model to have them."""
    return LanguageCheck(bundled_list("language"), Lexicon(bundled_list("lexicon")))
