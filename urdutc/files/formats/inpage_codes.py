"""The character codes of InPage 1 and 2, and of InPage's text export.

An Urdu character is the byte 04 and one more byte. A Latin character is one byte.
"""

import re
import unicodedata

from urdutc.text.normalize import MARKS, YEH


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


def _listed(pairs: str) -> dict[int, str]:
    return {int(code, 16): chr(int(point, 16)) for code, point in (pair.split("=") for pair in pairs.split())}


_URDU = {
    0x20: " ",
    **_from(0x81, "ابپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنںوءیےہھ"),
    **_from(0xD0, "۰۱۲۳۴۵۶۷۸۹"),
    **_listed("B6=0624 B8=064A B9=06C3 C8=0622 C9=0623 CA=0625 CB=FDF2"),  # more letters
    **_listed("08=0655 A8=064D AA=0650 AB=064E AC=064F AD=0651 B0=0656 B1=0652 B3=0653 B5=064C"),  # marks
    **_listed("BD=0670 BE=0657 BF=0654 C7=064B"),
    **_listed("AE=0611 CF=0614 E6=0613 E7=0612 F2=060E F6=FDFA F7=0601 F8=0610"),  # honorifics and signs
    **_listed("EA=061B ED=060C EE=061F F3=06D4 E8=066D DE=066A A9=0640"),  # punctuation
    **_listed("E2=0028 E1=0029 FB=005B FA=005D DC=FD3F DB=FD3E FE=2019 FD=2018"),  # brackets and quotes
    **_listed(
        "DA=0021 DF=002F E0=2026 E3=002A E4=002B E9=003A EB=00D7 EC=003D EF=00F7 F1=002F F5=002D F9=002C FC=002E"
    ),
    0xB4: "",
}
_LATIN = {code: bytes([code]).decode("cp1252", "replace") for code in range(0x20, 0x100)} | {
    9: "\t",
    10: "\n",
    13: "\n",
}
_CHARACTER = re.compile(rb"(?s)[\x04\x05\x07].|.")
UNKNOWN = "\N{REPLACEMENT CHARACTER}"
_BEFORE_A_LETTER = rf"(?=[{MARKS}]{{0,4}}[\u0621-\u063a\u0641-\u064a\u0679-\u06d3])"
_NUMBER = re.compile("[۰-۹]+(?:[.,:/][۰-۹]+)*")
_TEXT_OF = {bytes([4, code]): text for code, text in _URDU.items()} | {
    bytes([code]): _LATIN.get(code, "") for code in range(256)
}


def decode_old(data: bytes) -> str:
    """Decode InPage's bytes. An unknown code, such as that of a Sindhi letter, becomes U+FFFD."""
    text = "".join([_TEXT_OF.get(code, UNKNOWN) for code in _CHARACTER.findall(data.replace(b"\r\n", b"\r"))])
    text = re.sub(f"ء{_BEFORE_A_LETTER}", "ئ", text)  # InPage has one code for both forms of hamza
    # Inside a word, InPage draws bari ye as a medial yeh, and typists rely on that.
    text = re.sub(f"ے{_BEFORE_A_LETTER}", YEH, text)
    text = _NUMBER.sub(lambda number: number[0][::-1], text)  # numbers are stored backwards
    text = re.sub(f"([{MARKS}]{{8}})[{MARKS}]+", r"\1", text)  # NFC takes quadratic time on a long run of marks
    return unicodedata.normalize("NFC", text.replace(YEH + "\N{ARABIC HAMZA ABOVE}", "ئ"))
