"""The tests that recognize each format. They are quick, because they look only at a file's name and first bytes."""

import re

from urdutc.files.column_names import role_of
from urdutc.files.source import Source

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
INPAGE_ENDINGS = (".inp", ".b01")
_MIME_HEADER = re.compile(rb"(?im)^(mime-version|content-transfer-encoding):")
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
    """True for InPage's text export, which has many 04 bytes, and for any compound file.

    Only its list of streams shows whether a compound file is InPage's, so the reader checks that. Workbooks are
    recognized before this test.
    """
    opening = source.head[:4096]
    pairs = len(re.findall(rb"\x04[\x81-\xa7]", opening))
    return is_compound_file(source) or (pairs > len(opening) / 10 and b"\0" not in opening)


def is_parquet(source: Source) -> bool:
    return source.head.startswith(b"PAR1") and (source.suffix == ".parquet" or b"\0" in source.head)


def is_mail(source: Source) -> bool:
    """True if the file starts with header lines and a blank line, and one of the headers is specific to e-mail."""
    header = re.match(rb"(From .*\n)?([A-Za-z][\w-]*:.*\n([ \t].*\n)*)+\r?\n", source.head)
    return bool(header and (header[1] or _MIME_HEADER.search(header[0])))


def is_feed(source: Source) -> bool:
    root = re.search(r"<([A-Za-z][\w:.-]*)([^<>]*)", re.sub(r"(?s)<!--.*?(-->|\Z)", "", source.sample))
    if not root or not source.sample.lstrip().startswith("<"):
        return False
    return root[1] == "rss" or (root[1] == "feed" and "/2005/Atom" in root[2]) or 'purl.org/rss/1.0/"' in root[2]


def is_newsml(source: Source) -> bool:
    return source.sample.lstrip().startswith("<") and "iptc.org/std/nar/2006-10-01" in source.sample[:5000]


def is_foreign_archive(source: Source) -> bool:
    return source.head.startswith((b"Rar!\x1a\x07", b"7z\xbc\xaf\x27\x1c", b"\x28\xb5\x2f\xfd"))


def is_picture(source: Source) -> bool:
    """True for JPEG, PNG, GIF, TIFF, WebP and HEIC."""
    signature = rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(heic|heix|mif1|avif)"
    return re.match(signature, source.head) is not None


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
    """True if a table option is set, or if the first line looks like a header.

    Such a line has short names, including one for a text or a title. It must also name a second role, or the next line
    must have at least as many separators.
    """
    first, second, *_ = [*filter(str.strip, source.sample[:10_000].splitlines()), "", ""]
    separator = max(",;\t|", key=first.count)
    cells = first.split(separator)
    if source.options.text_column or source.options.delimiter or source.options.header_row:
        return True
    if len(cells) < 2 or any(len(cell) >= 40 for cell in cells):
        return False
    roles = {found.role for cell in cells if (found := role_of(cell))}
    return bool(roles & {"text", "title"}) and (len(roles) > 1 or second.count(separator) >= len(cells) - 1)


def wrapped_width(text: str) -> int | None:
    """Return the fixed width at which the text was wrapped, or None if it wasn't.

    In such a text, lines break even inside words, and short lines are padded with spaces on the left.
    """
    if not re.search("(?m)^  ", text):
        return None
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    width = max(map(len, lines), default=0)
    full = [line for line in lines if len(line) == width]
    is_padded = any(line.startswith("  ") for line in full)
    return width if is_padded and width >= _NARROWEST_WRAP and len(full) >= max(3, len(lines) / 2) else None
