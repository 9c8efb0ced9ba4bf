"""The text of a PDF page that gives its true letters in /ActualText spans, as Chromium's do. pypdf ignores those."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

_HEX = rb"<([0-9A-Fa-f]+)>\s*"
_RANGE = re.compile(_HEX * 2 + rb"(?:" + _HEX + rb"|\[([^\]]*)\])")
_MOST_CODES = 1 << 17
_LEFT_TO_RIGHT = re.compile(r"L+(?:N+L+)*")
_DEEPEST = 20  # marked contents inside one another


def uses_spans(page: Any) -> bool:
    return b"/ActualText" in page.get_contents().get_data()


def text_by_spans(page: Any) -> str:
    walk = _Walk(page["/Resources"].get("/Font", {}) if "/Resources" in page else {})
    for operands, operator in page.get_contents().operations:
        walk.step(operator, operands)
    return "\n".join(_in_reading_order(line) for line in walk.lines())


@dataclass
class _Run:
    """Pieces of text, from left to right."""

    x: float
    y: float
    size: float
    pieces: list[str] = field(default_factory=list)


class _Walk:
    def __init__(self, fonts: Any) -> None:
        self._fonts = fonts.get_object() if fonts else {}
        self._letters_by_font: dict[str, dict[bytes, str]] = {}
        self._letters: dict[bytes, str] = {}
        self._size = 1.0
        self._runs: list[_Run] = []
        self._place: tuple[float, float] | None = None  # of the next run, once a text object has said it
        self._starts_a_run = True
        self._marks: list[str | None] = []  # the open marked contents, each with its /ActualText until that is used

    def step(self, operator: bytes, operands: list[Any]) -> None:
        if operator == b"BT":
            self._place, self._starts_a_run = None, True
        elif operator == b"Tf":
            self._use_font(operands[0], float(operands[1]))
        elif operator in (b"Tm", b"Td", b"TD"):
            self._move(operator, float(operands[-2]), float(operands[-1]))
        elif operator in (b"BDC", b"BMC"):
            span = operands[-1].get("/ActualText") if isinstance(operands[-1], dict) else None
            self._marks.append(None if span is None else _as_text(span))
        elif operator == b"EMC" and self._marks:
            self._marks.pop()
        elif operator in (b"T*", b"'", b'"'):
            self._move(b"Td", -1e6, -2 * self._size)
        if operator in (b"Tj", b"TJ", b"'", b'"'):
            self._show(operands[-1] if operator == b"TJ" else operands[-1:])

    def _use_font(self, name: str, size: float) -> None:
        if name not in self._letters_by_font:
            font = self._fonts[name].get_object() if name in self._fonts else {}
            self._letters_by_font[name] = _to_unicode(font["/ToUnicode"].get_data()) if "/ToUnicode" in font else {}
        self._letters, self._size = self._letters_by_font[name], abs(size)

    def _move(self, operator: bytes, x: float, y: float) -> None:
        """Nastaliq moves up and down for every glyph, so only a long way back to the left starts a line."""
        if operator == b"Tm" or self._place is None:
            self._place, self._starts_a_run = (x, y), True
        elif x < -4 * self._size and y:
            self._place, self._starts_a_run = (self._place[0], self._place[1] + y), True

    def _show(self, strings: list[Any]) -> None:
        if self._starts_a_run:
            self._runs.append(_Run(*self._place or (0.0, 0.0), self._size))
            self._starts_a_run = False
        pieces = self._runs[-1].pieces
        for depth, span in enumerate(self._marks[:_DEEPEST]):
            if span is not None:
                pieces.append(span)
                self._marks[depth] = ""  # it stands for all the span's glyphs
                return
        width = len(next(iter(self._letters), b"1"))
        for codes in (string.original_bytes for string in strings if hasattr(string, "original_bytes")):
            glyphs = (codes[start : start + width] for start in range(0, len(codes), width))
            pieces += [self._letters.get(glyph, "\0") if self._letters else glyph.decode("latin-1") for glyph in glyphs]

    def lines(self) -> list[list[str]]:
        lines: list[list[_Run]] = []
        for run in self._runs:
            if lines and abs(run.y - lines[-1][0].y) < run.size / 2:
                lines[-1].append(run)
            else:
                lines.append([run])
        return [
            [piece for run in sorted(line, key=lambda run: run.x) for piece in run.pieces if piece] for line in lines
        ]


def _as_text(string: Any) -> str:
    return string if isinstance(string, str) else bytes(string).decode("utf-16", "replace")


def _to_unicode(table: bytes) -> dict[bytes, str]:
    """A font's /ToUnicode map, which pypdf reads too, but doesn't share."""

    def text(digits: bytes) -> str:
        return bytes.fromhex(digits.decode()).decode("utf-16-be", "replace")

    letters = {}
    for kind, entries in re.findall(rb"(?s)beginbf(char|range)(.*?)(?:endbf|\Z)", table):
        if kind == b"char":
            letters.update({bytes.fromhex(code.decode()): text(to) for code, to in re.findall(_HEX * 2, entries)})
            continue
        for first, last, start, listed in _RANGE.findall(entries):
            codes = range(int(first, 16), int(last, 16) + 1)[: max(_MOST_CODES - len(letters), 0)]
            counted = (b"%0*x" % (len(start), int(start, 16) + step) for step in range(len(codes)))
            for code, to in zip(codes, counted if start else re.findall(_HEX, listed), strict=False):
                letters[code.to_bytes(len(first) // 2, "big")] = text(to)
    return letters


def _in_reading_order(pieces: list[str]) -> str:
    """From right to left, but for runs of Latin letters and digits; unless the line has no Urdu."""
    kinds = "".join(map(_direction, pieces))
    if "R" not in kinds:
        return "".join(pieces)
    for run in reversed(list(_LEFT_TO_RIGHT.finditer(kinds))):
        pieces[run.start() : run.end()] = ["".join(pieces[run.start() : run.end()])]
    return "".join(reversed(pieces))


def _direction(piece: str) -> str:
    kind = unicodedata.bidirectional(piece[0])
    return "R" if kind in ("R", "AL") else "L" if kind in ("L", "EN", "AN") else "N"
