"""Exact copies of a text, whatever their spacing, punctuation, vowel marks or keyboard."""

from collections.abc import Sequence

from urdutc.documents import Document
from urdutc.text.cache import WordCache
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, normalize, strip_diacritics


def _letters(chunk: str) -> str:
    plain = strip_diacritics(normalize(chunk)).casefold().replace(ARABIC_HEH, HEH).replace(ASPIRATE, HEH)
    return plain if plain.isalnum() else "".join(filter(str.isalnum, plain))


def first_copies(documents: Sequence[Document]) -> list[int]:
    """For each document, the place of the first one with the same text: its own, unless it is a copy."""
    letters = WordCache(_letters, 500_000).__getitem__
    first: dict[str, int] = {}
    keys = ("".join(map(letters, document.full_text.split())) for document in documents)
    return [first.setdefault(key, place) for place, key in enumerate(keys)]
