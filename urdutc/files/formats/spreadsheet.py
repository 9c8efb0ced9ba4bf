"""Excel and OpenDocument workbooks: every visible sheet is a table."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from urdutc.documents import Unreadable
from urdutc.errors import InputError, Message, message_of
from urdutc.files.archives import open_zip
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.cells import is_prose
from urdutc.files.column_names import COUNTS_HEADER, COUNTS_SHEET, name_key, names_a_body
from urdutc.files.isolation import isolated
from urdutc.files.options import FREE_WHOLE_EXPANSION, MEGABYTE
from urdutc.files.rows import read_rows
from urdutc.files.source import Source

_HEADER_ROWS = 30
_FREE_CELLS, _CELLS_PER_FILLED = 4_000_000, 20
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*><(?!/)""")
Sheet = list[list[Any]]


def read(source: Source) -> Iterator[ItemOrBlock]:
    data = source.read_whole()
    if data.startswith(b"PK"):
        _check_extents(source, open_zip(source, io.BytesIO(data), FREE_WHOLE_EXPANSION))
    names, sheets = _sheets(source, data)
    if len(sheets) > 1 and sheets.get(COUNTS_SHEET, [])[:1] == [COUNTS_HEADER]:
        names.remove(COUNTS_SHEET)
        del sheets[COUNTS_SHEET]
    # If some sheets hold texts, the others are probably a cover page or notes.
    tables = [name for name, rows in sheets.items() if _holds_texts(source, rows[:_HEADER_ROWS])] or list(sheets)
    for name in names:
        if tables == [name]:
            yield from _read_sheet(source, sheets[name])
        elif name in tables:
            yield from _read_one_of_several(replace(source, name=f"{source.name}[{name}]"), sheets[name])
        elif source.options.sheet is None:
            fact = f"{source.name}: skipped the sheet {name!r}: it is hidden, or has no texts."
            source.options.warn(Message(fact, "To read it, give {sheet}."))


def _read_sheet(source: Source, sheet: Sheet) -> Iterator[ItemOrBlock]:
    return read_rows(source, enumerate((list(map(_cell, row)) for row in sheet), 1), "row")


def _read_one_of_several(source: Source, sheet: Sheet) -> Iterator[ItemOrBlock]:
    """Read a sheet. Report an error as an item, so that the other sheets are still read."""
    try:
        yield from _read_sheet(source, sheet)
    except InputError as error:
        source.options.lost(source.name)
        yield Unreadable(source.name, message_of(error))


def _cell(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return None if value == "" else value


def _sheets(source: Source, data: bytes) -> tuple[list[str], dict[str, Sheet]]:
    """Return the names of all the sheets, and the cells of the sheets to read."""
    wish = None if source.options.sheet is None else str(source.options.sheet)
    names, *parts = isolated("workbook", len(data), data, wish)
    sheets: dict[str, Sheet] = {}
    for name, rows in parts:
        sheets.setdefault(name, []).extend(rows)
    if wish is not None and not sheets:
        raise source.error(f"no sheet {wish!r} among {', '.join(map(repr, names))}", "Give one of them as {sheet}")
    return names, sheets


def _check_extents(source: Source, archive: zipfile.ZipFile) -> None:
    """Refuse a sheet that is huge but nearly empty.

    calamine allocates every cell up to the last filled one, so one stray cell could use gigabytes of memory.
    """
    for entry in archive.infolist():
        if not re.search(r"(?i)worksheets/[^/]+$|sheet\d*\.xml$", entry.filename):
            continue
        filled, last_column, last_row, rest = 0, b"A", 0, b""
        with archive.open(entry) as stream:
            while part := stream.read(MEGABYTE):
                if cells := _FILLED_CELL.findall(rest + part):
                    columns, rows = zip(*cells, strict=True)
                    last_column = max({last_column, *columns}, key=_column_number)
                    filled, last_row = filled + len(cells), max(last_row, *map(int, set(rows)))
                rest = part[-300:]
        if _column_number(last_column) * last_row > _FREE_CELLS + _CELLS_PER_FILLED * filled:
            fact = f"a sheet reaches to column {last_column.decode()} and row {last_row:,}, nearly all of it empty"
            raise source.error(
                f"{fact}, which is over the limit of {_FREE_CELLS:,} empty cells", "Delete the stray cells there"
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _holds_texts(source: Source, rows: Sheet) -> bool:
    """True if the rows name a text column or the column that the user asked for, or if they have Urdu prose."""
    names = {cell for row in rows for cell in row if isinstance(cell, str) and 0 < len(cell) < 60}
    wanted = name_key(str(source.options.text_column or ""))
    named = any(names_a_body(name) or (wanted and name_key(name) == wanted) for name in names)
    return named or sum(any(is_prose([cell]) and not str(cell).isascii() for cell in row) for row in rows) > 1
