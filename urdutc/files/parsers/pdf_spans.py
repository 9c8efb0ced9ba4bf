"""Reading a PDF page that stores its real letters in /ActualText spans, as Chromium's PDFs do. pypdf ignores them."""

import codecs
import math
import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

from pypdf.generic import ContentStream, StreamObject

_HEX = rb"<([0-9A-Fa-f]+)>\s*"
_RANGE = re.compile(_HEX * 2 + rb"(?:" + _HEX + rb"|\[([^\]]*)\])")
_MOST_CODES = 1 << 17
_LEFT_TO_RIGHT = re.compile(r"L+(?:N+L+)*")
_DEEPEST = 20  # the limit on nesting, for marked content and for forms
Matrix = tuple[float, ...]  # a b c d e f, as in ISO 32000, 8.3.3
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_OPERANDS = {b"cm": 6, b"Tm": 6, b"Td": 2, b"TD": 2, b"TL": 1}  # how many numbers each takes


def entry(dictionary: Any, key: Any) -> Any:
    """Return `dictionary[key]`, or None if the entry or the dictionary is missing, as in a damaged file."""
    return dictionary[key] if isinstance(dictionary, dict) and isinstance(key, str) and key in dictionary else None


def resources(owner: Any, kind: str) -> dict[str, Any]:
    """Return one kind of resource of a page or a form, by name: fonts, forms and pictures, or properties."""
    table = entry(entry(owner, "/Resources"), kind)
    return {name: table[name] for name in table} if isinstance(table, dict) else {}


def text_by_spans(reader: Any, page: Any, drawing: ContentStream) -> tuple[str, bool]:
    """Return the page's text, and whether the page is plain.

    In a plain page, no span hides its glyphs, and every font maps its glyphs to letters.
    """
    walk = _Walk(reader)
    walk.draw(drawing, page, 0)
    return "\n".join(_in_reading_order(line) for line in walk.lines()), walk.is_plain


