"""Rows of cells to documents: finds the header, passes over blank rows, and names the columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_high
from typing import Any

from urdutc.corpus.columns import SAMPLE_ROWS, cell_text, choose_columns, is_prose, name_key, role_of
from urdutc.corpus.document import Item, Unreadable
from urdutc.corpus.source import Source

Row = tuple[int, list[Any]]
_MOST_TITLE_ROWS = 30


def _filled(cells: list[Any]) -> int:
    return sum(1 for cell in cells if cell_text(cell).strip())


def _is_blank(cells: list[Any]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)


def _find_header(source: Source, rows: list[Row]) -> tuple[int, bool]:
    """Where the table starts, and whether it starts with a header."""
    widths = [_filled(cells) for _, cells in rows]
    usual = median_high(widths)
    wanted = name_key(source.options.text_column or "")

    def known(cells: list[Any]) -> int:
        names = [text for text in map(cell_text, cells) if 0 < len(text) < 60]
        return sum(1 for name in names if role_of(name) or (wanted and name_key(name) == wanted))

    def below(place: int, column: int) -> list[Any]:
        return [cells[column] for _, cells in rows[place + 1 :] if column < len(cells) and cells != rows[place][1]]

    def is_data(place: int) -> bool:
        """Like the rows below it: with prose above prose, or with a value that comes again."""
        return any(
            (is_prose([cell]) and is_prose(below(place, column)[:1]))
            or (_filled([cell]) and cell in below(place, column))
            for column, cell in enumerate(rows[place][1])
        )

    # Of the rows that name columns, the best: a title row such as "Date:,...,Section:,..." names some too.
    candidates: list[tuple[int, int]] = []
    past_data = False
    for place, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
        full = widths[place] >= usual - 1 and (widths[place] > 1 or usual == 1)
        if known(cells) >= 2 or (known(cells) and full and not past_data and not is_data(place)):
            candidates.append((known(cells), place))
        elif widths[place] >= (usual if candidates else max(usual, 2)) and is_data(place):
            past_data = True
            if candidates:
                break
    if candidates:
        best = max(candidates)[1]
        return next(place for _, place in candidates if rows[place][1] == rows[best][1]), True
    # Unknown names: in Latin letters, short, without digits, and above prose. In doubt, every row is data.
    start = next(place for place, width in enumerate(widths) if width >= min(usual, 2))
    first = [cell_text(cell) for cell in rows[start][1]]
    above_prose = [name for column, name in enumerate(first) if is_prose(below(start, column))]
    short = all(len(name.split()) <= 2 and not name.strip().isdigit() for name in first)
    is_header = short and above_prose and "".join(above_prose).isascii() and not is_data(start)
    return (start, True) if is_header else (0, False)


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
    start, has_header = _find_header(source, first)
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
        if ragged and (len(cells) <= text_place or (len(cells) > width and _filled(cells[width:]))):
            message = f"{source.name}, {unit} {number}: {len(cells)} cells where the table has {width}. {ragged}."
            item = Unreadable(item.id, message, item._row)
        yield item
