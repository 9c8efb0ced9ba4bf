"""WebKB: CLASS/UNIVERSITY/PAGE, raw HTML that may follow HTTP headers."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.files.markup import strip_tags
from urdutc.files.options import ReadOptions
from urdutc.files.source import Source

PAPER_CATEGORIES = ("course", "faculty", "project", "student")
_HEADERS = re.compile(r"(?:(?:HTTP/1|[A-Za-z-]+: ).*\n)+")


def wanted(path: str, options: ReadOptions) -> bool:
    categories = options.categories or PAPER_CATEGORIES
    parts = path.split("/")
    return len(parts) >= 3 and (parts[-3] in categories or "all" in categories)


def read(source: Source) -> Iterator[Item]:
    page = source.read_document().decode("latin-1")
    headers = _HEADERS.match(page)
    label, university, _ = ["", "", *source.name.split("/")][-3:]
    text = " ".join(strip_tags(page[headers.end() if headers else 0 :]).split())
    yield Document(source.name, text, label=label or None, meta={"outlet": university})
