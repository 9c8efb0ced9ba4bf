"""Where a table starts, and whether it starts with a header."""

from statistics import median_high
from typing import Any, NamedTuple

from urdutc.files.cells import cell_text, filled_texts, is_prose
from urdutc.files.column_names import name_key, role_of

Cells = list[Any]
_MOST_TITLE_ROWS = 30
_LONGEST_NAME = 60


class Start(NamedTuple):
    place: int
    has_header: bool


def find_start(rows: list[Cells], text_column: str | None) -> Start:
    """`rows` are the table's first, without the blank ones. In doubt, every row is data."""
    opening = _Opening(rows, name_key(text_column or ""))
    place = opening.header_with_known_names()
    if place is None:
        place = opening.header_with_unknown_names()
    return Start(0, False) if place is None else Start(place, True)


class _Opening:
    def __init__(self, rows: list[Cells], asked_name: str) -> None:
        self._rows = rows
        self._asked_name = asked_name
        self._widths = [len(filled_texts(cells)) for cells in rows]
        self._usual_width = median_high(self._widths)

    def header_with_known_names(self) -> int | None:
        """Of the rows that name columns, the best: a title row such as "Date:,...,Section:,..." names some too."""
        candidates: dict[int, int] = {}  # a row's place, to the number of its known names
        past_data = False
        usual = self._usual_width
        for place, width in enumerate(self._widths[:_MOST_TITLE_ROWS]):
            known = self._known_names(place)
            is_full = width >= usual - 1 and (width > 1 or usual == 1)
            if known >= 2 or (known and is_full and not past_data and not self._is_data(place)):
                candidates[place] = known
            elif width >= (usual if candidates else max(usual, 2)) and self._is_data(place):
                if candidates:
                    break
                past_data = True
        if not candidates:
            return None
        best = max(candidates, key=lambda place: (candidates[place], place))
        return next(place for place in candidates if self._rows[place] == self._rows[best])

    def header_with_unknown_names(self) -> int | None:
        """Short names without numbers, in Latin letters where they stand above prose."""
        place = next(place for place, width in enumerate(self._widths) if width >= min(self._usual_width, 2))
        names = [cell_text(cell) for cell in self._rows[place]]
        above_prose = [name for column, name in enumerate(names) if is_prose(self._below(place, column))]
        are_short = all(len(name.split()) <= 2 and not name.strip().isdigit() for name in names)
        is_header = are_short and above_prose and "".join(above_prose).isascii() and not self._is_data(place)
        return place if is_header else None

    def _known_names(self, place: int) -> int:
        names = [text for text in map(cell_text, self._rows[place]) if 0 < len(text) < _LONGEST_NAME]
        return sum(1 for name in names if role_of(name) or (self._asked_name and name_key(name) == self._asked_name))

    def _is_data(self, place: int) -> bool:
        """Like the rows below it: with prose above prose, or with a value that comes again."""
        for column, cell in enumerate(self._rows[place]):
            below = self._below(place, column)
            if (is_prose([cell]) and is_prose(below[:1])) or (filled_texts([cell]) and cell in below):
                return True
        return False

    def _below(self, place: int, column: int) -> Cells:
        """The column's later cells, but for those of a repeat of the row."""
        later = (cells for cells in self._rows[place + 1 :] if cells != self._rows[place])
        return [cells[column] for cells in later if column < len(cells)]
