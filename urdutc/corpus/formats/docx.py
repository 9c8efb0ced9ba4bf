"""Word documents."""

import io
from collections.abc import Iterator

from urdutc.corpus.archives import open_zip
from urdutc.corpus.document import Document, Item
from urdutc.corpus.formats.plain import checked
from urdutc.corpus.formats.xml_records import parse_xml
from urdutc.corpus.options import MAX_DOCUMENT, TOO_LARGE
from urdutc.corpus.source import Source

_BODY = "word/document.xml"


def read(source: Source) -> Iterator[Item]:
    archive = open_zip(source, io.BytesIO(source.read_whole()))
    if _BODY not in archive.namelist():
        raise source.error("it has no Word document inside. Save it again as .docx")
    parts = []
    for element in parse_xml(source, archive.read(_BODY)).iter("{*}p", "{*}t", "{*}tab", "{*}br"):
        parts.append(element.text or "" if element.tag.endswith("}t") else "\n")
    text = "".join(parts).strip()
    if len(text) > MAX_DOCUMENT:
        raise source.error(TOO_LARGE)
    yield checked(Document(source.name, text), source.name)
