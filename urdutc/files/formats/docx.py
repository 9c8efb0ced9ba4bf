"""Word documents."""

from collections.abc import Iterator

from urdutc.documents import Document, Item
from urdutc.errors import InputError
from urdutc.files.archives import open_zip
from urdutc.files.formats.plain import checked
from urdutc.files.formats.xml_records import parse_xml
from urdutc.files.options import MAX_DOCUMENT, TOO_LARGE
from urdutc.files.source import Source

_BODY = "word/document.xml"


def read(source: Source) -> Iterator[Item]:
    with source.seekable() as file:
        archive = open_zip(source, file)
        if _BODY not in archive.namelist():
            raise source.error("it has no Word document inside. Save it again as .docx")
        body = archive.read(_BODY).decode("utf-8-sig", "surrogateescape")
    parts = []
    for element in parse_xml(source, body).iter("{*}p", "{*}t", "{*}tab", "{*}br"):
        parts.append(element.text or "" if element.tag.endswith("}t") else "\n")
    text = "".join(parts).strip()
    if len(text) > MAX_DOCUMENT:
        raise InputError(TOO_LARGE.at(source.name))
    yield checked(Document(source.name, text), source.name)
