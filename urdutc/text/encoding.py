"""The three encodings that Urdu is saved in, and the signs that a wrong one has already ruined it."""

import codecs
import re

SAMPLE_BYTES = 1 << 16
BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"

_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_UNDECODED = re.compile("[\udc80-\udcff]")
_ARABIC_SCRIPT = re.compile("[\u0600-\u06ff\ufb50-\ufefc]")
_SAMPLE_CHARACTERS = 1000

# Each kind of damage: its trace, the share of the text that the trace must cover, and the message.
_REEXPORT = "Export it again from its source as UTF-8"
_DAMAGE = [
    (re.compile(r"\?\?+(?: +\?+)+"), 0.4, f"it has no Urdu left: the letters were saved as '?'. {_REEXPORT}"),
    (
        re.compile("[ØÙÚÛ][\x80-\xbf\u0152-\u02dc\u2013-\u2122\ufffd]"),
        0.3,
        f"the Urdu is garbled: UTF-8 was read as Windows-1252 and saved again. {_REEXPORT}",
    ),
    (
        re.compile("[طظعغ][\xa1-\xbf\u0152-\u02dc\u2013-\u2122]"),
        0.25,
        f"the Urdu is garbled: UTF-8 was read as Windows-1256 and saved again. {_REEXPORT}",
    ),
    (
        re.compile("[\x81-\x9f\xc0-\xff\u0152-\u02dc]{3,}"),
        0.5,
        f"the Urdu is garbled: Windows-1256 was read as Windows-1252 and saved again. {_REEXPORT}",
    ),
    (re.compile("\ufffd+"), 0.3, f"the letters were lost to a wrong encoding (U+FFFD). {_REEXPORT}"),
]
_LOST_LETTER = re.compile(r"[\u0621-\u06d3]\?(?=[\u0621-\u06d3 ])|\?[\u0621-\u06d3]")
_ANY_YEH = re.compile("[\N{ARABIC LETTER FARSI YEH}\N{ARABIC LETTER YEH}\N{ARABIC LETTER ALEF MAKSURA}]")
_HARMLESS = bytes(range(0xA1))  # ASCII, and up to the no-break space


def detect_encoding(head: bytes) -> str:
    """Tell UTF-8, UTF-16 and Windows-1256 apart, by what Urdu looks like in each.

    A general detector rules out UTF-8 at the first bad byte, which would garble a whole file for one row.
    """
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    # In UTF-16, the high byte is 06 for the Arabic script and 00 for ASCII.
    for high, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if high.count(0) + high.count(6) > 0.7 * len(high) and head.count(0) < 0.7 * len(head):
            return encoding
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head)
    undecoded = len(_UNDECODED.findall(text))
    return "cp1256" if undecoded > len(_ARABIC_SCRIPT.findall(text)) else "utf-8"


def error_handler(encoding: str) -> str:
    """Bad UTF-8 bytes are kept as surrogates, so that `damage` can blame one row and not the whole file."""
    return "surrogateescape" if codecs.lookup(encoding).name.startswith("utf-8") else "replace"


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or detect_encoding(data)
    return data.decode(encoding, error_handler(encoding))


def printable(text: str) -> str:
    """With '?' for each lone surrogate, left by a bad byte or by JSON, which UTF-8 can't carry."""
    return text.encode(errors="replace").decode()


def damage(text: str) -> str | None:
    """What ruined this text and what to do about it, or None if it is sound."""
    # Every document passes through here, and codecs scan a sound one much faster than a regex does.
    try:
        codecs.utf_16_le_encode(text)
    except UnicodeEncodeError:
        if bad := _UNDECODED.search(text):
            return (
                f"a byte near character {bad.start() + 1} is not valid UTF-8. "
                "Save the file as UTF-8, or name its encoding with --encoding"
            )
    sample = text[:_SAMPLE_CHARACTERS]
    if "?" in sample and len(_LOST_LETTER.findall(sample)) > 2 and not _ANY_YEH.search(sample):
        return f"every yeh was saved as '?', as happens in Windows-1256, which lacks the Urdu one. {_REEXPORT}"
    if not ("??" in sample or "\ufffd" in sample or sample.encode("latin-1", "ignore").translate(None, _HARMLESS)):
        return None
    for trace, share, message in _DAMAGE:
        if sum(map(len, trace.findall(sample))) >= max(share * len(sample), 6):
            return message
    return None
