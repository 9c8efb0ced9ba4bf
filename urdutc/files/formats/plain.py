"""Plain text: one document, or one per line."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item, Unreadable
from urdutc.files.source import Source
from urdutc.text.damage import damage

_ENTITY_TAG = re.compile("</?[A-Z_]{2,20}>")  # as in corpora marked up for named entities


def checked(document: Document, place: str) -> Item:
    problem = damage(document.full_text)
    return Unreadable(document.id, problem.at(place)) if problem else document


def whole_text(source: Source) -> str:
    text = re.sub("\r\n?", "\n", source.decode(source.read_document()))
    return _ENTITY_TAG.sub("", text) if "</" in text else text


def read(source: Source) -> Iterator[Item]:
    if source.options.lines:
        for number, line in enumerate(source.lines(), 1):
            yield checked(Document(f"{source.name}:{number}", line.strip()), f"{source.name}, line {number}")
        return
    if not (text := whole_text(source).strip()):
        source.options.warn(f"{source.name}: the file is empty.")
    yield checked(Document(source.name, text), source.name)
