"""Word documents, including text boxes and footnotes. Tracked changes are read as if they were accepted."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from urdutc.documents import Item
from urdutc.files.archives import open_zip
from urdutc.files.formats.plain import documents_in
from urdutc.files.formats.xml_records import parse_xml
from urdutc.files.options import FREE_WHOLE_EXPANSION
from urdutc.files.source import Source

_BODY = re.compile(r"word/document\d*\.xml")  # Word Online adds a number to the name
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Skipped: a text box's second copy, moved or deleted text, and a paragraph's tab stops.
_NOT_READ = {"Fallback", "moveFrom", "del", "pPr"}


def read(source: Source) -> Iterator[Item]:
    with source.seekable() as file:
        archive = open_zip(source, file, FREE_WHOLE_EXPANSION)
        names = archive.namelist()
        if not (bodies := sorted(filter(_BODY.fullmatch, names))):
            raise source.error("it has no Word document inside", "Save it again as .docx")
        parts = [_part_text(source, archive, name) for name in (bodies[0], *_NOTES) if name in names]
    return documents_in(source, "".join(parts))


def _part_text(source: Source, archive: zipfile.ZipFile, name: str) -> str:
    data = archive.read(name)
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"  # the two that the format allows
    return "".join(_pieces(parse_xml(source, data.decode(encoding, "replace"))))


def _pieces(element: Any) -> Iterator[str]:
    for child in element.iterchildren("*"):
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag not in _NOT_READ:
            if tag == "txbxContent":
                yield "\n"
            yield from _pieces(child)
            if tag == "p":
                yield "\n"
