"""PDF. Most Urdu PDFs hold glyphs and not letters, so a page counts only if what comes out of it is words."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdf

from urdutc.documents import Item
from urdutc.errors import InputError, Message
from urdutc.files.formats.pdf_spans import text_by_spans, uses_spans
from urdutc.files.formats.plain import documents_in
from urdutc.files.options import MEGABYTE
from urdutc.files.source import Source
from urdutc.text.language import bundled_check

MOST_PAGES = 5000
MOST_PAGE_BYTES = 4 * MEGABYTE  # of drawing instructions, which take a hundred times that to parse
_CONTENT_PER_BYTE = 40
_LEAST_SOUND = 0.72  # of the words. Sound pages have about 0.9, and those with letters lost about 0.6
_MOST_STRANGE = 0.08  # of the characters
_STRANGE = re.compile("[^\\s -~\u0600-\u06ff\u200b-\u202f«»×÷°©®£€]")
_ORIGINAL = "Give the file that it was made from, such as the .inp, .docx or web page"
_CAUSES = {
    "inpage": Message(
        "set in InPage's ligature fonts, whose codes aren't letters.", "Give the .inp file, or its text export."
    ),
    "scan": Message(
        "a picture with no text, as a scan is.", f"{_ORIGINAL}. OCR reads Naskh, but few words of Nastaliq."
    ),
    "glyphs": Message("set in a font that doesn't say which letters its glyphs are.", f"{_ORIGINAL}."),
    "reversed": Message("Urdu that comes out backwards.", f"{_ORIGINAL}."),
    "scraps": Message("text that comes out with letters lost, or isn't Urdu.", f"{_ORIGINAL}."),
}
logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it would log each oddity of a file to the terminal


def read(source: Source) -> Iterator[Item]:
    data = source.read_whole()
    try:
        pages = list(_pages(source, data))
    except InputError:
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise source.error("the PDF is encrypted", "Save it without its password, or give its original") from error
    except Exception as error:  # pypdf fails in many ways on a damaged file
        raise source.error(f"the PDF is cut short or damaged ({error})", "Copy or export it again") from error
    bad = {number: cause for number, (_, cause) in enumerate(pages, 1) if cause}
    [(commonest, _)] = Counter(bad.values()).most_common(1) or [("scan", 0)]
    cause = _CAUSES[commonest]
    if 2 * len(bad) > len(pages) or not any(text.strip() for text, _ in pages):
        raise InputError(Message(f"{source.name}: the PDF is {cause.fact}", cause.advice))
    if bad:
        fact = f"{source.name}: passed over {len(bad)} page(s), from page {min(bad)}: {cause.fact}"
        source.options.warn(Message(fact, cause.advice))
    return documents_in(source, "\n".join(text for text, cause in pages if not cause))


def _pages(source: Source, data: bytes) -> Iterator[tuple[str, str | None]]:
    """The text of each page that isn't blank, and the cause if it is no use."""
    pages, room = pypdf.PdfReader(io.BytesIO(data)).pages, MOST_PAGE_BYTES + _CONTENT_PER_BYTE * len(data)
    if len(pages) > MOST_PAGES:
        raise source.error(f"the PDF has over {MOST_PAGES:,} pages", "Split it")
    for number, page in enumerate(pages, 1):
        contents = page.get_contents()
        size = len(contents.get_data()) if contents is not None else 0
        room -= size
        if size > MOST_PAGE_BYTES or room < 0:
            limit = f"{MOST_PAGE_BYTES // MEGABYTE} MB a page, or {_CONTENT_PER_BYTE} times the file's size"
            raise source.error(f"page {number} takes its drawing over the limit of {limit}", _ORIGINAL)
        if _is_in_inpage_fonts(page):
            yield "", "inpage"
            continue
        text = text_by_spans(page) if size and uses_spans(page) else page.extract_text()
        text = "\n".join(unicodedata.normalize("NFKC", line) for line in text.split("\n"))
        yield text, _fault(text) if text.strip() else "scan" if _resources(page, "/XObject") else None


def _resources(page: Any, kind: str) -> list[Any]:
    table = page["/Resources"].get(kind) if "/Resources" in page else None
    return [entry.get_object() for entry in table.get_object().values()] if table else []


def _is_in_inpage_fonts(page: Any) -> bool:
    return any(re.search(r"NOORI(N\d|C)", str(font.get("/BaseFont"))) for font in _resources(page, "/Font"))


def _fault(text: str) -> str | None:
    if len(_STRANGE.findall(text)) > _MOST_STRANGE * len("".join(text.split())):
        return "glyphs"
    found = bundled_check().evidence(text)
    if found.sound >= _LEAST_SOUND * found.words - 0.6 * found.words**0.5 or found.words < found.other_words / 4:
        return None
    return "reversed" if found.sound_backwards > found.sound else "scraps"
