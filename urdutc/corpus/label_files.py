"""A label file: labels for rows of public files, without their text, so that it can be passed on."""

import csv
from pathlib import Path
from typing import NamedTuple

from urdutc.errors import InputError

_COLUMNS = ["source", "file", "row", "labels"]


class RowName(NamedTuple):
    source: str
    file: str
    row: int  # from 1 after a table's header; 0 for a file that is one document


def read_label_file(path: Path) -> dict[RowName, list[list[str]]]:
    """For each row, the labels of every line that names it: a row that is named twice is taken twice."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: the label file can't be read ({error}). Give a TSV file in UTF-8.") from error
    rows = [(number, cells) for number, cells in enumerate(csv.reader(lines, delimiter="\t"), 1) if any(cells)]
    if not rows or [cell.strip().lower() for cell in rows[0][1]] != _COLUMNS:
        raise InputError(f"{path}: its first line should be {', '.join(_COLUMNS)}, with tabs between. Mend it there.")
    labels: dict[RowName, list[list[str]]] = {}
    for number, cells in rows[1:]:
        if len(cells) != len(_COLUMNS) or not cells[2].strip().isdecimal() or not cells[3].strip(" ,"):
            raise InputError(f"{path}, line {number}: not a source, a file, a row number and labels. Mend it there.")
        name = RowName(cells[0].strip(), cells[1].strip(), int(cells[2]))
        labels.setdefault(name, []).append([label for label in map(str.strip, cells[3].split(",")) if label])
    return labels
