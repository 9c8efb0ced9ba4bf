"""A table of text, as Markdown and as LaTeX."""

from dataclasses import dataclass, field

from urdutc.experiments import latex
from urdutc.model.card import markdown_table
from urdutc.text.damage import for_terminal


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    bold: frozenset[tuple[int, int]] = frozenset()  # the (row, column) of each bold cell

    def markdown(self) -> str:
        rows = [
            [f"**{cell}**" if (r, c) in self.bold else cell for c, cell in enumerate(row)]
            for r, row in enumerate(self.rows)
        ]
        title, *notes = (for_terminal(text).replace("<", "&lt;") for text in (self.title, *self.notes))
        return "\n\n".join([f"## {title}", markdown_table(self.header, rows), *notes]) + "\n"

    def latex(self, label: str, about: str) -> str:
        """Return the table as LaTeX. The caption is the title, followed by `about`."""
        caption = f"{self.title}. {about}"
        return latex.table(self.header, self.rows, self.bold, caption, " ".join(self.notes), f"tab:{label}")
