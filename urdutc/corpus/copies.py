"""Finding exact copies of a text, ignoring differences in spacing, punctuation, vowel marks and keyboard layout."""

import unicodedata
from collections.abc import Sequence

from urdutc.documents import Document
from urdutc.text.cache import WordCache
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, normalize, strip_diacritics

_FIRST_PICTURE = "\N{BLACK SUN WITH RAYS}"  # the symbols before it are marks such as © and arrows


def _has_meaning(character: str) -> bool:
    """True for letters, digits and emoji. Two tweets that differ only in an emoji may mean opposite things."""
    return character.isalnum() or (unicodedata.category(character) == "So" and character >= _FIRST_PICTURE)


def _letters(chunk: str) -> str:
    plain = strip_diacritics(normalize(chunk)).casefold().replace(ARABIC_HEH, HEH).replace(ASPIRATE, HEH)
    return plain if plain.isalnum() else "".join(filter(_has_meaning, plain))


def first_copies(documents: Sequence[Document]) -> list[int]:
    """For each document, return the position of the first document with the same text.

    That is its own position unless it is a copy.
    """
    letters = WordCache(_letters, 500_000).__getitem__
    first: dict[str, int] = {}
    keys = ("".join(map(letters, document.full_text.split())) for document in documents)
    return [first.setdefault(key, place) for place, key in enumerate(keys)]
