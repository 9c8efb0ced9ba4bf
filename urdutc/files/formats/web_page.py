"""Saved web pages: the article, without menus and comments."""

from collections.abc import Iterator

from urdutc.documents import Item
from urdutc.files.formats.plain import checked
from urdutc.files.isolation import isolated
from urdutc.files.source import Source
from urdutc.text.damage import printable


def read(source: Source) -> Iterator[Item]:
    data = source.read_document()
    [document] = isolated("web_page", len(data), source.name, printable(source.decode(data)))
    if document is None:
        raise source.error("no article was found in the page. Save the article's text instead")
    yield checked(document, source.name)
