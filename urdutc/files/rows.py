"""Rows of cells to documents. It finds the header, and skips blank rows and title rows.

If no row is clearly the header, every row is data. If that is doubtful too, the user is asked.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median_high
from typing import Any

from urdutc.documents import Item, Unreadable
from urdutc.errors import Message
from urdutc.files.blocks import ItemOrBlock, TextBlock
from urdutc.files.cells import cell_text, filled_texts, is_prose
from urdutc.files.column_names import name_key, names_a_body, role_of
from urdutc.files.columns import Columns, check_width, choose_columns
from urdutc.files.options import NONE
from urdutc.files.source import Source

Cells = list[Any]
Row = tuple[int, Cells]  # with its number in the file
_MOST_TITLE_ROWS = 30
_LONGEST_NAME, _MOST_WORDS_IN_A_NAME = 60, 3


def read_rows(source: Source, rows: Iterable[Row], unit: str, ragged: str | None = None) -> Iterator[ItemOrBlock]:
    """`ragged` is the remedy for a row with more cells than the header, where that is a fault."""
    header, sample, rest = _start(source, (row for row in rows if not _is_blank(row[1])), unit)
    if not (header or sample):
        source.options.warn(f"{source.name}: the table is empty.")
        return
    names = _names(header or [""] * max(len(sample[0][1]), median_high(len(cells) for _, cells in sample)))
    source = source.for_table(names)
    columns = choose_columns(source, names, [dict(zip(names, cells, strict=False)) for _, cells in sample])
    source.options.note(f"{source.name}: {'' if header else 'no header; '}{columns.describe()}")
    table = _Table(source, header or [], names, columns, unit, ragged, sample)
    if not source.options.in_blocks:
        yield from table.items(chain(sample, rest))
        return
    while sample:
        block = table.block(sample)
        yield from [block] if block else table.items(sample)
        sample, rest = source.first_rows(rest)


class _Table:
    """Reads the rows under a header. Where exports have been joined, the header comes again, in any order."""

    def __init__(
        self,
        source: Source,
        header: Cells,
        names: list[str],
        columns: Columns,
        unit: str,
        ragged: str | None,
        sample: list[Row],
    ) -> None:
        self._source, self._header, self._columns, self._unit, self._ragged = source, header, columns, unit, ragged
        self._padded_width = min((len(cells) for _, cells in sample), default=len(names))  # if rows end in a separator
        self._use_names(names)

    def _use_names(self, names: list[str]) -> None:
        self._names, self._text_place = names, names.index(self._columns.roles["text"])

    def block(self, rows: list[Row]) -> TextBlock | None:
        if any(len(cells) != len(self._names) or self._is_a_header(cells) for _, cells in rows):
            return None
        records = [dict(zip(self._names, cells, strict=True)) for _, cells in rows]
        return self._columns.block(records, [number for number, _ in rows])

    def items(self, rows: Iterable[Row]) -> Iterator[Item]:
        for number, cells in rows:
            if self._is_a_header(cells):
                self._use_names(_names_from(self._source, self._header, cells, f"{self._unit} {number}"))
                continue
            record, width = dict(zip(self._names, cells, strict=False)), len(self._names)
            if self._columns.leaves_out(record):
                continue
            item = self._columns.item(record, number, self._unit)
            if self._ragged and len(cells) != width and _is_ragged(cells, width, self._padded_width, self._text_place):
                fact = f"{self._source.name}, {self._unit} {number}: {len(cells)} cells where the table has {width}."
                item = Unreadable(item.id, Message(fact, f"{self._ragged}."), item.row)
            yield item

    def _is_a_header(self, cells: Cells) -> bool:
        if len(self._header) < 2 or len(cells) <= self._text_place:
            return False
        text = cell_text(cells[self._text_place])
        if len(text) >= _LONGEST_NAME or (len(text.split()) > _MOST_WORDS_IN_A_NAME and text not in self._header):
            return False
        return _is_repeat(self._header, cells) or (not self._source.options.header_row and _is_another_header(cells))


def _start(source: Source, rows: Iterator[Row], unit: str) -> tuple[Cells | None, list[Row], Iterator[Row]]:
    """The header, the first rows of data, and the rest."""
    asked, passed = source.options.header_row, 0
    if isinstance(asked, int):
        while (row := next(rows, None)) and row[0] < asked:
            passed += 1
        if row is None or row[0] != asked:
            raise source.error(f"{unit} {asked} is blank, or no row starts there", "Change {header_row}")
        rows = chain([row], rows)
    first, rest = source.first_rows(rows)
    check_width(source, max((len(cells) for _, cells in first[:1]), default=0))
    if asked == NONE or not first:
        return None, first, rest
    place = 0 if asked else _find_header(source, first, unit)
    if place is None:
        return None, first, rest
    if passed := passed + place:
        fact = f"{source.name}: passed over {passed} title row(s) above {unit} {first[place][0]}."
        source.options.warn(Message(fact, "" if asked else "If they are data, set {header_row}."))
    return first[place][1], first[place + 1 :], rest


def _is_repeat(header: Cells, cells: Cells) -> bool:
    return sorted(map(cell_text, cells)) == sorted(map(cell_text, header))


def _names_from(source: Source, header: Cells, cells: Cells, place: str) -> list[str]:
    """The columns' names after a later header. Raises unless it has the same names as the first one."""
    if _is_repeat(header, cells):
        order = "" if cells == header else ", and took its order of columns"
        source.options.warn(f"{source.name}, {place}: passed over a repeated header{order}.")
        name_of = dict(zip(map(cell_text, header), _names(header), strict=True))
        if len(name_of) == len(header):
            return [name_of[cell_text(cell)] for cell in cells]
        if cells == header:
            return _names(header)
    advice = "Split the file there. If that is a row of data, give {header_row}"
    raise source.error(f"{place} looks like the header of another table", advice)


