"""Writing a table as an Excel workbook. Text is stored as text."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from urdutc.atomic import replacing
from urdutc.errors import InputError
from urdutc.text.damage import printable

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits


def write_workbook(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    import xlsxwriter

    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd",
    }
    with replacing(path) as temporary, temporary.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet("urdutc")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 20)
        bold = workbook.add_format({"bold": True})
        for column, name in enumerate(header):
            sheet.write_string(0, column, name, bold)
        for number, row in enumerate(rows, 1):
            if number >= _MOST_ROWS or len(row) > _MOST_COLUMNS:
                raise InputError(f"{path}: more rows or columns than Excel holds. Write CSV instead.")
            for column, cell in enumerate(row):
                if isinstance(cell, float | datetime.date) or (isinstance(cell, int) and abs(cell) < 10**15):
                    sheet.write(number, column, cell)
                elif cell is not None:
                    text = printable(str(cell))
                    if len(text) > _LONGEST_CELL:
                        raise InputError(
                            f"{path}, row {number + 1}: {header[column]} is longer than the {_LONGEST_CELL:,} "
                            "characters that an Excel cell holds. Write CSV instead."
                        )
                    sheet.write_string(number, column, text)  # never a formula or a link
