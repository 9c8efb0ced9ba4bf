"""A table as LaTeX that needs no package and fits an article's width."""

import re
from collections.abc import Collection, Sequence

OPENING = (
    "% These tables need no package. Those with Urdu in them are left out unless \\urdu is defined, as with\n"
    "% XeLaTeX and polyglossia: \\newcommand{\\urdu}[1]{\\texturdu{#1}}\n"
)
_SIGNS = {"±": r"$\pm$", "≈": r"$\approx$", "[": "{[}", "]": "{]}", "*": "{*}"}
_SIGNS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", **{sign: f"\\{sign}" for sign in "&%$#_{}"}}
_BEYOND_ASCII = re.compile(r"[^ -~]+(?: +[^ -~]+)*")
_NUMBER = re.compile(r"[-+<]?\d.*|-?")
# Widths in points, at \scriptsize in the article class. The widths of characters are slightly overestimated.
_LINE, _BETWEEN_COLUMNS, _WIDEST_WORD = 345, 4, 70
_WIDTHS = {**dict.fromkeys("iljI.,:;()' ", 3.0), **dict.fromkeys("-ftrs", 3.4), **dict.fromkeys("mw+<=±≈%&#", 6.7)}
_BOLD, _SMALL = 1.15, 1.25  # how much wider bold and \small are


def table(
    header: list[str], rows: list[list[str]], bold: Collection[tuple[int, int]], caption: str, notes: str, label: str
) -> str:
    """Return the table as LaTeX.

    Text wraps if the table is too wide. If that isn't enough, the table is split into parts, and each part repeats the
    first one or two columns.
    """
    columns = [list(column) for column in zip(header, *rows, strict=True)]
    factors = [_BOLD if any(c == place for _, c in bold) else 1 for place in range(len(columns))]
    natural = [factor * max(map(_width, column)) for column, factor in zip(columns, factors, strict=True)]
    narrowest = [factor * _narrowest(column) for column, factor in zip(columns, factors, strict=True)]

    def part(places: list[int]) -> list[str]:
        widths = _shared_out([narrowest[p] for p in places], [natural[p] for p in places])
        wrapped = {p: width for p, width in zip(places, widths, strict=True) if width < natural[p]}
        sides = {p: "r" if _is_numeric(columns[p]) else "l" for p in places}

        def cell(row: int, place: int) -> str:
            text = re.sub(r"(?<![\w)])-(?=\d)", "$-$", _escaped(_breakable(columns[place][row + 1], place in wrapped)))
            text = rf"\textbf{{{text}}}" if (row, place) in bold else text
            alignment = r"\raggedleft" if sides[place] == "r" else r"\raggedright"
            return rf"\parbox[t]{{{wrapped[place]:.1f}pt}}{{{alignment} {text}\strut}}" if place in wrapped else text

        first, *lines = (" & ".join(cell(row, place) for place in places) + r" \\" for row in range(-1, len(rows)))
        opening = rf"\begin{{tabular}}{{{''.join(sides.values())}}}"
        return [opening, r"\hline", first, r"\hline", *lines, r"\hline", r"\end{tabular}\par\smallskip"]

    is_roomy = _SMALL * sum(natural) + 12 * len(columns) < _LINE
    size = r"\small" if is_roomy else rf"\scriptsize\setlength{{\tabcolsep}}{{{_BETWEEN_COLUMNS / 2:g}pt}}"
    lines = [r"\begin{table}[htbp]", rf"\centering{size}", rf"\caption{{{_escaped(caption)}}}", rf"\label{{{label}}}"]
    lines += [line for places in _parts(columns, narrowest) for line in part(places)]
    lines += [rf"\parbox{{\linewidth}}{{\raggedright {_escaped(notes)}}}"] if notes else []
    text = "\n".join([*lines, r"\end{table}", ""])
    return text if text.isascii() else f"\\ifdefined\\urdu\n{text}\\fi\n"


def _width(text: str) -> float:
    return sum(_WIDTHS.get(sign, 6.3 if sign.isupper() else 4.4 if sign.isalpha() else 4.0) for sign in text)


def _is_numeric(column: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, column[1:]))


def _narrowest(column: list[str]) -> float:
    """Return the column's least width. A score stays on one line with its ±. Other text may wrap."""
    pieces = [piece for cell in column for piece in ([cell] if "±" in cell else _breakable(cell, True).split())]
    return max(map(_width, pieces), default=0)


def _breakable(text: str, wraps: bool) -> str:
    """If the column wraps, insert spaces into each word that is too long for it."""

    def in_pieces(word: re.Match[str]) -> str:
        is_too_long = wraps and _width(word[0]) > _WIDEST_WORD
        return " ".join(word[0][start : start + 10] for start in range(0, len(word[0]), 10)) if is_too_long else word[0]

    return re.sub(r"\S+", in_pieces, text)


def _fits(widths: Sequence[float]) -> bool:
    return sum(widths) + _BETWEEN_COLUMNS * len(widths) <= _LINE


def _parts(columns: list[list[str]], narrowest: list[float]) -> list[list[int]]:
    leading = [0, 1] if len(columns) > 1 and not _is_numeric(columns[1]) else [0]
    parts = [list(leading)]
    for place in range(len(leading), len(columns)):
        if len(parts[-1]) > len(leading) and not _fits([narrowest[p] for p in (*parts[-1], place)]):
            parts.append(list(leading))
        parts[-1].append(place)
    return parts


def _shared_out(narrowest: list[float], natural: list[float]) -> list[float]:
    """Return the column widths. The spare space is shared in proportion to what each column needs to avoid wrapping."""
    spare, lacking = _LINE - _BETWEEN_COLUMNS * len(natural) - sum(narrowest), sum(natural) - sum(narrowest)
    if spare >= lacking:
        return natural
    return [least + (most - least) * max(spare, 0) / lacking for least, most in zip(narrowest, natural, strict=True)]


def _escaped(text: str) -> str:
    plain = "".join(_SIGNS.get(sign, sign if sign.isprintable() else " ") for sign in text)
    return _BEYOND_ASCII.sub(lambda urdu: rf"\urdu{{{urdu[0]}}}", plain)
