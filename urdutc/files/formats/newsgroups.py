"""20-Newsgroups: a folder per group. Each message's header is left out, because it names the group."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.files.options import ReadOptions
from urdutc.files.source import Source


def wanted(path: str, options: ReadOptions) -> bool:
    return path.rpartition("/")[2].isdigit()


def read(source: Source) -> Iterator[Item]:
    parts = re.split(r"\r?\n\r?\n", source.read_document().decode("latin-1"), maxsplit=1)
    yield Document(source.name, "".join(parts[1:]).strip())