def _product(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def _numbers(operands: Any, count: int) -> Matrix | None:
    is_valid = (
        isinstance(operands, list) and len(operands) == count and all(isinstance(n, int | float) for n in operands)
    )
    return tuple(map(float, operands)) if is_valid else None


@dataclass
class _Run:
    """Pieces of text, from left to right.

    `along` is the position in the line's direction, and `across` at 90° to it.
    """

    along: float
    across: float
    size: float
    pieces: list[str] = field(default_factory=list)


@dataclass
class _Graphics:
    """The graphics state, which the operator q saves and Q restores."""

    matrix: Matrix = _IDENTITY
    letters: dict[bytes, str] = field(default_factory=dict)  # maps the current font's glyphs to letters
    size: float = 1.0
    leading: float = 0.0


class _Walk:
    def __init__(self, reader: Any) -> None:
        self._reader = reader
        self._letters_by_font: dict[int, dict[bytes, str]] = {}
        self._saved = [_Graphics()]
        self._line = _IDENTITY  # the text line matrix
        self._from_start = 0.0, 0.0  # the distance moved since the run started
        self._runs: list[_Run] = []
        self._starts_a_run = self.is_plain = True
        # The /ActualText of each open marked-content section; "" once it has been used.
        self._marks: list[str | None] = []

    def draw(self, drawing: ContentStream, owner: Any, depth: int) -> None:
        fonts, forms, properties = (resources(owner, kind) for kind in ("/Font", "/XObject", "/Properties"))
        for operands, operator in drawing.operations:
            last = operands[-1] if isinstance(operands, list) and operands else None
            if operator in (b"Tj", b"TJ", b"'", b'"', b"T*"):
                if operator not in (b"Tj", b"TJ"):
                    self._move(0, -self._saved[-1].leading, is_new_line=True)
                if operator != b"T*":
                    self._show(last if isinstance(last, list) else [last])
            elif operator in _OPERANDS:
                if numbers := _numbers(operands, _OPERANDS[operator]):
                    self._place(operator, numbers)
            elif operator in (b"BDC", b"BMC"):
                span = entry(entry(properties, last) or last, "/ActualText")
                self._marks.append(_as_text(span) if isinstance(span, str | bytes) else None)
                self.is_plain &= self._marks[-1] != ""
            elif operator == b"EMC":
                del self._marks[-1:]
            elif operator == b"BT":
                self._line, self._starts_a_run = _IDENTITY, True
            elif operator == b"Tf" and isinstance(last, int | float):
                self._use_font(entry(fonts, operands[0]), float(last))
            elif operator == b"q":
                self._saved.append(replace(self._saved[-1]))
            elif operator == b"Q" and len(self._saved) > 1:
                self._saved.pop()
            elif operator == b"Do" and depth < _DEEPEST:
                self._draw_form(entry(forms, last), owner, depth + 1)

    def _draw_form(self, form: Any, owner: Any, depth: int) -> None:
        """Read a form's content (ISO 32000, 8.10). A form without its own resources uses the page's."""
        if isinstance(form, StreamObject) and entry(form, "/Subtype") == "/Form":
            saved, graphics = self._saved, self._saved[-1]
            matrix = _product(_numbers(entry(form, "/Matrix"), 6) or _IDENTITY, graphics.matrix)
            self._saved = [replace(graphics, matrix=matrix)]
            self.draw(ContentStream(form, self._reader, "bytes"), form if "/Resources" in form else owner, depth)
            self._saved = saved

    def _use_font(self, font: Any, size: float) -> None:
        if id(font) not in self._letters_by_font:
            table = entry(font, "/ToUnicode")
            self._letters_by_font[id(font)] = _to_unicode(table.get_data()) if isinstance(table, StreamObject) else {}
        self._saved[-1].letters, self._saved[-1].size = self._letters_by_font[id(font)], abs(size)

    def _place(self, operator: bytes, numbers: Matrix) -> None:
        graphics = self._saved[-1]
        if operator == b"cm":
            graphics.matrix = _product(numbers, graphics.matrix)
        elif operator == b"Tm":
            self._line, self._starts_a_run = numbers, True
        elif operator == b"TL":
            graphics.leading = numbers[0]
        else:
            if operator == b"TD":
                graphics.leading = -numbers[1]
            self._move(numbers[0], numbers[1], is_new_line=self._leaves_the_line(numbers[0], numbers[1]))

    def _leaves_the_line(self, right: float, up: float) -> bool:
        """True if the move starts a new line. A vertical move isn't enough: Nastaliq has one for every glyph."""
        if not up or self._starts_a_run or "" in self._marks:
            return False
        size, last_pieces = self._saved[-1].size, self._runs[-1].pieces[-1:]
        is_far_back = right < -4 * size
        is_under_the_start = self._from_start[0] + right <= 0 and self._from_start[1] + up < -0.9 * size
        places_whole_words = abs(up) > size / 2 and any(len(piece.split()) > 1 for piece in last_pieces)
        return is_far_back or is_under_the_start or places_whole_words

    def _move(self, right: float, up: float, is_new_line: bool) -> None:
        """Move the text position, relative to the start of the line (ISO 32000, 9.4.2)."""
        self._line = _product((1, 0, 0, 1, right, up), self._line)
        self._from_start = self._from_start[0] + right, self._from_start[1] + up
        self._starts_a_run |= is_new_line

    def _start_run(self) -> None:
        a, b, c, d, x, y = _product(self._line, self._saved[-1].matrix)
        width = math.hypot(a, b) or 1
        size = self._saved[-1].size * math.hypot(c, d)
        self._runs.append(_Run((x * a + y * b) / width, (y * a - x * b) / width, size))
        self._starts_a_run, self._from_start = False, (0, 0)

    def _show(self, strings: list[Any]) -> None:
        if self._starts_a_run:
            self._start_run()
        pieces, letters = self._runs[-1].pieces, self._saved[-1].letters
        for depth, span in enumerate(self._marks[:_DEEPEST]):
            if span is not None:
                if span:
                    pieces.append(span)
                self._marks[depth] = ""  # the text replaces all the span's glyphs, so it is used only once
                return
        self.is_plain &= bool(letters)
        width = len(next(iter(letters), b"1")) or 1
        for codes in (string.original_bytes for string in strings if hasattr(string, "original_bytes")):
            glyphs = (codes[start : start + width] for start in range(0, len(codes), width))
            pieces += [letters.get(glyph, "\0") if letters else glyph.decode("latin-1") for glyph in glyphs]

    def lines(self) -> list[list[str]]:
        lines: list[list[_Run]] = []
        for run in self._runs:
            if lines and abs(run.across - lines[-1][0].across) < run.size / 2:
                lines[-1].append(run)
            else:
                lines.append([run])
        in_order = (sorted(line, key=lambda run: run.along) for line in lines)
        return [[piece for run in line for piece in run.pieces if piece] for line in in_order]


def _as_text(string: str | bytes) -> str:
    """Decode a PDF text string. It is UTF-16 or UTF-8 if it starts with a byte order mark (ISO 32000, 7.9.2.2)."""
    if isinstance(string, str):
        return str(string)
    if string.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return string.decode("utf-16", "replace")
    return string.decode("utf-8-sig" if string.startswith(codecs.BOM_UTF8) else "latin-1", "replace")


def _to_unicode(table: bytes) -> dict[bytes, str]:
    """Parse a font's /ToUnicode map. pypdf parses it too, but doesn't expose the result."""

    def text(digits: bytes) -> str:
        return _from_hex(digits).decode("utf-16-be", "replace")

    letters = {}
    for kind, entries in re.findall(rb"(?s)beginbf(char|range)(.*?)(?:endbf|\Z)", table):
        if kind == b"char":
            letters.update({_from_hex(code): text(to) for code, to in re.findall(_HEX * 2, entries)})
            continue
        for first, last, start, listed in _RANGE.findall(entries):
            room = max(_MOST_CODES - len(letters), 0)
            codes = range(int(first, 16), min(int(last, 16) + 1, int(first, 16) + room))
            counted = (b"%0*x" % (len(start), int(start, 16) + step) for step in range(len(codes)))
            for code, to in zip(codes, counted if start else re.findall(_HEX, listed), strict=False):
                letters[_from_hex(b"%0*x" % (len(first), code))] = text(to)
    return letters


def _from_hex(digits: bytes) -> bytes:
    """Decode hex digits. If their number is odd, a final 0 is assumed."""
    return bytes.fromhex(digits.decode() + "0" * (len(digits) % 2))


def _in_reading_order(pieces: list[str]) -> str:
    """Join a line's pieces. A line with Urdu runs from right to left, except for its Latin words and numbers."""
    kinds = "".join(map(_direction, pieces))
    if "R" not in kinds:
        return "".join(pieces)
    for run in reversed(list(_LEFT_TO_RIGHT.finditer(kinds))):
        pieces[run.start() : run.end()] = ["".join(pieces[run.start() : run.end()])]
    return "".join(reversed(pieces))


def _direction(piece: str) -> str:
    """Return R for right to left, L for left to right, or N for neutral."""
    kind = unicodedata.bidirectional(piece[0])
    if kind in ("R", "AL"):
        return "R"
    return "L" if kind in ("L", "EN", "AN") else "N"
