"""Writing a table as Parquet. The rows are kept in a temporary file until every column's type is known."""

import datetime
import pickle
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from urdutc.extras import require
from urdutc.files.guards import to_json
from urdutc.files.output import binary_output
from urdutc.text.damage import printable

_GROUP_BYTES = 16 << 20


def write_parquet(path: Path, header: list[str], parts: Iterable[list[list[Any]]]) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    kinds: list[set[Any]] = [set() for _ in header]
    with tempfile.TemporaryFile() as spool:
        count = 0
        for rows in parts:
            columns = list(zip(*rows, strict=True))
            for seen, column in zip(kinds, columns, strict=True):
                seen.update(map(_kind, column))
            pickle.dump(columns, spool)
            count += 1
        spool.seek(0)
        types = [_column_type(arrow, seen - {type(None)}) for seen in kinds]
        schema = arrow.schema([(printable(name), kind) for name, (kind, _) in zip(header, types, strict=True)])
        with binary_output(path) as file, parquet.ParquetWriter(file, schema) as writer:
            group, size = [], 0
            for left in reversed(range(count)):
                typed = zip(pickle.load(spool), types, strict=True)
                cells = [[cell if cell is None else convert(cell) for cell in column] for column, (_, convert) in typed]
                group.append(arrow.record_batch(cells, schema=schema))
                size += group[-1].nbytes
                if size > _GROUP_BYTES or not left:
                    writer.write_table(arrow.Table.from_batches(group))
                    group, size = [], 0


def _kind(cell: Any) -> Any:
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return list[str]
    if isinstance(cell, datetime.datetime):
        return datetime.timezone if cell.tzinfo else datetime.datetime
    return str if type(cell) is int and abs(cell) >= 2**63 else type(cell)


def _column_type(arrow: Any, kinds: set[Any]) -> tuple[Any, Callable[[Any], Any]]:
    """Return the column's Arrow type, and a function that converts a cell to it. Mixed kinds become text."""
    plain = {
        bool: arrow.bool_(),
        int: arrow.int64(),
        datetime.datetime: arrow.timestamp("us"),
        datetime.timezone: arrow.timestamp("us", "UTC"),
        datetime.date: arrow.date32(),
        datetime.time: arrow.time64("us"),
        datetime.timedelta: arrow.duration("us"),
    }
    if len(kinds) == 1 and (kind := next(iter(kinds))) in plain:
        return plain[kind], lambda cell: cell
    if kinds and kinds <= {int, float}:
        return arrow.float64(), float
    if kinds == {list[str]}:
        return arrow.list_(arrow.string()), lambda cell: list(map(printable, cell))
    return arrow.string(), lambda cell: printable(to_json(cell) if isinstance(cell, list | dict) else str(cell))
