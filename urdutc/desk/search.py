"""What a search matches.

Texts and queries are normalized ("folded") in the same way, so that Urdu's spelling variants match each other.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from urdutc.text.normalize import normalize, strip_diacritics

Mode = Literal["words", "start", "phrase"]
# A query is a list of terms, and a story must have them all. A term is a list of spellings, and any one will do.
# A spelling is one or more folded words. If it ends with *, its last word is a prefix.
Query = list[list[str]]

# ے and ں always end a word, but writers often leave out the space after them.
_ALIKE = {"ے": "ی ", "ں": "ن ", "ء": "", **dict.fromkeys("ھهۃةە", "ہ")}
_NON_JOINING = "اودڈذرڑزژ"  # a space after one of these is hard to see, so writers put it in or leave it out
_SHORTEST_PART = 3  # letters in each part, when a word is split in two
_MOST_WORDS_TO_RESPACE = 12
_QUOTED_OR_WORD = re.compile('["“”«»]([^"“”«»]*)["“”«»]|(\\S+)')


class _Folding(dict[int, str]):
    """A table for `str.translate`. It maps each character to plain letters, a space or nothing."""

    def __missing__(self, code: int) -> str:
        parts = [part for part in unicodedata.normalize("NFKD", chr(code)) if unicodedata.category(part)[0] != "M"]
        plain = strip_diacritics(normalize("".join(parts))).casefold()
        self[code] = "".join(_ALIKE.get(letter, letter if letter.isalnum() else " ") for letter in plain)
        if chr(code).isspace():
            self[code] = " "
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Normalize a text for searching. The indexes store this form, so raise `index.VERSION` if you change it."""
    return text.translate(_FOLDING)


def parse(typed: str, mode: Mode = "words") -> Query:
    """In any mode, quotes make a phrase, and a * after a word matches the words that begin with it."""
    parts = [typed] if mode == "phrase" else [quoted or word for quoted, word in _QUOTED_OR_WORD.findall(typed)]
    phrases = [
        (words, "*" if mode == "start" or part.rstrip().endswith("*") else "")
        for part in parts
        if (words := fold(part).split())
    ]
    if sum(len(words) for words, _ in phrases) > _MOST_WORDS_TO_RESPACE:
        return [[" ".join(words) + star] for words, star in phrases]
    query = [[spelling + star for spelling in _spacings(words)] for words, star in phrases]
    for place in range(len(phrases) - 1):  # two of the words may be written as one
        (first, _), (second, star) = phrases[place : place + 2]
        joined = " ".join(first) + " ".join(second) + star
        query[place].append(joined)
        query[place + 1].append(joined)
    return query


def _spacings(words: list[str]) -> Iterator[str]:
    """Yield the words as typed, and each variant with one space removed or added."""
    text = " ".join(words)
    yield text
    for place, character in enumerate(text):
        if character == " ":
            yield text[:place] + text[place + 1 :]
        elif character in _NON_JOINING:
            head, tail = text[: place + 1], text[place + 1 :]
            if min(len(head.split(" ")[-1]), len(tail.split(" ")[0])) >= _SHORTEST_PART:
                yield f"{head} {tail}"


def hits(text: str, query: Query) -> list[tuple[int, int]]:
    """Where each match starts and ends in the text."""
    spellings = sorted({spelling for term in query for spelling in term}, key=len, reverse=True)
    if not spellings:
        return []
    pattern = "|".join(spelling.replace(" ", " +").replace("*", r"\S*") for spelling in spellings)
    origins = [place for place, character in enumerate(text) for _ in _FOLDING[ord(character)]]
    found = re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", fold(text))
    # A match extends to the next folded character, so that it includes the vowel marks on its last letter.
    ends = [*origins, len(text)]
    return [(origins[match.start()], max(ends[match.end()], origins[match.end() - 1] + 1)) for match in found]
