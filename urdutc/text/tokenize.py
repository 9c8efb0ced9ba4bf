"""Tokenizers. Punctuation is dropped, a change of script or a digit ends a word, and a line break is a token."""

import re
from collections.abc import Iterator

from urdutc.text.normalize import MARKS

# The letters of the Arabic script, presentation forms included, as the inside of a regex class.
ARABIC_LETTERS = (
    r"\u0620-\u064a\u066e\u066f\u0671-\u06d3\u06d5\u06ee\u06ef\u06fa-\u06ff\u0750-\u077f"
    r"\ufb50-\ufbb1\ufbd3-\ufd3d\ufd50-\ufdfb\ufe70-\ufefc"
)

# Common punctuation that always ends a token. "." and "," are not included, because they may be inside a number.
SEPARATORS = "۔،؟؛!?:;()[]\"'‘’“”-–/…"

_TOKEN = re.compile(
    rf"\n|[{ARABIC_LETTERS}][{ARABIC_LETTERS}{MARKS}]*|\d+(?:[.,]\d+)*|[^\W\d_\u0600-\u077f\ufb50-\ufefc]+"
)
# An emoji or another symbol is a token, without its skin tone. So are ! and ?, and smileys such as :).
_SYMBOL = "[\u2190-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff#@*]|<3"
_SOCIAL_TOKEN = re.compile(f"{_SYMBOL}|[!?؟]|[:;]-?[()dp](?![a-z])|{_TOKEN.pattern}")
_ENGLISH_TOKEN = re.compile("\n|[a-z]{2,}")
_ANY_SPACE = re.compile(r"\s")
PIECE_CHARACTERS = 500_000


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def tokenize_social(text: str) -> list[str]:
    return _SOCIAL_TOKEN.findall(text.lower())


def tokenize_english(text: str) -> list[str]:
    return _ENGLISH_TOKEN.findall(text.lower())


def in_pieces(text: str, size: int = PIECE_CHARACTERS) -> Iterator[str]:
    """Yield a long text in pieces. Each piece ends at the first space after `size` characters."""
    start = 0
    while space := _ANY_SPACE.search(text, start + size):
        yield text[start : space.start()]
        start = space.start()
    yield text[start:]
