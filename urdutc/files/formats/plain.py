"""Plain text: one document, or one per line."""

import re
from collections.abc import Iterable, Iterator

from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import Message
from urdutc.files.blocks import ItemOrBlock, LineRun, TextBlock, is_sound, lines_or_runs
from urdutc.files.options import MAX_DOCUMENT, TOO_LONG
from urdutc.files.source import Source
from urdutc.text.damage import damage

_ENTITY_TAG = re.compile("</?[A-Z_]{2,20}>")  # as in corpora marked up for named entities
_SEPARATING_LINE = re.compile(r"[\[(#]? ?\d{1,6}[\]).۔]?|[-=*_#~]{3,}")
_HEADLINE = re.compile(r".{15,200}[^۔.،,]")


def checked(document: Document, place: str) -> Item:
    problem = damage(document.full_text)
    return Unreadable(document.id, problem.at(place)) if problem else document


def whole_text(source: Source) -> str:
    text = re.sub("\r\n?", "\n", source.decode(source.read_document()))
    return _ENTITY_TAG.sub("", text) if "</" in text else text


def read(source: Source) -> Iterator[ItemOrBlock]:
    if source.options.lines:
        yield from _lines_and_blocks(source)
    elif source.options.split:
        yield from _between_marks(source, re.sub("\r\n?", "\n", source.decode(source.read_whole())))
    else:
        text = whole_text(source).strip()
        _suggest_splitting(source, text)
        yield from documents_in(source, text)


def documents_in(source: Source, text: str) -> Iterator[Item]:
    """Yield the text as one document, or as several if `split` is set. For any format that gives one text."""
    if source.options.split:
        yield from _between_marks(source, text)
    elif len(text) > MAX_DOCUMENT:
        raise source.error(f"its text is {TOO_LONG}", "Split the file, or set {split}")
    else:
        if not text.strip():
            source.options.warn(f"{source.name}: the file is empty.")
        yield checked(Document(source.name, text.strip()), source.name)


def lines_or_documents_in(source: Source, text: str) -> Iterator[Item]:
    if source.options.lines:
        return _each_line(source, enumerate(text.strip().split("\n"), 1))
    return documents_in(source, text)


def _lines_and_blocks(source: Source) -> Iterator[ItemOrBlock]:
    for each in lines_or_runs(source):
        if not isinstance(each, LineRun):
            yield from _each_line(source, [each])
        elif is_sound(texts := [line.strip() for _, line in each.numbered()]):
            yield TextBlock([f"{source.name}:{number}" for number in each.numbers], texts)
        else:
            yield from _each_line(source, each.numbered())


def _each_line(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[Item]:
    for number, line in lines:
        document = Document(f"{source.name}:{number}", line.strip())
        problem = damage(document.text)
        yield Unreadable(document.id, problem.at(f"{source.name}, line {number}")) if problem else document


def _between_marks(source: Source, text: str) -> Iterator[Item]:
    """Yield the documents between the matches of `split`. Each id has the line at which the document starts."""
    edges = [edge for mark in re.finditer(source.options.split or "", text, re.M) for edge in mark.span()]
    if not edges:
        source.options.warn(Message(f"{source.name}: read as one document.", "Nothing in it matches {split}."))
    line, position = 1, 0
    for start, end in zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True):
        if part := text[start:end].lstrip():
            line, position = line + text.count("\n", position, end - len(part)), end - len(part)
            yield checked(Document(f"{source.name}:{line}", part.rstrip()), f"{source.name}, line {line}")


def _suggest_splitting(source: Source, text: str) -> None:
    lines = [line for line in map(str.strip, text[:20_000].split("\n")) if line]
    fact = f"{source.name}: read as one document, though it looks like several."
    if sum(map(bool, map(_SEPARATING_LINE.fullmatch, lines))) > 1:
        source.options.warn(Message(fact, "To separate them, set {split} to a pattern for the lines between them."))
    elif len(lines) >= 5 and sum(map(bool, map(_HEADLINE.fullmatch, lines))) >= 0.9 * len(lines):
        source.options.warn(Message(fact, "If each line is a document, give {lines}."))
