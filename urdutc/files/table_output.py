"""Writing a header and rows as CSV, TSV, JSON Lines, Parquet or a workbook. Users' text never becomes a formula."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from urdutc.files.guards import for_csv, to_json
from urdutc.files.output import text_output
from urdutc.files.output_formats import TABLE_FORMATS, format_named_by
from urdutc.text.damage import for_terminal
from urdutc.text.encoding import BOM

_ROWS_AT_ONCE = 200


def delimited(rows: Iterable[Iterable[Any]], format: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="," if format == "csv" else "\t").writerows(map(for_csv, row) for row in rows)
    return buffer.getvalue()


def write_pieces(pieces: Iterable[str], path: Path | None, format: str) -> None:
    """Write pieces of text in `format` to a file. With no path, write each piece to standard output at once."""
    with text_output(path) if path else nullcontext(sys.stdout) as file:
        if path and format in ("csv", "tsv"):
            file.write(BOM)  # without it, Excel doesn't recognize the file as UTF-8
        if not path and file.isatty():
            pieces = map(for_terminal, pieces)
        for piece in pieces:
            file.write(piece)
            if not path:
                file.flush()


def write_table(header: list[str], rows: Iterable[list[Any]], path: Path | None, format: str) -> None:
    if path and format == "xlsx":
        from urdutc.files.workbooks import write_workbook

        write_workbook(path, header, rows)
    elif path and format == "parquet":
        from urdutc.files.parquet_output import write_parquet

        write_parquet(path, header, in_lists(rows))
    elif format == "jsonl":
        write_pieces((to_json(dict(zip(header, row, strict=True))) + "\n" for row in rows), path, format)
    else:
        write_pieces((delimited(part, format) for part in in_lists(chain([header], rows))), path, format)


def write_listing(header: list[str], rows: Iterable[list[Any]], path: Path) -> None:
    """Write a table as CSV, unless the file's name asks for another format."""
    write_table(header, rows, path, format_named_by(path, TABLE_FORMATS) or "csv")


def in_lists(rows: Iterable[list[Any]]) -> Iterator[list[list[Any]]]:
    rows = iter(rows)
    while part := list(islice(rows, _ROWS_AT_ONCE)):
        yield part
