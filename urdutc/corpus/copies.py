"""Finding exact copies of a text, ignoring differences in spacing, punctuation, vowel marks and keyboard layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from urdutc.documents import Document
from urdutc.text.cache import WordCache
from urdutc.text.normalize import ARABIC_HEH, ASPIRATE, HEH, normalize, strip_diacritics

_OPENING_LETTERS = 20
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

    def opening(text: str) -> str:
        found = ""
        for chunk in re.finditer(r"\S+", text):
            found += letters(chunk[0])
            if len(found) >= _OPENING_LETTERS:
                break
        return found[:_OPENING_LETTERS]

    # Only texts that open alike are compared in full. That saves a fifth of the time of training on articles.
    openings = [opening(document.full_text) for document in documents]
    counts = Counter(openings)
    first: dict[str, int] = {}
    return [
        first.setdefault("".join(map(letters, document.full_text.split())), place) if counts[start] > 1 else place
        for place, (document, start) in enumerate(zip(documents, openings, strict=True))
    ]
