"""The table of input formats: each format's file endings, how it is recognized, and the module that reads it."""

import importlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from types import ModuleType
from typing import Any

from urdutc.files.formats import signs
from urdutc.files.source import Source

Test = Callable[[Source], bool]


def _never(source: Source) -> bool:
    return False


def _opens_with(pattern: str) -> Test:
    return lambda source: re.match(pattern, source.sample.lstrip()) is not None


@dataclass(frozen=True)
class Format:
    """An input format. Its `module` is imported on first use, and has `read(source)`, which yields the documents."""

    module: str
    endings: tuple[str, ...] = ()
    by_bytes: Test = _never  # tried first, for a format that isn't text
    by_text: Test = _never  # tried in the table's order, if the file's ending doesn't decide the format
    by_path: str | None = None  # matches paths that only this corpus has. The module's `wanted` picks the files
    ending_is_sure: bool = True
    parser: str | None = None  # the module of `parsers` that this format runs in a worker process
    is_latin_1: bool = False  # an old corpus, with control characters in its texts

    def load(self) -> ModuleType:
        return importlib.import_module(f"{__name__}.{self.module}")


FORMATS = {
    # Text files are often given a workbook's ending, so the bytes decide the format.
    "xlsx": Format(
        "spreadsheet", signs.WORKBOOK_ENDINGS, by_bytes=signs.is_workbook, ending_is_sure=False, parser="workbook"
    ),
    "docx": Format("docx", (".docx",), by_bytes=signs.is_word_document, ending_is_sure=False),
    "inpage": Format("inpage", signs.INPAGE_ENDINGS, by_bytes=signs.is_inpage, ending_is_sure=False),
    "pdf": Format("pdf", (".pdf",), by_bytes=signs.is_pdf, parser="pdf"),
    "rtf": Format("rtf", (".rtf",), by_bytes=signs.is_rtf, ending_is_sure=False),
    "parquet": Format("parquet", (".parquet",), by_bytes=signs.is_parquet, parser="parquet"),
    "email": Format("mail", (".eml", ".mbox"), by_text=signs.is_mail, parser="mail"),
    "emille": Format(
        "emille", by_text=_opens_with(r"(<\?xml[^>]*>\s*)?<cesDoc\b"), by_path=r"(?i)(^|/)[a-z]{3}-w-[a-z]+-[^/]*\.txt$"
    ),
    "reuters": Format(
        "reuters",
        by_text=_opens_with(r"(<!DOCTYPE lewis[^>]*>\s*)?<REUTERS\b"),
        by_path=r"(^|/)reut2-\d+\.sgm$",
        is_latin_1=True,
    ),
    "newsgroups": Format(
        "newsgroups", by_path=r"(^|/)(alt|comp|misc|rec|sci|soc|talk)\.[a-z.-]+/\d+$", is_latin_1=True
    ),
    "webkb": Format("webkb", by_path=r"/http[:_]\^\^[^/]*$", is_latin_1=True),
    "html": Format(
        "web_page",
        (".html", ".htm", ".shtml", ".xhtml"),
        by_text=_opens_with(r"(?i)(<\?xml[^>]*>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html)\b"),
        parser="web_page",
    ),
    "feed": Format("feeds", (".rss", ".atom"), by_text=signs.is_feed),
    "newsml": Format("newsml", by_text=signs.is_newsml),
    # Several of the formats above are XML too.
    "xml": Format("xml_records", (".xml",), by_text=signs.is_xml, ending_is_sure=False),
    "jsonl": Format(
        "json_records",
        (".jsonl", ".ndjson", ".json"),
        by_text=_opens_with(r'\{\s*"|\[\s*(\{|"(\\.|[^"\\\n])*"\s*(,\s*"|\]\s*$))'),
    ),
    "fasttext": Format("fasttext", (".ft", ".fasttext"), by_text=_opens_with(r"(.*\n){0,200}?__label__")),
    "csv": Format("delimited", (".csv", ".tsv", ".tab", ".psv"), by_text=signs.is_table),
    "wrapped": Format("wrapped", by_text=lambda source: signs.wrapped_width(source.sample) is not None),
    "text": Format("plain", by_text=lambda source: True),
}

# Kinds of file that are recognized but can't be read: the test, the message and the advice.
_REFUSED: list[tuple[Test, str, str]] = [
    (signs.is_foreign_archive, "it is a RAR, 7z or Zstandard archive", "Unpack it first, or pack it as a zip"),
    (
        signs.is_picture,
        "it is a picture",
        "urdutc can't read the text in a picture. Type the story, or use an OCR program",
    ),
    (
        signs.is_binary,
        "it is a binary file",
        "Give text, a table, a document or an archive. If it is text, give {encoding}",
    ),
    (
        signs.is_markup_named_workbook,
        "it is a web page or XML under a workbook's name",
        "Open it in Excel, and save as .xlsx",
    ),
]


def prepare_for(path: str) -> None:
    """Start a parser's worker now, if the file or a folder's first files will need one.

    This saves a fifth of the time of a short run.
    """
    names = [path]
    with suppress(OSError), os.scandir(path) as entries:
        names = [entry.name for entry in islice(entries, 5)]
    endings = {os.path.splitext(name)[1].lower() for name in names}
    if parser := next((each.parser for each in FORMATS.values() if each.parser and endings & set(each.endings)), None):
        from urdutc.files.isolation import start_early

        start_early(parser)


def binary_format(source: Source) -> str | None:
    """Return the binary format that the bytes show, or None.

    Call this before opening a zip as an archive, because docx and xlsx files are zips too.
    """
    return next((name for name, entry in FORMATS.items() if entry.by_bytes(source)), None)


def detect_format(source: Source) -> str:
    """Return the source's format. Raise if it is a kind of file that can't be read.

    The first bytes decide first, then the `format` option, then the file's ending, and then its text.
    """
    if name := binary_format(source):
        return name
    asked = source.options.format
    if not (asked and FORMATS[asked].is_latin_1):
        for applies, fact, remedy in _REFUSED:
            if applies(source):
                raise source.error(fact, remedy)
    if asked:
        return asked
    named = next((name for name, entry in FORMATS.items() if source.suffix in entry.endings), None)
    if named and FORMATS[named].ending_is_sure:
        return named
    if (source.options.lines or source.options.split) and not named:
        return "text"
    return next(name for name, entry in FORMATS.items() if entry.by_text(source))


def read_source(source: Source) -> Iterator[Any]:
    """Yield an `Item` for each document. With the option `in_blocks`, one `TextBlock` may replace many items."""
    yield from FORMATS[detect_format(source)].load().read(source)
    for reason, count in source.left_out.items():
        source.options.warn(f"{source.name}: left out {count:,} row(s) that {reason}.")
