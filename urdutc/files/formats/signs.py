"""The tests that the table of formats names. Each is quick, and looks at a file's name and first bytes alone."""

import re

from urdutc.files.column_names import role_of
from urdutc.files.source import Source

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
_NARROWEST_WRAP = 40


def _is_office_zip(source: Source, endings: tuple[str, ...], folder: bytes) -> bool:
    if not source.head.startswith(b"PK\x03\x04"):
        return False
    if source.suffix in (*WORKBOOK_ENDINGS, ".docx", ".zip"):
        return source.suffix in endings
    return b"[Content_Types].xml" in source.head and folder in source.head


def is_word_document(source: Source) -> bool:
    return _is_office_zip(source, (".docx",), b"word/")


def is_workbook(source: Source) -> bool:
    if source.suffix == ".xls" and is_compound_file(source):
        return True
    return _is_office_zip(source, WORKBOOK_ENDINGS, b"xl/") and not is_word_document(source)


def is_compound_file(source: Source) -> bool:
    return source.head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")


def is_inpage(source: Source) -> bool:
    return source.suffix == ".inp" or (is_compound_file(source) and "InPage".encode("utf-16-le") in source.head)


def is_pdf(source: Source) -> bool:
    return source.head.startswith(b"%PDF")


def is_rtf(source: Source) -> bool:
    return source.head.startswith(b"{\\rtf")


def is_binary(source: Source) -> bool:
    sample = source.sample[:4096] if source.known_encoding else source.head[:4096].decode("latin-1")
    return len(re.findall("[\x00-\x08\x0e-\x19\uf000-\uf8ff]", sample)) > max(0.02 * len(sample), 1)


def is_markup_named_workbook(source: Source) -> bool:
    return source.suffix in WORKBOOK_ENDINGS and not source.options.format and source.sample.lstrip().startswith("<")


def is_xml(source: Source) -> bool:
    return source.suffix == ".xml" or re.match(r"\s*<\?xml\b", source.sample) is not None


def is_table(source: Source) -> bool:
    """A text column is named by option, or in a first line of short names above a line with as many separators."""
    first, second, *_ = [*filter(str.strip, source.sample[:10_000].splitlines()), "", ""]
    separator = max(",;\t|", key=first.count)
    cells = first.split(separator)
    if source.options.text_column or len(cells) < 2 or any(len(cell) >= 40 for cell in cells):
        return bool(source.options.text_column)
    roles = {found.role for cell in cells if (found := role_of(cell))}
    return bool(roles & {"text", "title"}) and (len(roles) > 1 or second.count(separator) >= len(cells) - 1)


def wrapped_width(text: str) -> int | None:
    """The width at which a text was cut, inside words too, with its short lines padded on the left."""
    if not re.search("(?m)^  ", text):
        return None
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    width = max(map(len, lines), default=0)
    full = [line for line in lines if len(line) == width]
    is_padded = any(line.startswith("  ") for line in full)
    return width if is_padded and width >= _NARROWEST_WRAP and len(full) >= max(3, len(lines) / 2) else None
