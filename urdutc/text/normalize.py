"""Character-level normalization. The steps that need a word list are in `spelling`."""

import re
import unicodedata
from functools import partial

ARABIC_HEH = "\N{ARABIC LETTER HEH}"
HEH = "\N{ARABIC LETTER HEH GOAL}"
ASPIRATE = "\N{ARABIC LETTER HEH DOACHASHMEE}"
YEH = "\N{ARABIC LETTER FARSI YEH}"
_HAMZA = "\N{ARABIC HAMZA ABOVE}"
_MADDA = "\N{ARABIC MADDAH ABOVE}"

# Honorific signs, short vowels, superscript alef and Quranic marks, as the inside of a regex class.
MARKS = r"\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed\u08d3-\u08ff"

# Replaced before NFKC, which would expand or split them wrongly.
_BEFORE_NFKC = {
    **dict.fromkeys(map(chr, [*range(0x202A, 0x202F), *range(0x2060, 0x206A)]), ""),  # bidi controls
    **dict.fromkeys(map(chr, [*range(0xFD40, 0xFD50), *range(0xFDFA, 0xFE00)]), " "),  # honorific ligatures
    # The presentation forms of vowel marks decompose with a space or tatweel in front.
    **{
        chr(code): unicodedata.normalize("NFKC", chr(code)).lstrip(" \N{ARABIC TATWEEL}")
        for code in [*range(0xFC5E, 0xFC64), *range(0xFCF2, 0xFCF5), *range(0xFE70, 0xFE80)]
    },
    "\N{RIAL SIGN}": " ریال ",
    "\N{ZERO WIDTH NO-BREAK SPACE}": "",
    "\N{LEFT-TO-RIGHT MARK}": "",
    "\N{RIGHT-TO-LEFT MARK}": "",
    "\N{ARABIC LETTER MARK}": "",
    "\N{ZERO WIDTH JOINER}": "",
    "\N{SOFT HYPHEN}": "",
    "\N{ARABIC TATWEEL}": "",
    "\N{ZERO WIDTH NON-JOINER}": " ",
    "\N{ZERO WIDTH SPACE}": " ",
    "\N{ARABIC LETTER HIGH HAMZA}": _HAMZA,
    "\N{ARABIC LETTER HIGH HAMZA YEH}": "ئ",
    "\N{ARABIC LETTER HIGH HAMZA WAW}": "ؤ",
    "\N{ARABIC LETTER HIGH HAMZA ALEF}": "ا",
}

_LETTERS = {
    "\N{ARABIC LETTER YEH}": YEH,
    "\N{ARABIC LETTER ALEF MAKSURA}": YEH,
    "\N{ARABIC LETTER KAF}": "\N{ARABIC LETTER KEHEH}",
    "\N{ARABIC LETTER SWASH KAF}": "\N{ARABIC LETTER KEHEH}",
    "\N{ARABIC LETTER TEH MARBUTA}": "\N{ARABIC LETTER TEH MARBUTA GOAL}",
    "\N{ARABIC LETTER AE}": HEH,
    "\N{ARABIC LETTER HEH WITH YEH ABOVE}": HEH,
    "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}": HEH,
    "\N{ARABIC LETTER ALEF WITH HAMZA ABOVE}": "ا",
    "\N{ARABIC LETTER ALEF WITH HAMZA BELOW}": "ا",
    "\N{ARABIC LETTER ALEF WASLA}": "ا",
    "\N{ARABIC LETTER YEH BARREE WITH HAMZA ABOVE}": "ئے",
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
    "\N{ARABIC THOUSANDS SEPARATOR}": ",",
    **{chr(zero + digit): str(digit) for zero in (0x0660, 0x06F0) for digit in range(10)},
}

# Unicode normalization doesn't compose hamza with the Urdu yeh. It also composes nothing if certain other marks come
# between the letter and the sign.
_COMPOSED = {YEH + _HAMZA: "ئ", "و" + _HAMZA: "ؤ", "ے" + _HAMZA: "ئے", "ا" + _MADDA: "آ"}

_BEFORE_NFKC_PATTERN = re.compile(f"[{''.join(_BEFORE_NFKC)}]")
_LETTER_PATTERN = re.compile(f"[{''.join(_LETTERS)}]")
_SEPARATE_SIGN = re.compile(f"([{YEH}وےا])([{MARKS}]{{0,4}}?)([{_HAMZA}{_MADDA}])")
_MARK = re.compile(f"[{MARKS}]")
# NFKC sorts a run of combining marks in quadratic time, and no real letter carries more than a few.
_MARK_PILE = re.compile(rf"([{MARKS}\u0300-\u036f][{MARKS}\u0300-\u036f]{{7}})[{MARKS}\u0300-\u036f]+")
_nfkc = partial(unicodedata.normalize, "NFKC")
_ALLAH = "\N{ARABIC LIGATURE ALLAH ISOLATED FORM}"


def _compose(match: re.Match[str]) -> str:
    letter, between, sign = match.groups()
    composed = _COMPOSED.get(letter + sign)
    return composed + between if composed else match[0]


def normalize(text: str) -> str:
    """Give each Urdu letter and digit one encoding, and remove invisible characters. Vowel marks are kept."""
    text = text.replace("ا" + _ALLAH, _ALLAH)  # many fonts draw the ligature without its alef
    text = _BEFORE_NFKC_PATTERN.sub(lambda match: _BEFORE_NFKC[match[0]], text)
    # NFKC is applied line by line, because it is fast only if the whole string is already normalized.
    text = "\n".join(map(_nfkc, _MARK_PILE.sub(r"\1", text).split("\n")))
    text = _LETTER_PATTERN.sub(lambda match: _LETTERS[match[0]], text)
    if _HAMZA in text or _MADDA in text:
        text = _SEPARATE_SIGN.sub(_compose, text)
    return text


def strip_diacritics(text: str) -> str:
    return _MARK.sub("", text)


def settle_heh(text: str) -> str:
    """Replace every Arabic heh with the Urdu heh, if the text has the aspirate but no Urdu heh.

    Such a text was typed on a keyboard that has no Urdu heh, and its Arabic heh never stands for the aspirate.
    """
    if ARABIC_HEH in text and HEH not in text and ASPIRATE in text:
        return text.replace(ARABIC_HEH, HEH)
    return text
