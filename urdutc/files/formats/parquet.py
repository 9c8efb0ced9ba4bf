"""Parquet files, read a few rows at a time."""

import importlib.util
import os
from collections.abc import Iterator
from typing import Any

from urdutc.errors import MissingExtraError
from urdutc.extras import require
from urdutc.files.archives import check_expansion
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.columns import check_width
from urdutc.files.dialects import Record
from urdutc.files.formats.json_layouts import flatten
from urdutc.files.isolation import isolated
from urdutc.files.records import read_records
from urdutc.files.source import Source

_ROW_BYTES = 100  # the least size counted for a row, because a million equal rows take almost no space in the file


def read(source: Source) -> Iterator[ItemOrBlock]:
    try:
        if not importlib.util.find_spec("pyarrow"):  # only the worker imports it
            require("pyarrow", "parquet")
    except MissingExtraError as error:
        raise source.error(f"it is Parquet. {str(error).removesuffix('.')}") from error
    return read_records(source, enumerate(_records(source), 1), "row")


def _records(source: Source) -> Iterator[Record]:
    file = source.path or source.read_whole()
    size = len(file) if isinstance(file, bytes) else os.path.getsize(file)
    pieces = isolated("parquet", size, file, size)
    about, unpacked = next(pieces), 0
    check_width(source, about["columns"])
    check_expansion(source, max(about["bytes"], _ROW_BYTES * about["rows"]), size)
    if not about["rows"]:
        source.options.warn(f"{source.name}: the table is empty.")
    for batch in pieces:
        unpacked += batch["bytes"]
        check_expansion(source, unpacked, size)
        cells = batch["cells"]
        for column in about["classes"].keys() & cells.keys():
            cells[column] = [_class_name(number, about["classes"][column]) for number in cells[column]]
        for row in zip(*cells.values(), strict=True):
            yield {
                name: cell.decode(errors="surrogateescape") if type(cell) is bytes else cell
                for name, cell in flatten(dict(zip(cells, row, strict=True)))
            }


def _class_name(number: Any, names: list[str]) -> Any:
    """Return the name of a class number, or the names for a list of them. Hugging Face writes -1 for no label."""
    if isinstance(number, list):
        return [_class_name(each, names) for each in number if each != -1]
    if number == -1:
        return None
    return names[number] if type(number) is int and 0 <= number < len(names) else number
