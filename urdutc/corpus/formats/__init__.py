"""One reader per format. A reader takes a `Source` and yields one item per document."""

import importlib
import re
from collections.abc import Callable, Iterator

from urdutc.corpus.columns import role_of
from urdutc.corpus.document import Item
from urdutc.corpus.source import Source

Reader = Callable[[Source], Iterator[Item]]

# name: (the module whose `read` reads it, its file endings)
FORMATS = {
    "text": ("plain", ()),
    "csv": ("delimited", (".csv", ".tsv", ".tab", ".psv")),
    "jsonl": ("json_records", (".jsonl", ".ndjson", ".json")),
    "xlsx": ("spreadsheet", (".xlsx", ".xlsm", ".xls", ".ods")),
    "docx": ("docx", (".docx",)),
    "xml": ("xml_records", (".xml",)),
    "html": ("web_page", (".html", ".htm", ".shtml", ".xhtml")),
    "fasttext": ("fasttext", (".ft", ".fasttext")),
    "emille": ("emille", ()),
    "reuters": ("reuters", ()),
    "newsgroups": ("newsgroups", ()),
    "webkb": ("webkb", ()),
}
_BY_SUFFIX = {suffix: name for name, (_, suffixes) in FORMATS.items() for suffix in suffixes}

_BY_CONTENT = {
    "emille": r"(<\?xml[^>]*>\s*)?<cesDoc\b",
    "reuters": r"(<!DOCTYPE lewis[^>]*>\s*)?<REUTERS\b",
    "html": r"(?i)(<\?xml[^>]*>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html)\b",
    "xml": r"<\?xml\b",
    "jsonl": r'\{\s*"|\[\s*(\{|"(\\.|[^"\\\n])*"\s*(,\s*"|\]\s*$))',
    "fasttext": r"(.*\n){0,200}?__label__",
}
_LATIN_1 = ("newsgroups", "reuters", "webkb")  # old corpora, with control characters in their texts
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def reader(name: str) -> Reader:
    return importlib.import_module(f"{__name__}.{FORMATS[name][0]}").read


def office_format(source: Source) -> str | None:
    """docx and xlsx are zips, and must be told from a zip of documents."""
    if not source.head.startswith(b"PK\x03\x04"):
        return None
    if (name := _BY_SUFFIX.get(source.suffix)) in ("docx", "xlsx"):
        return name
    if b"[Content_Types].xml" in source.head and source.suffix != ".zip":
        return "docx" if b"word/" in source.head else "xlsx" if b"xl/" in source.head else None
    return None


def detect_format(source: Source) -> str:
    """By option, then by file ending, then by content. Raises for what isn't text at all."""
    if name := office_format(source):
        return name
    if source.suffix == ".xls" and source.head.startswith(_COMPOUND_FILE):
        return "xlsx"
    if source.options.format not in _LATIN_1:
        _refuse_binary(source)
    if source.options.format:
        return source.options.format
    name = _BY_SUFFIX.get(source.suffix)
    if name and name not in ("xlsx", "docx", "xml"):
        return name
    if name == "xlsx" and source.sample.lstrip().startswith("<"):
        raise source.error("it is a web page or XML under a workbook's name. Open it in Excel, and save it as .xlsx")
    if source.options.lines and name is None:
        return "text"
    sample = source.sample.lstrip()
    for found, pattern in _BY_CONTENT.items():
        if re.match(pattern, sample):
            return found
    if name == "xml":
        return name
    return "csv" if _has_header(sample) or source.options.text_column else "text"


def _has_header(sample: str) -> bool:
    """A first line of short names, one of them for a text, above a line with as many separators."""
    first, second, *_ = [*filter(str.strip, sample[:10_000].splitlines()), "", ""]
    separator = max(",;\t|", key=first.count)
    cells = first.split(separator)
    roles = {found[0] for cell in cells if (found := role_of(cell))}
    named = len(cells) > 1 and bool(roles & {"text", "title"}) and all(len(cell) < 40 for cell in cells)
    return named and (len(roles) > 1 or second.count(separator) >= len(cells) - 1)


def _refuse_binary(source: Source) -> None:
    head = source.head
    if head.startswith(b"%PDF"):
        raise source.error("it is a PDF, whose Urdu can't be extracted reliably. Export the text, or run OCR")
    if source.suffix == ".inp" or (head.startswith(_COMPOUND_FILE) and "InPage".encode("utf-16-le") in head):
        raise source.error("it is an InPage file. Export it from InPage as Unicode text")
    if head.startswith(_COMPOUND_FILE):
        raise source.error("it is a binary Word or Office file, or has a password. Save it as .docx, .xlsx or text")
    if head.startswith(b"{\\rtf"):
        raise source.error("it is an RTF file. Save it as .docx or as UTF-8 text")
    sample = source.sample[:4096]
    if len(re.findall("[\x00-\x08\x0e-\x19\uf000-\uf8ff]", sample)) > max(0.02 * len(sample), 1):
        raise source.error("it is a binary file, not text. Give text, a table, a document or an archive of them")
