"""A table of text, as Markdown and as LaTeX."""

import re
from dataclasses import dataclass, field

from urdutc.model.card import markdown_table

LATEX_OPENING = (
    "% These tables need no package. Those with Urdu in them are left out unless \\urdu is defined, as with\n"
    "% XeLaTeX and polyglossia: \\newcommand{\\urdu}[1]{\\texturdu{#1}}\n"
)
_SIGNS = {"±": r"$\pm$", "≈": r"$\approx$", "[": "{[}", "]": "{]}", "*": "{*}"}
_SIGNS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", **{sign: f"\\{sign}" for sign in "&%$#_{}"}}
_BEYOND_ASCII = re.compile(r"[^ -~]+(?: +[^ -~]+)*")
_NUMBER = re.compile(r"[-+<]?\d.*|-?")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    bold: frozenset[tuple[int, int]] = frozenset()  # rows and columns

    def markdown(self) -> str:
        rows = [
            [f"**{cell}**" if (r, c) in self.bold else cell for c, cell in enumerate(row)]
            for r, row in enumerate(self.rows)
        ]
        notes = [note.replace("<", "&lt;") for note in self.notes]
        return "\n\n".join([f"## {self.title.replace('<', '&lt;')}", markdown_table(self.header, rows), *notes]) + "\n"

    def latex(self, label: str) -> str:
        def cell(row: int, column: int, text: str) -> str:
            text = re.sub(r"(?<![\w)])-(?=\d)", "$-$", _escaped(text))
            return rf"\textbf{{{text}}}" if (row, column) in self.bold else text

        lines = [
            " & ".join(cell(r, c, text) for c, text in enumerate(row)) + r" \\"
            for r, row in enumerate([self.header, *self.rows], -1)
        ]
        sides = "".join(
            "r" if all(map(_NUMBER.fullmatch, column[1:])) else "l"
            for column in zip(self.header, *self.rows, strict=True)
        )
        widths = (max(map(len, column)) + 2 for column in zip(self.header, *self.rows, strict=True))
        size = r"\small" if sum(widths) < 75 else r"\scriptsize\setlength{\tabcolsep}{3pt}"
        opening = [
            r"\begin{table}[htbp]",
            rf"\centering{size}",
            rf"\caption{{{_escaped(self.title)}}}",
            rf"\label{{tab:{label}}}",
        ]
        body = [
            rf"\begin{{tabular}}{{{sides}}}",
            r"\hline",
            lines[0],
            r"\hline",
            *lines[1:],
            r"\hline",
            r"\end{tabular}",
        ]
        notes = [rf"\par\smallskip\parbox{{\linewidth}}{{{_escaped(' '.join(self.notes))}}}"] if self.notes else []
        text = "\n".join([*opening, *body, *notes, r"\end{table}", ""])
        return text if text.isascii() else f"\\ifdefined\\urdu\n{text}\\fi\n"


def _escaped(text: str) -> str:
    plain = "".join(_SIGNS.get(sign, sign if sign.isprintable() else " ") for sign in text)
    return _BEYOND_ASCII.sub(lambda urdu: rf"\urdu{{{urdu[0]}}}", plain)
