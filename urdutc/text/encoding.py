"""Detecting and decoding the encodings that Urdu text is saved in."""

import codecs
import math
import re
from typing import Any

BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"
_SUPPORTED = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1256"]
_CHECKED_CHARACTERS = 4096
_CONTROL = re.compile("[\x00-\x08]")
_UNEXPECTED = re.compile("[^\t\n\r -~\xa0«»\u0600-\u06ff\u2000-\u206f\ufb50-\ufeff\U0001f000-\U0001faff]")
_UTF_8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def find_encoding(data: bytes) -> str | None:
    """Return UTF-8, UTF-16, UTF-32 or Windows-1256, or None if none of them gives plausible text."""
    from charset_normalizer import from_bytes

    # The library's default threshold would reject valid UTF-8 that is mostly numbers or markup.
    readings = from_bytes(data, cp_isolation=_SUPPORTED, threshold=math.inf, preemptive_behaviour=False)
    return next((reading.encoding for reading in readings if _is_plausible(reading)), None)


def _is_plausible(reading: Any) -> bool:
    """True if the decoded text is plausible.

    Any bytes can be decoded as Windows-1256, and most as UTF-16. So with those encodings, the text must look like Urdu
    or English.
    """
    text = str(reading)[:_CHECKED_CHARACTERS]
    if reading.bom:
        return True
    if reading.encoding == "utf_8":
        return len(_CONTROL.findall(text)) <= 0.2 * len(text)  # in UTF-16, every second byte is a control code
    if reading.encoding == "cp1256":
        beyond_ascii = len(reading.raw.translate(None, bytes(range(0x80))))
        if sum(map(len, _UTF_8_SEQUENCE.findall(reading.raw))) >= 0.6 * beyond_ascii:
            return False  # UTF-8 with a bad byte
    return len(_UNEXPECTED.findall(text)) <= 0.03 * len(text)


def error_handler(encoding: str) -> str:
    """Return the error handler for decoding.

    Invalid UTF-8 bytes are kept as surrogates, so that `damage` can report one row and not the whole file.
    """
    return "surrogateescape" if codecs.lookup(encoding).name.startswith("utf-8") else "replace"


def decode(data: bytes, encoding: str) -> str:
    return data.decode(encoding, error_handler(encoding)).lstrip(BOM)
