"""Scraping artefacts whose words differ from story to story: a repeated opening, and a byline in Latin letters."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from urdutc.documents import Document
from urdutc.pages import is_urdu

_OPENING_LETTERS, _LONGEST_OPENING = 40, 1500
_EDGE = 200  # characters at each end of a text, where a byline can be
_LATIN_SENTENCE = re.compile(r"\b[A-Z][a-z]*(?:[ .,]+[A-Za-z]+){3,}\.?")
_FEWEST_DOCUMENTS = 5


def without_repeated_opening(text: str) -> str:
    """If the opening appears twice, return the text from its second copy on. The copies may differ in their spaces."""
    start = "".join(text[: 3 * _OPENING_LETTERS].split())[:_OPENING_LETTERS]
    places = [place for place, letter in enumerate(text[:_LONGEST_OPENING]) if not letter.isspace()]
    again = "".join(text[:_LONGEST_OPENING].split()).find(start, _OPENING_LETTERS)
    return text[places[again] :] if again > 0 and len(start) == _OPENING_LETTERS else text


def without_latin_byline(text: str) -> str:
    def unless_inside(found: re.Match[str]) -> str:
        return "" if found.start() < _EDGE or found.end() > len(text) - _EDGE else found[0]

    shorter = _LATIN_SENTENCE.sub(unless_inside, text)
    return shorter if shorter != text and is_urdu(shorter) else text


ARTEFACTS = {"repeated_opening": without_repeated_opening, "latin_byline": without_latin_byline}
_DESCRIPTIONS = {
    "repeated_opening": "The opening is pasted twice",
    "latin_byline": "There is a line in Latin letters, such as a byline, near the start or the end",
}


def find_artefacts(documents: Sequence[Document]) -> dict[str, dict[str, Any]]:
    """For each kind of artefact found, return the documents' ids, and the share of each label's documents with it."""
    sizes, found = Counter(document.label for document in documents if document.label), {}
    for kind, without in ARTEFACTS.items():
        having = [document for document in documents if without(document.text) != document.text]
        if len(having) >= min(_FEWEST_DOCUMENTS, max(len(documents) // 10, 1)):
            counts = Counter(document.label for document in having)
            shares = {label: counts[label] / size for label, size in sizes.items()}
            found[kind] = {"documents": [document.id for document in having], "share_by_label": shares}
    return found


def artefact_warnings(found: dict[str, dict[str, Any]]) -> list[str]:
    warnings = []
    for kind, about in found.items():
        ids, shares = about["documents"], about["share_by_label"]
        warning = f"{_DESCRIPTIONS[kind]} in {len(ids):,} document(s), such as {ids[0]}."
        if len(shares) > 1:
            most, least = max(shares, key=shares.get), min(shares, key=shares.get)
            warning += f" This affects {shares[most]:.0%} of {most!r} and {shares[least]:.0%} of {least!r}."
        warnings.append(warning)
    return warnings
