"""Yields the names of a workbook's sheets, and then the rows of each sheet that is wanted."""

import io
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from urdutc.files.column_names import name_key
from urdutc.files.faults import ParserError

_ROWS_AT_ONCE = 100


def parse(data: bytes, wish: str | None) -> Iterator[Any]:
    """`wish` is the name or the number of the sheet to read. If it is None, every visible sheet is read."""
    workbook = _by_calamine(lambda: CalamineWorkbook.from_filelike(io.BytesIO(data)))
    yield workbook.sheet_names
    visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    for name in visible if wish is None else _asked_for(wish, workbook.sheet_names)[:1]:
        rows = _by_calamine(lambda name=name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False))
        for start in range(0, len(rows) or 1, _ROWS_AT_ONCE):
            yield name, rows[start : start + _ROWS_AT_ONCE]


def _by_calamine(call: Any) -> Any:
    try:
        return call()
    except BaseException as error:  # a Rust panic, for example on an impossible date, is not an Exception
        raise ParserError(f"the workbook can't be read ({error})") from None


def _asked_for(wish: str, names: list[str]) -> list[str]:
    alike = [name for name in names if name == wish] or [name for name in names if name_key(name) == name_key(wish)]
    return alike or (names[int(wish) - 1 : int(wish)] if wish.isdecimal() and int(wish) else [])
