"""A label file has labels for rows of public files. It has none of their text, so it can be shared."""

import csv
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from urdutc.errors import InputError

_COLUMNS = ["source", "file", "row", "labels"]


class RowName(NamedTuple):
    source: str
    file: str
    row: int  # from 1 after a table's header; 0 for a file that is one document


class Listed(NamedTuple):
    """The labels and other fields that one line of a label file gives to a row."""

    labels: list[str]
    further_fields: dict[str, list[str]]  # any columns after `labels`, such as tags. Each is a list, and may be empty


def read_label_file(path: Path) -> dict[RowName, list[Listed]]:
    """Return the lines of the label file, grouped by the row that they name.

    A row that is named twice is used twice.
    """
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: the label file can't be read ({error}). Give a TSV file in UTF-8.") from error
    rows = [(number, cells) for number, cells in enumerate(csv.reader(lines, delimiter="\t"), 1) if any(cells)]
    header = [cell.strip().lower() for cell in rows[0][1]] if rows else []
    if header[: len(_COLUMNS)] != _COLUMNS:
        raise InputError(f"{path}: its first line should be {', '.join(_COLUMNS)}, separated by tabs. Fix that line.")
    listed: dict[RowName, list[Listed]] = {}
    for number, cells in rows[1:]:
        if not len(_COLUMNS) <= len(cells) <= len(header) or not cells[2].strip().isdecimal() or not _names(cells[3]):
            raise InputError(
                f"{path}, line {number}: expected a source, a file, a row number and labels. Fix the line."
            )
        # An editor may have trimmed the tabs of empty cells from the line's end.
        further = zip_longest(header[len(_COLUMNS) :], cells[len(_COLUMNS) :], fillvalue="")
        line = Listed(_names(cells[3]), {field: _names(cell) for field, cell in further if field})
        listed.setdefault(RowName(cells[0].strip(), cells[1].strip(), int(cells[2])), []).append(line)
    return listed


def _names(cell: str) -> list[str]:
    return [name for name in map(str.strip, cell.split(",")) if name]
