"""Writing a header and rows as CSV, TSV, JSON Lines or a workbook, with users' text kept as text."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from urdutc.files.output import text_output
from urdutc.text.encoding import BOM

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _flat(cell: Any) -> Any:
    return to_json(cell) if isinstance(cell, list) else cell


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula. An apostrophe in front keeps it text."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    return _flat(cell)


def delimited(rows: Iterable[Iterable[Any]], format: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="," if format == "csv" else "\t").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def write_pieces(pieces: Iterable[str], path: Path | None, format: str) -> None:
    """Text in `format`, to a file or, piece by piece, to standard output."""
    with text_output(path) if path else nullcontext(sys.stdout) as file:
        if path and format in ("csv", "tsv"):
            file.write(BOM)  # without it, Excel doesn't take the file for UTF-8
        for piece in pieces:
            file.write(piece)
            if not path:
                file.flush()


def write_table(header: list[str], rows: Iterable[list[Any]], path: Path | None, format: str) -> None:
    if path and format == "xlsx":
        from urdutc.files.workbooks import write_workbook

        write_workbook(path, header, (list(map(_flat, row)) for row in rows))
    elif format == "jsonl":
        write_pieces((to_json(dict(zip(header, row, strict=True))) + "\n" for row in rows), path, format)
    else:
        write_pieces((delimited([row], format) for row in chain([header], rows)), path, format)
