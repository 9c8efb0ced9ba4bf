"""EMILLE's parallel corpus: UTF-16 SGML files named urd-w-CATEGORY-TOPIC.txt."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.files.formats.plain import checked
from urdutc.files.markup import strip_tags
from urdutc.files.options import ReadOptions
from urdutc.files.source import Source

PAPER_CATEGORIES = ("education", "health", "legal", "social")
_NAME = re.compile(r"(?:^|/)urd-w-([a-z]+)[^/]*\.txt$", re.I)
_OTHER_PART = re.compile("(?:^|/)(?:annotated|monoling)[^/]*/", re.I)


def wanted(path: str, options: ReadOptions) -> bool:
    found = _NAME.search(path)
    categories = options.categories or PAPER_CATEGORIES
    return bool(found and not _OTHER_PART.search(path) and ("all" in categories or found[1].lower() in categories))


def read(source: Source) -> Iterator[Item]:
    markup = source.decode(source.read_document())
    # The header repeats the file name, which holds the label.
    *header, body = re.split(r"(?i)</cesHeader\s*>", markup)
    if not header and re.search(r"(?i)<cesHeader\b", body):
        raise source.error("its <cesHeader> never ends, so the label would leak into the text. Close the tag")
    blocks = re.split(r"(?i)</?(?:p|s|head)\b[^<>]*>", body)
    lines = (" ".join(strip_tags(block).split()) for block in blocks)
    found = _NAME.search(source.name)
    label = found[1].lower() if found else None
    yield checked(Document(source.name, "\n".join(filter(None, lines)), label=label), source.name)