def _is_ragged(cells: Cells, width: int, padded_width: int, text_place: int) -> bool:
    if len(cells) < width:
        return len(cells) <= text_place
    if filled_texts(cells[width:]):
        return True
    return len(cells) > padded_width and any(is_prose([cell]) for cell in cells[text_place + 1 :])


def _is_blank(cells: Cells) -> bool:
    for cell in cells:  # noqa: SIM110 - every row comes through here, and a generator costs more than the test
        if (cell and not cell.isspace()) if isinstance(cell, str) else cell is not None:
            return False
    return True


def _names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = re.sub(r"\s+", " ", cell_text(cell)).strip() or f"column {position}"
        while name in names:
            name = f"{name} {position}"
        names[name] = None
    return list(names)


def _find_header(source: Source, rows: list[Row], unit: str) -> int | None:
    """Its place among `rows`, which are the table's first without the blank ones."""
    table = [cells for _, cells in rows]
    usual_width = median_high(len(filled_texts(cells)) for cells in table)
    full = [place for place, cells in enumerate(table[:_MOST_TITLE_ROWS]) if _is_full(cells, usual_width)]
    for place in full:
        if (column := _named_text_column(table, place, source.options.text_column)) is None:
            continue
        data_above = [
            cells for cells in table[:place] if _is_full(cells, usual_width) and is_prose(cells[column : column + 1])
        ]
        if not data_above:
            return place
        names = filled_texts(table[place])
        if all(map(role_of, names)) and (len(names) > 1 or names[0].isascii()):
            fact = f"{unit} {rows[place][0]} looks like a header, but there are rows of data above it"
            raise source.error(fact, f"Set {{header_row}} to {rows[place][0]} to pass over those, or to none")
        return None
    return full[0] if full and _has_unknown_names(table, full[0]) else None


def _is_another_header(cells: Cells) -> bool:
    """Of a row in the middle of a table. Only a row of nothing but known names can't be data."""
    names = filled_texts(cells)
    return len(set(map(role_of, names))) > 1 and all(map(role_of, names)) and any(map(names_a_body, names))


def _is_full(cells: Cells, usual_width: int) -> bool:
    """A title has one cell. pandas leaves the first name out."""
    return len(filled_texts(cells)) + (not filled_texts(cells[:1])) >= min(usual_width, 2)


def _named_text_column(table: list[Cells], place: int, asked: str | None) -> int | None:
    """A name with a colon, as in "Title:", introduces the next cell and no column."""
    names = [cell_text(cell).strip() for cell in table[place]]
    for column, name in enumerate(names):
        if not 0 < len(name) < _LONGEST_NAME or name.endswith(":"):
            continue
        role = found.role if (found := role_of(name)) else None
        if asked and name_key(name) == name_key(str(asked)):
            return column
        below = filled_texts(_below(table, place, column))
        fits = (
            not below
            or is_prose(below)
            or (not "".join(below).isascii() and name not in below and len(set(below)) > len(below) / 2)
        )
        if role in ("text", "title") and (fits or names_a_body(name)) and not _has_urdu_prose_over_prose(table, place):
            return column
    return None


def _has_urdu_prose_over_prose(table: list[Cells], place: int) -> bool:
    return any(
        is_prose([cell])
        and not cell_text(cell).isascii()
        and not role_of(cell_text(cell))
        and is_prose(_below(table, place, column))
        for column, cell in enumerate(table[place])
    )


def _has_unknown_names(table: list[Cells], place: int) -> bool:
    """Short names that don't come again, in Latin letters where they stand above prose; or pandas' 0, 1, 2."""
    names = [cell_text(cell).strip() for cell in table[place]]
    above_prose = [name for column, name in enumerate(names) if is_prose(_below(table, place, column))]
    numbers = names[1:] if names[:1] == [""] else names
    if above_prose and numbers == list(map(str, range(len(numbers)))):
        return True
    if any(name and name in map(cell_text, _below(table, place, column)) for column, name in enumerate(names)):
        return False
    if len({found.role for found in map(role_of, names) if found}) > 1 and not _has_urdu_prose_over_prose(table, place):
        return True
    are_short = all(len(name.split()) <= 2 and not name.isdigit() for name in names)
    return are_short and any(above_prose) and "".join(above_prose).isascii()


def _below(table: list[Cells], place: int, column: int) -> Cells:
    """The column's later cells, but for those of a repeat of the row."""
    return [cells[column] for cells in table[place + 1 :] if column < len(cells) and cells != table[place]]
