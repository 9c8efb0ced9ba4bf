"""Turning rows of cells into documents. This module finds the header, and skips blank rows and title rows.

If no row is clearly the header, every row is read as data. If that looks wrong too, an error asks the user to choose.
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
Row = tuple[int, Cells]  # the row's number in the file, and its cells
_MOST_TITLE_ROWS = 30
_LONGEST_NAME, _MOST_WORDS_IN_A_NAME = 60, 3


def read_rows(source: Source, rows: Iterable[Row], unit: str, ragged: str | None = None) -> Iterator[ItemOrBlock]:
    """Yield the table's documents.

    If `ragged` is given, a row with the wrong number of cells can be an error, and `ragged` is the advice for it.
    """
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
    """Reads the rows under a header.

    In joined exports the header repeats, perhaps with its columns in another order.
    """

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
        # More than the header's width if rows end in a separator.
        self._padded_width = min((len(cells) for _, cells in sample), default=len(names))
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
    """Return the header, the first rows of data, and an iterator over the other rows."""
    asked, skipped = source.options.header_row, 0
    if isinstance(asked, int):
        while (row := next(rows, None)) and row[0] < asked:
            skipped += 1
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
    if skipped := skipped + place:
        fact = f"{source.name}: skipped {skipped} title row(s) above {unit} {first[place][0]}."
        source.options.warn(Message(fact, "" if asked else "If they are data, set {header_row}."))
    return first[place][1], first[place + 1 :], rest


def _is_repeat(header: Cells, cells: Cells) -> bool:
    return sorted(map(cell_text, cells)) == sorted(map(cell_text, header))


def _names_from(source: Source, header: Cells, cells: Cells, place: str) -> list[str]:
    """Return the column names to use after a later header. Raise if it doesn't have the same names as the first."""
    if _is_repeat(header, cells):
        order = "" if cells == header else ", and used its order of columns for the rows below it"
        source.options.warn(f"{source.name}, {place}: skipped a repeated header{order}.")
        name_of = dict(zip(map(cell_text, header), _names(header), strict=True))
        if len(name_of) == len(header):
            return [name_of[cell_text(cell)] for cell in cells]
        if cells == header:
            return _names(header)
    advice = "Split the file there. If that is a row of data, say which row is the header with {header_row}"
    raise source.error(f"{place} looks like the header of another table", advice)


def _is_ragged(cells: Cells, width: int, padded_width: int, text_place: int) -> bool:
    if len(cells) < width:
        return len(cells) <= text_place
    if filled_texts(cells[width:]):
        return True
    return len(cells) > padded_width and any(is_prose([cell]) for cell in cells[text_place + 1 :])


def _is_blank(cells: Cells) -> bool:
    for cell in cells:  # noqa: SIM110 - this runs for every row, and a loop is faster than a generator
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
    """Return the header's index in `rows`, or None. `rows` are the table's first rows that aren't blank."""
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
            raise source.error(
                fact, f"Set {{header_row}} to {rows[place][0]} to skip those rows, or to none if there is no header"
            )
        return None
    return full[0] if full and _has_unknown_names(table, full[0]) else None


def _is_another_header(cells: Cells) -> bool:
    """True if a row in the middle of a table is another table's header. All its cells must be known column names."""
    names = filled_texts(cells)
    return len(set(map(role_of, names))) > 1 and all(map(role_of, names)) and any(map(names_a_body, names))


def _is_full(cells: Cells, usual_width: int) -> bool:
    """True if the row has enough cells to be a header or data. A title row has only one."""
    filled = len(filled_texts(cells))
    if not filled_texts(cells[:1]):  # pandas writes no name above its index column
        filled += 1
    return filled >= min(usual_width, 2)


def _named_text_column(table: list[Cells], place: int, asked: str | None) -> int | None:
    """Return the index of the column that row `place` names as the text or the title, or None.

    A name with a colon, such as "Title:", describes the next cell. It is not a column name.
    """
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
    """True if row `place` looks like a header, although it names no known text column.

    Its names must be short, must not appear again in their columns, and must be in Latin letters above prose. pandas'
    default names 0, 1, 2 count too, and so do known names for two different roles.
    """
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
    """Return the column's cells below row `place`, skipping any repeat of that row."""
    return [cells[column] for cells in table[place + 1 :] if column < len(cells) and cells != table[place]]
