"""fastText's training format: one document a line, with a `__label__name` for each label among its words."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item, clean_label
from urdutc.files.formats.plain import checked
from urdutc.files.guards import from_fasttext
from urdutc.files.source import Source

_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def read(source: Source) -> Iterator[Item]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        labels = [label for name in _LABEL.findall(line) if (label := clean_label(name))]
        document = Document(f"{source.name}:{number}", from_fasttext(_LABEL.sub("", line).strip()), labels=labels)
        yield checked(document, f"{source.name}, line {number}")
