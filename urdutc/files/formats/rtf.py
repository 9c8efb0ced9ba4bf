"""Rich Text Format."""

from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from urdutc.documents import Item
from urdutc.files.formats.plain import documents_in
from urdutc.files.source import Source


def read(source: Source) -> Iterator[Item]:
    try:
        text = rtf_to_text(source.read_document().decode("utf-8", "replace"), errors="replace")
    except (ValueError, LookupError, OverflowError) as error:
        raise source.error(f"the RTF is damaged ({error})", "Save it again, as .docx or as UTF-8 text") from error
    # It writes a character beyond the first plane as two halves.
    return documents_in(source, text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
