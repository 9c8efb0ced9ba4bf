"""Rich Text Format, including text boxes and footnotes. Tracked changes are read as if they were accepted.

This follows Microsoft's specification, version 1.9.1. striprtf isn't used, for three reasons. It decodes a file before
it counts the bytes of a picture, it keeps deleted text, and its time is quadratic in the number of links.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from urdutc.documents import Item
from urdutc.files.formats.plain import documents_in
from urdutc.files.options import MAX_NESTING
from urdutc.files.source import Source

_TOKEN = re.compile(
    rb"(?P<unicode>(?:\\u-?\d{1,5} ?\?[ ]*){2,})"  # how Urdu is usually written; a run is one token, for speed
    rb"|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<bytes>(?:\\'[0-9a-fA-F]{2})+)|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.S,
)
_ONE_UNICODE = re.compile(rb"\\u(-?\d+) ?\?( *)")
_CHARACTERS = {
    **dict.fromkeys([b"par", b"line", b"row", b"nestrow", b"sect", b"page", b"column", b"\n", b"\r"], "\n"),
    **dict.fromkeys([b"cell", b"nestcell", b"emspace", b"enspace", b"qmspace", b"~"], " "),
    **{b"tab": "\t", b"emdash": "—", b"endash": "\N{EN DASH}", b"bullet": "•", b"_": "-"},
    **{b"lquote": "\u2018", b"rquote": "\u2019", b"ldblquote": "“", b"rdblquote": "”"},
    **{b"zwnj": "\N{ZERO WIDTH NON-JOINER}", b"zwj": "\N{ZERO WIDTH JOINER}", b"\\": "\\", b"{": "{", b"}": "}"},
}
# Groups that hold none of the story's text. Unknown groups that start with \* are skipped too.
_NOT_READ = set(
    b"colortbl stylesheet info pict objdata fldinst header headerl headerr headerf footer footerl footerr footerf "
    b"listtext pntext nonshppict shprslt nonesttables sp xe tc revtbl listtable listoverridetable annotation "
    b"ftnsep ftnsepc aftnsep aftnsepc".split()
)
_STARRED_WITH_TEXT = {b"shpinst", b"shptxt", b"ud", b"do", b"dptxbxtext", b"footnote"}
_CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256}
_CODE_PAGES |= {0: 1252, 179: 1256, 180: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}  # by \fcharset


@dataclass
class _Group:
    """The state of a group in braces. A new group starts with a copy of the state of the group around it."""

    out: list[str] | None  # where its text goes, if anywhere
    font: int | None = None
    fallback_length: int = 1  # how many characters follow each \u, as a substitute for readers without Unicode
    is_font_table: bool = False
    is_deleted: bool = False
    is_hidden: bool = False


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._body: list[str] = []
        self._notes: list[str] = []
        self._groups = [_Group(self._body)]
        self._code_page, self._default_font = 1252, 0
        self._code_pages: dict[int | None, int] = {}  # by font
        self._to_skip = 0
        self._is_starred = False

    def text(self, data: bytes) -> str:
        position = 0
        while token := _TOKEN.search(data, position):
            position = token.end()
            if token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
            elif token["brace"]:
                self._enter_or_leave(token["brace"] == b"{")
                if len(self._groups) == 1:
                    # RTF writes a character above U+FFFF as a surrogate pair. This joins the pairs.
                    text = "".join(self._body + self._notes)
                    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            else:
                self._take(token)
        raise self._source.error("the RTF is cut short: it ends before its last }", "Copy or save it again")

    def _enter_or_leave(self, enters: bool) -> None:
        self._to_skip, self._is_starred = 0, False
        if not enters:
            self._groups.pop()
        elif len(self._groups) > 10 * MAX_NESTING:
            raise self._source.error("the RTF is nested too deeply", "Save it again, as .docx or as UTF-8 text")
        else:
            self._groups.append(replace(self._groups[-1]))

    def _take(self, token: re.Match[bytes]) -> None:
        group = self._groups[-1]
        if token["word"]:
            self._obey(group, token["word"], int(token["number"]) if token["number"] else None)
        elif token["symbol"] == b"*":
            self._is_starred = True
        elif token["symbol"]:
            self._write(_CHARACTERS.get(token["symbol"], ""))
        elif token["unicode"] and group.fallback_length == 1:
            letters = _ONE_UNICODE.findall(token["unicode"])
            self._to_skip = 0
            self._write("".join([chr(int(code) % 0x10000) + " " * len(spaces) for code, spaces in letters]))
        elif token["unicode"]:
            for code, spaces in _ONE_UNICODE.findall(token["unicode"]):
                self._obey(group, b"u", int(code))
                self._write_bytes(group, b"?" + spaces)
        elif token["bytes"]:
            self._write_bytes(group, bytes.fromhex(token["bytes"].replace(b"\\'", b"").decode()))
        else:
            self._write_bytes(group, token["text"], may_be_utf_8=True)

    def _obey(self, group: _Group, word: bytes, number: int | None) -> None:
        is_unknown_group, self._is_starred = self._is_starred and word not in _STARRED_WITH_TEXT, False
        if word == b"u" and number is not None:
            self._write(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif is_unknown_group or word in _NOT_READ:
            group.out = None
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in (b"footnote", b"shptxt", b"dptxbxtext") and group.out is not None:
            group.out = self._notes
            self._write("\n")
        elif word in (b"upr", b"ud"):  # the same text twice: for old readers, and then in Unicode
            # \ud is inside \upr, so its text goes to the group two levels up.
            group.out = self._groups[-3].out if word == b"ud" and len(self._groups) >= 3 else None
        elif word == b"fonttbl":
            group.out, group.is_font_table = None, True
        elif word == b"plain":
            group.font, group.is_deleted, group.is_hidden = None, False, False
        elif word == b"deleted":
            group.is_deleted = number != 0
        elif word == b"v":
            group.is_hidden = number != 0
        elif number is not None:
            self._set(group, word, number)

    def _set(self, group: _Group, word: bytes, number: int) -> None:
        if word == b"f":
            group.font = number
        elif word == b"uc":
            group.fallback_length = max(number, 0)
        elif word == b"ansicpg":
            self._code_page = number
        elif word == b"deff":
            self._default_font = number
        elif group.is_font_table and word == b"cpg":
            self._code_pages[group.font] = number
        elif group.is_font_table and word == b"fcharset" and number in _CODE_PAGES:
            self._code_pages[group.font] = _CODE_PAGES[number]

    def _write_bytes(self, group: _Group, data: bytes, may_be_utf_8: bool = False) -> None:
        skipped = min(self._to_skip, len(data))
        data, self._to_skip = data[skipped:], self._to_skip - skipped
        if not data or group.out is None:
            return
        if may_be_utf_8 and data.decode(errors="replace").encode() == data:  # some programs write raw UTF-8
            self._write(data.decode())
            return
        code_page = self._code_pages.get(self._default_font if group.font is None else group.font, self._code_page)
        code_page = self._code_page if code_page == 1252 else code_page  # "ANSI" means the document's code page
        try:
            self._write(codecs.decode(data, self._source.options.encoding or f"cp{code_page}", "replace"))
        except LookupError:
            raise self._source.error(f"its code page, {code_page}, is unknown", "Name one with {encoding}") from None

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.out is not None and not (group.is_deleted or group.is_hidden):
            group.out.append(text)


def read(source: Source) -> Iterator[Item]:
    return documents_in(source, _Reader(source).text(source.read_document()))
