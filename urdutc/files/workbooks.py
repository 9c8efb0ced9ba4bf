"""Writing tables as an Excel workbook. Text is stored as text, dates as dates, and numbers as numbers."""

import datetime
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from urdutc.atomic import replacing, scratch_folder
from urdutc.errors import InputError
from urdutc.files.guards import to_json
from urdutc.pages import is_urdu
from urdutc.text.damage import printable

_MOST_ROWS, _MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_NO_TIME = datetime.datetime(2000, 1, 1)  # a fixed creation time, so that the same rows give the same bytes
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 9, 70


def write_workbook(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    with open_workbook(path) as workbook:
        workbook.add_table("urdutc", header, rows)


@contextmanager
def open_workbook(path: Path) -> Iterator["Workbook"]:
    with replacing(path) as temporary, scratch_folder(path) as scratch, temporary.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True, "tmpdir": str(scratch)})
        book.set_properties({"created": _NO_TIME})
        try:
            yield Workbook(book, path)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError inside it, such as a full disk
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()


def _visibility(place: int, folded: Collection[int], hidden: Collection[int]) -> dict[str, Any]:
    """Return XlsxWriter's options for a column. The column after a folded group has the button that unfolds it."""
    if place in hidden:
        return {"hidden": True}
    if place in folded:
        return {"level": 1, "hidden": True}
    return {"collapsed": place - 1 in folded}


class Workbook:
    def __init__(self, book: Any, path: Path) -> None:
        self._book, self._path = book, path
        self._heading = book.add_format({"bold": True, "bg_color": "#DFEFE8", "bottom": 1})
        self._urdu = book.add_format({"reading_order": 2, "align": "right"})
        self._to_edit = book.add_format({"bg_color": "#FFF4CC", "font_color": "#000000"})
        self._times = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _TIME_FORMATS.items()}

    def add_table(
        self,
        name: str,
        header: list[str],
        rows: Iterable[list[Any]],
        folded: Collection[int] = (),
        hidden: Collection[int] = (),
        to_edit: Mapping[int, str] | None = None,
    ) -> None:
        """Add a sheet with a frozen header and filters.

        The first rows decide the column widths, and whether the sheet runs from right to left. A column in `to_edit` is
        coloured, and shows its hint when one of its cells is selected.
        """
        sheet, rows, to_edit = self._book.add_worksheet(name), iter(rows), to_edit or {}
        first = list(islice(rows, _MEASURED_ROWS))
        for place, column in enumerate(zip(header, *first, strict=False)):
            texts = [str(cell) for cell in column[1:] if cell is not None]
            width = max([len(column[0]) + 4, *(min(len(text), _WIDEST) + 2 for text in texts), _NARROWEST])
            if has_urdu := is_urdu(" ".join(text[:30] for text in texts)):
                sheet.right_to_left()
            style = self._urdu if has_urdu else None
            if place in to_edit:
                style = self._to_edit
            sheet.set_column(place, place, min(width, _WIDEST), style, _visibility(place, folded, hidden))
        number = 0
        for number, row in enumerate(chain([header], first, rows)):
            if number >= _MOST_ROWS or len(row) > _MOST_COLUMNS:
                raise InputError(f"{self._path}: more rows or columns than Excel holds. Write CSV instead.")
            for place, cell in enumerate(row):
                if not self._write(sheet, number, place, cell):
                    raise InputError(
                        f"{self._path}, row {number + 1}: {header[place]} is longer than the {LONGEST_CELL:,} "
                        "characters that an Excel cell holds. Write CSV instead."
                    )
        for place, hint in to_edit.items():
            sheet.data_validation(1, place, max(number, 1), place, {"validate": "any", "input_message": hint})
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(header) - 1)

    def _write(self, sheet: Any, row: int, column: int, cell: Any) -> bool:
        """Write one cell. Return False, and write nothing, if its text is too long for Excel."""
        if cell is None or cell == "" or (isinstance(cell, float) and not math.isfinite(cell)):
            return True
        kind = None
        if type(cell) is not str:
            kind = next((kind for kind in _TIME_FORMATS if isinstance(cell, kind)), None)
        if kind and getattr(cell, "year", 1900) >= 1900:
            sheet.write_datetime(row, column, cell, self._times[kind])
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
            sheet.write(row, column, cell)
        else:
            text = printable(to_json(cell) if isinstance(cell, list | dict) else str(cell))
            if len(text) > LONGEST_CELL:
                return False
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would mistake it for its own markup
                sheet.write_rich_string(row, column, text[0], self._urdu, text[1:])
            else:
                sheet.write_string(row, column, text, None if row else self._heading)  # never a formula or a link
        return True
