"""fastText's training format: one document a line, with a `__label__name` among its words."""

import re
from collections.abc import Iterator

from urdutc.corpus.document import Document, Item, Unreadable, clean_label
from urdutc.corpus.formats.plain import checked
from urdutc.corpus.source import Source

_LABEL = re.compile(r"__label__(\S+)")


def read(source: Source) -> Iterator[Item]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        identifier, place = f"{source.name}:{number}", f"{source.name}, line {number}"
        labels = sorted({clean_label(label) or "" for label in _LABEL.findall(line)})
        if len(labels) > 1 and source.options.labelled:
            yield Unreadable(identifier, f"{place}: it has {len(labels)} labels. Keep one.")
        else:
            label = labels[0] if len(labels) == 1 else None
            yield checked(Document(identifier, _LABEL.sub("", line).strip(), label=label), place)
