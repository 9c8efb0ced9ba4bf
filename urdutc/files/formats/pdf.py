"""PDF. Most Urdu PDFs store glyphs and not letters, so a page is used only if its extracted text is real words."""

import re
from collections import Counter
from collections.abc import Iterator

from urdutc.documents import Item
from urdutc.errors import InputError, Message
from urdutc.files.formats.plain import documents_in
from urdutc.files.isolation import isolated
from urdutc.files.source import Source
from urdutc.text.language import bundled_check

_INPAGE_FONT = re.compile(r"NOORI(N\d|C)")
_LEAST_KNOWN = 0.72  # share of words that must be known. Good pages have about 0.9, and pages with lost letters 0.6
_MOST_STRANGE = 0.08  # share of the characters that may be unexpected
_STRANGE = re.compile("[^\\s -~\u0600-\u06ff\u200b-\u202f«»×÷°©®£€]")
_ORIGINAL = "Give the file that it was made from, such as the .inp, .docx or web page"
_CAUSES = {
    "inpage": Message(
        "written in InPage's ligature fonts, which store shapes and not letters.",
        "Give the .inp file, or its text export.",
    ),
    "scan": Message(
        "a picture with no text, such as a scan.",
        f"{_ORIGINAL}. OCR programs can read Naskh, but they read Nastaliq badly.",
    ),
    "glyphs": Message("written in a font that doesn't say which letter each glyph stands for.", f"{_ORIGINAL}."),
    "reversed": Message("Urdu whose letters come out backwards.", f"{_ORIGINAL}."),
    "scraps": Message("text that comes out with letters lost, or isn't Urdu.", f"{_ORIGINAL}."),
}


def read(source: Source) -> Iterator[Item]:
    pages = list(_pages(source, source.read_whole()))
    bad = {number: cause for number, (_, cause) in enumerate(pages, 1) if cause}
    [(most_common, _)] = Counter(bad.values()).most_common(1) or [("scan", 0)]
    cause = _CAUSES[most_common]
    if 2 * len(bad) > len(pages) or not any(text.strip() for text, _ in pages):
        raise InputError(Message(f"{source.name}: the PDF is {cause.fact}", cause.advice))
    if bad:
        fact = f"{source.name}: skipped {len(bad)} page(s), starting at page {min(bad)}. The content is {cause.fact}"
        source.options.warn(Message(fact, cause.advice))
    return documents_in(source, "\n".join(text for text, cause in pages if not cause))


def _pages(source: Source, data: bytes) -> Iterator[tuple[str, str | None]]:
    """Yield each page's text, and why it can't be used (a key of `_CAUSES`) or None."""
    for number, page in enumerate(isolated("pdf", len(data), data), 1):
        text = page["text"]
        if page["fuller"] and _fault(page["fuller"]):
            fact = f"{source.name}, page {number}: some of its text couldn't be read."
            source.options.warn(Message(fact, f"{_ORIGINAL}."))
        elif page["fuller"]:
            text = page["fuller"]
        if any(map(_INPAGE_FONT.search, page["fonts"])):
            yield "", "inpage"
        elif text.strip():
            yield text, _fault(text)
        else:
            yield "", "scan" if page["has_pictures"] else None


def _fault(text: str) -> str | None:
    if len(_STRANGE.findall(text)) > _MOST_STRANGE * len("".join(text.split())):
        return "glyphs"
    found = bundled_check().signs(text)
    if found.sound >= _LEAST_KNOWN * found.words - 0.6 * found.words**0.5 or found.words < found.other_words / 4:
        return None
    return "reversed" if found.sound_backwards > found.sound else "scraps"
