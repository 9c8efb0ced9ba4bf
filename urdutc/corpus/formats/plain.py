"""Plain text: one document, or one per line."""

import re
from collections.abc import Iterator
from email.utils import parsedate

from urdutc.corpus.document import Document, Item, Unreadable
from urdutc.corpus.source import Source
from urdutc.text.encoding import damage

_ENTITY_TAG = re.compile("</?[A-Z_]{2,20}>")  # as in corpora marked up for named entities
_NARROWEST_WRAP = 40


def checked(document: Document, place: str) -> Item:
    problem = damage(document.full_text)
    return Unreadable(document.id, f"{place}: {problem}.") if problem else document


def read(source: Source) -> Iterator[Item]:
    if source.options.lines:
        for number, line in enumerate(source.lines(), 1):
            yield checked(Document(f"{source.name}:{number}", line.strip()), f"{source.name}, line {number}")
        return
    text = re.sub("\r\n?", "\n", source.decode(source.read_document()))
    text = _ENTITY_TAG.sub("", text) if "</" in text else text
    if not text.strip():
        source.options.warn(f"{source.name}: the file is empty.")
    paragraphs = _unwrap(text)
    document = _dated_article(source.name, paragraphs) if paragraphs else Document(source.name, text.strip())
    yield checked(document, source.name)


def _unwrap(text: str) -> list[str] | None:
    """The paragraphs of a text that was cut at a fixed width, inside words too, and padded on the left."""
    lines = [line for line in text.split("\n") if line.strip()]
    width = max(map(len, lines), default=0)
    full = [line for line in lines if len(line) == width]
    padded = any(line.startswith("  ") for line in full)
    if width < _NARROWEST_WRAP or len(full) < max(3, len(lines) / 2) or not padded:
        return None
    paragraphs = (" ".join(_rejoin(block, width).split()) for block in re.split(r"\n\n +\n|\n\n\s*\Z", text))
    return list(filter(None, paragraphs))


def _rejoin(block: str, width: int) -> str:
    """A line break after every `width` characters is a cut. Any other was in the text, and counts as one."""
    block = re.sub(r"\A *\n", "", block)
    pieces = [block[start : start + width + 1] for start in range(0, len(block), width + 1)]
    if any(not piece.endswith("\n") for piece in pieces[:-1]):
        pieces = [line + ("\n" if len(line) == width else " \n") for line in block.split("\n")]
    return "".join(piece.removesuffix("\n") for piece in pieces[:-1]) + "".join(pieces[-1:]).lstrip()


def _dated_article(name: str, paragraphs: list[str]) -> Document:
    """A saved feed item has its title, perhaps a summary, its date, and then the body."""
    for place, paragraph in enumerate(paragraphs[1:3], 1):
        if paragraph.isascii() and (date := parsedate(paragraph)):
            body = "\n".join(paragraphs[1:place] + paragraphs[place + 1 :])
            return Document(name, body, paragraphs[0], meta={"date": "{:04}-{:02}-{:02}".format(*date)})
    return Document(name, "\n".join(paragraphs))
