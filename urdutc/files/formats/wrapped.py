"""Text that was wrapped at a fixed width, even inside words, such as the saved BBC and VOA feeds of 2016."""

import re
from collections.abc import Iterator
from email.utils import parsedate

from urdutc.documents import Document, Item
from urdutc.files.formats.plain import checked, whole_text
from urdutc.files.formats.signs import wrapped_width
from urdutc.files.source import Source


def read(source: Source) -> Iterator[Item]:
    text = whole_text(source)
    if (width := wrapped_width(text)) is None:  # only the start of the file looked wrapped
        yield checked(Document(source.name, text.strip()), source.name)
        return
    paragraphs = (" ".join(_rejoin(block, width).split()) for block in re.split(r"\n\n +\n|\n\n\s*\Z", text))
    yield checked(_dated_article(source.name, list(filter(None, paragraphs))), source.name)


def _rejoin(block: str, width: int) -> str:
    """Remove the line break that wrapping added after every `width` characters.

    Any other line break was in the original text, and counts as one character of the width.
    """
    block = re.sub(r"\A *\n", "", block)
    pieces = [block[start : start + width + 1] for start in range(0, len(block), width + 1)]
    if any(not piece.endswith("\n") for piece in pieces[:-1]):
        pieces = [line + ("\n" if len(line) == width else " \n") for line in block.split("\n")]
    return "".join(piece.removesuffix("\n") for piece in pieces[:-1]) + "".join(pieces[-1:]).lstrip()


def _dated_article(name: str, paragraphs: list[str]) -> Document:
    """Build the document. A saved feed item has a title, perhaps a summary, a date, and then the body."""
    for place, paragraph in enumerate(paragraphs[1:3], 1):
        if paragraph.isascii() and (date := parsedate(paragraph)):
            body = "\n".join(paragraphs[1:place] + paragraphs[place + 1 :])
            return Document(name, body, paragraphs[0], meta={"date": "{:04}-{:02}-{:02}".format(*date)})
    return Document(name, "\n".join(paragraphs))
