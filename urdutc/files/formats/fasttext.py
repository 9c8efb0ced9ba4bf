"""fastText's training format: one document a line, with a `__label__name` for each label among its words."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.files.formats.plain import checked
from urdutc.files.guards import from_fasttext
from urdutc.files.source import Source
from urdutc.labels import spelling_as_read

_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def read(source: Source) -> Iterator[Item]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        labels = [label for name in _LABEL.findall(line) if (label := spelling_as_read(name))]
        document = Document(f"{source.name}:{number}", from_fasttext(_LABEL.sub("", line).strip()), labels=labels)
        yield checked(document, f"{source.name}, line {number}")
