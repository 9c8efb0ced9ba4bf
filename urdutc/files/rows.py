"""Rows of cells to documents: passes over blank rows and titles, and names the columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median_high

from urdutc.documents import Item, Unreadable
from urdutc.errors import Message
from urdutc.files.cells import cell_text, filled_texts, is_prose
from urdutc.files.column_choice import check_width, choose_columns
from urdutc.files.header import Cells, Row, find_header, is_another_header
from urdutc.files.options import NONE
from urdutc.files.source import Source

_LONGEST_NAME = 60


def read_rows(source: Source, rows: Iterable[Row], unit: str, ragged: str | None = None) -> Iterator[Item]:
    """`ragged` is the remedy for a row with more cells than the header, where that is a fault."""
    header, sample, rest = _start(source, (row for row in rows if not _is_blank(row[1])), unit)
    if not (header or sample):
        source.options.warn(f"{source.name}: the table is empty.")
        return
    names = _names(header or [""] * max(len(sample[0][1]), median_high(len(cells) for _, cells in sample)))
    source = source.for_table(names)
    columns = choose_columns(source, names, [dict(zip(names, cells, strict=False)) for _, cells in sample])
    source.options.note(f"{source.name}: {'' if header else 'no header; '}{columns.describe()}")
    width, text_place = len(names), names.index(columns.roles["text"])
    padded_width = min((len(cells) for _, cells in sample), default=width)  # where every row ends in a separator
    may_be_joined = header is not None and width > 1
    for number, cells in chain(sample, rest):
        is_short = may_be_joined and len(cells) > text_place and len(str(cells[text_place])) < _LONGEST_NAME
        if is_short and header and (reordered := _names_if_header(source, header, cells, f"{unit} {number}")):
            names, text_place = reordered, reordered.index(columns.roles["text"])
            continue
        record = dict(zip(names, cells, strict=False))
        if columns.leaves_out(record):
            continue
        item = columns.item(record, number, unit)
        if ragged and len(cells) != width and _is_ragged(cells, width, padded_width, text_place):
            message = Message(
                f"{source.name}, {unit} {number}: {len(cells)} cells where the table has {width}.", f"{ragged}."
            )
            item = Unreadable(item.id, message, item.row)
        yield item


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
    place = 0 if asked else find_header(source, first, unit)
    if place is None:
        return None, first, rest
    if passed := passed + place:
        fact = f"{source.name}: passed over {passed} title row(s) above {unit} {first[place][0]}."
        source.options.warn(Message(fact, "" if asked else "If they are data, set {header_row}."))
    return first[place][1], first[place + 1 :], rest


def _names_if_header(source: Source, header: Cells, cells: Cells, place: str) -> list[str] | None:
    """Where exports have been joined, the header comes again, perhaps in another order."""
    if sorted(map(cell_text, cells)) == sorted(map(cell_text, header)):
        order = "" if cells == header else ", and took its order of columns"
        source.options.warn(f"{source.name}, {place}: passed over a repeated header{order}.")
        name_of = dict(zip(map(cell_text, header), _names(header), strict=True))
        if len(name_of) == len(header):
            return [name_of[cell_text(cell)] for cell in cells]
        if cells == header:
            return _names(header)
    elif source.options.header_row or not is_another_header(cells):
        return None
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
