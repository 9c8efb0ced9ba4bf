"""Reuters-21578: the ten largest topics of the ModApte split, one document per story and topic."""

import re
from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.files.markup import element_text, strip_tags
from urdutc.files.options import ReadOptions
from urdutc.files.source import Source

TOP_TEN = ("earn", "acq", "money-fx", "grain", "crude", "trade", "interest", "ship", "wheat", "corn")


def wanted(path: str, options: ReadOptions) -> bool:
    return path.endswith(".sgm")


def read(source: Source) -> Iterator[Item]:
    categories = source.options.categories or TOP_TEN
    for story in source.read_whole().decode("latin-1").split("<REUTERS ")[1:]:
        attributes = dict(re.findall('([A-Z]+)="([^"]*)"', story.partition(">")[0]))
        if attributes.get("TOPICS") != "YES" or attributes.get("LEWISSPLIT") not in ("TRAIN", "TEST"):
            continue
        title = element_text(story, "TITLE")
        text = element_text(story, "BODY") or ("" if title else strip_tags(story.partition("</UNKNOWN>")[2]))
        number = attributes.get("NEWID")
        for topic in dict.fromkeys(element_text(story, "TOPICS").split()):
            if topic in categories or "all" in categories:
                yield Document(f"{number}-{topic}", text, title, topic, {"story": number})
