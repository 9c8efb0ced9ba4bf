"""Excel and OpenDocument workbooks: every visible sheet is a table."""

import io
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from urdutc.documents import Item
from urdutc.files.archives import open_zip
from urdutc.files.cells import is_prose
from urdutc.files.column_names import name_key, names_a_body
from urdutc.files.rows import read_rows
from urdutc.files.source import Source

_HEADER_ROWS = 30


def read(source: Source) -> Iterator[Item]:
    data = source.read_whole()
    if data.startswith(b"PK"):
        open_zip(source, io.BytesIO(data))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise source.error(f"the workbook can't be read ({error}). Save it again as .xlsx or CSV") from error
    # Beside sheets that hold texts, any other is a cover or notes.
    tables = [name for name, rows in sheets.items() if _holds_texts(source, rows[:_HEADER_ROWS])] or list(sheets)
    for name in (sheet.name for sheet in workbook.sheets_metadata):
        if name not in tables:
            source.options.warn(f"{source.name}: passed over the sheet {name!r}: it is hidden, or has no texts.")
            continue
        sheet_source = replace(source, name=f"{source.name}[{name}]") if len(tables) > 1 else source
        rows = ([int(c) if isinstance(c, float) and c.is_integer() else c for c in row] for row in sheets[name])
        yield from read_rows(sheet_source, enumerate(rows, 1), "row")


def _holds_texts(source: Source, rows: list[list]) -> bool:
    """It names a body column, or the one that was asked for, or has rows of Urdu prose."""
    names = {cell for row in rows for cell in row if isinstance(cell, str) and 0 < len(cell) < 60}
    wanted = name_key(source.options.text_column or "")
    named = any(names_a_body(name) or (wanted and name_key(name) == wanted) for name in names)
    return named or sum(any(is_prose([cell]) and not str(cell).isascii() for cell in row) for row in rows) > 1
