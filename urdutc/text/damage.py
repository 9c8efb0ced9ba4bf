"""Detecting text that a wrong encoding has damaged, and making text safe to print."""

import codecs
import re

from urdutc.errors import Message

_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e]|\r(?!\n)")
_SAMPLE_CHARACTERS = 1000

_REEXPORT = "Export it again from its source as UTF-8."
# For each kind of damage: its pattern, the share of the text that the pattern must match, and the message.
_DAMAGE = [
    (re.compile(r"\?\?+(?: +\?+)+"), 0.4, "it has no Urdu left: the letters were saved as '?'."),
    (
        re.compile("[ØÙÚÛ][\x80-\xbf\u0152-\u02dc\u2013-\u2122\ufffd]"),
        0.3,
        "the Urdu is garbled: UTF-8 was read as Windows-1252 and saved again.",
    ),
    (
        re.compile("[طظعغ][\xa1-\xbf\u0152-\u02dc\u2013-\u2122]"),
        0.25,
        "the Urdu is garbled: UTF-8 was read as Windows-1256 and saved again.",
    ),
    (
        re.compile("[\x81-\x9f\xc0-\xff\u0152-\u02dc]{3,}"),
        0.5,
        "the Urdu is garbled: Windows-1256 was read as Windows-1252 and saved again.",
    ),
    (re.compile("\ufffd+"), 0.3, "the letters were lost: a wrong encoding replaced them with U+FFFD."),
]
_LOST_LETTER = re.compile(r"[\u0621-\u06d3]\?(?=[\u0621-\u06d3 ])|\?[\u0621-\u06d3]")
_ANY_YEH = re.compile("[\N{ARABIC LETTER FARSI YEH}\N{ARABIC LETTER YEH}\N{ARABIC LETTER ALEF MAKSURA}]")
_HARMLESS = bytes(range(0xA1))  # ASCII, and up to the no-break space


def printable(text: str) -> str:
    """Replace each lone surrogate with '?', because UTF-8 can't encode it. Invalid bytes and JSON can leave them."""
    return text.encode(errors="replace").decode()


def damage(text: str) -> Message | None:
    """Return what damaged this text and how to fix it, or None if the text is undamaged."""
    # This runs for every document. Encoding a valid text finds surrogates much faster than a regex does.
    try:
        codecs.utf_16_le_encode(text)
    except UnicodeEncodeError:
        if bad := _UNDECODED.search(text):
            return Message(
                f"a byte near character {bad.start() + 1} is not valid UTF-8.",
                "Save the file as UTF-8, or name its encoding with {encoding}.",
            )
    sample = text[:_SAMPLE_CHARACTERS]
    if "?" in sample and len(_LOST_LETTER.findall(sample)) > 2 and not _ANY_YEH.search(sample):
        return Message("every yeh was saved as '?'. This happens in Windows-1256, which has no Urdu yeh.", _REEXPORT)
    # A quick check. Damaged text has "??", U+FFFD or unusual Latin-1 characters, and most texts have none of them.
    if not ("??" in sample or "\ufffd" in sample or sample.encode("latin-1", "ignore").translate(None, _HARMLESS)):
        return None
    for trace, share, message in _DAMAGE:
        if sum(map(len, trace.findall(sample))) >= max(share * len(sample), 6):
            return Message(message, _REEXPORT)
    return None


def for_terminal(text: str) -> str:
    """Replace control characters and direction overrides with escape codes. Tabs and line ends stay."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
