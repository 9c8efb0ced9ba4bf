"""Rows of cells to documents: passes over blank rows and titles, and names the columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import Any

from urdutc.documents import Item, Unreadable
from urdutc.files.cells import cell_text, filled_texts
from urdutc.files.column_choice import SAMPLE_ROWS, choose_columns
from urdutc.files.header import find_start
from urdutc.files.source import Source

Row = tuple[int, list[Any]]


def _is_blank(cells: list[Any]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)


def _names(header: list[Any]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = re.sub(r"\s+", " ", cell_text(cell)).strip() or f"column {position}"
        names.append(f"{name} {position}" if name in names else name)
    return names


def read_rows(source: Source, rows: Iterable[Row], unit: str, ragged: str | None = None) -> Iterator[Item]:
    """`ragged` is the remedy for a row with more cells than the header, where that is a fault."""
    filled = (row for row in rows if not _is_blank(row[1]))
    first = list(islice(filled, SAMPLE_ROWS))
    if not first:
        source.options.warn(f"{source.name}: the table is empty.")
        return
    start, has_header = find_start([cells for _, cells in first], source.options.text_column)
    if start:
        source.options.warn(f"{source.name}: passed over {start} title row(s) above {unit} {first[start][0]}.")
    header = first[start][1]
    body = first[start + has_header :]
    names = _names(header if has_header else [""] * max(len(header), median_high(len(cells) for _, cells in body)))
    columns = choose_columns(source, names, [dict(zip(names, cells, strict=False)) for _, cells in body])
    source.options.note(f"{source.name}: {'' if has_header else 'no header; '}{columns.describe()}")
    width, text_place = len(names), names.index(columns.roles["text"])
    for number, cells in chain(body, filled):
        if has_header and cells == header:
            source.options.warn(f"{source.name}, {unit} {number}: passed over a repeated header.")
            continue
        item = columns.item(dict(zip(names, cells, strict=False)), number, unit)
        if ragged and (len(cells) <= text_place or (len(cells) > width and filled_texts(cells[width:]))):
            message = f"{source.name}, {unit} {number}: {len(cells)} cells where the table has {width}. {ragged}."
            item = Unreadable(item.id, message, item.row)
        yield item
