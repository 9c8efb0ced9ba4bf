"""The text of each page of a PDF."""

import io
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdf
from pypdf.generic import ContentStream, NameObject, StreamObject

from urdutc.files.faults import ParserError
from urdutc.files.parsers.pdf_spans import entry, resources, text_by_spans

_URDU_LETTER = re.compile("[\u0621-\u064a\u0671-\u06d3]")
_LEAST_SHARE_FOUND = 0.85  # the spans should give this share of the Urdu letters that pypdf finds on the page


def parse(data: bytes) -> Iterator[dict[str, Any]]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        for page in reader.pages:
            fonts = [str(entry(font, "/BaseFont")) for font in resources(page, "/Font").values()]
            objects = list(resources(page, "/XObject").values())
            yield {"fonts": fonts, "has_pictures": bool(objects), **_texts(reader, page, objects)}
    except pypdf.errors.FileNotDecryptedError:
        raise ParserError("the PDF is encrypted, and needs a password") from None


def _texts(reader: Any, page: Any, objects: list[Any]) -> dict[str, Any]:
    """Return the page's `text`, and `fuller`: pypdf's own text if the spans gave clearly less, or else None.

    pypdf's reading takes as long as ours, so it is skipped for a page that is plain and has no forms.
    """
    contents = page.get_contents()
    if contents is None:
        return {"text": "", "fuller": None}
    forms = [form for form in objects if isinstance(form, StreamObject) and entry(form, "/Subtype") == "/Form"]
    if not any(b"/ActualText" in stream.get_data() for stream in (contents, *forms)):
        return {"text": _composed(page.extract_text()), "fuller": None}
    page[NameObject("/Contents")] = drawing = ContentStream(contents, reader, "bytes")  # parsed once, for both readings
    ours, is_plain = text_by_spans(reader, page, drawing)
    ours = _composed(ours)
    theirs = "" if is_plain and not forms else _composed(page.extract_text())
    lacks_text = len(_URDU_LETTER.findall(ours)) < _LEAST_SHARE_FOUND * len(_URDU_LETTER.findall(theirs))
    return {"text": ours, "fuller": theirs if lacks_text else None}


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
