"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import IO, Any

from urdutc.documents import Item
from urdutc.errors import MissingExtraError
from urdutc.extras import require
from urdutc.files.archives import check_expansion
from urdutc.files.column_choice import check_width
from urdutc.files.dialects import Record
from urdutc.files.formats.json_layouts import flatten
from urdutc.files.records import read_records
from urdutc.files.source import Source

_ROWS_AT_ONCE = 1000
_USUAL_COMPRESSION = 50
_ROW_BYTES = 100  # what a row counts for at least, since a million equal ones take no room in the file


def read(source: Source) -> Iterator[Item]:
    try:
        arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    except MissingExtraError as error:
        raise source.error(f"it is Parquet. {str(error).removesuffix('.')}") from error
    with source.seekable() as file:
        try:
            yield from read_records(source, enumerate(_records(source, parquet, file), 1), "row")
        except (arrow.ArrowException, OverflowError) as error:
            raise source.error(
                f"the Parquet file is cut short or damaged ({error})", "Copy or export it again"
            ) from error


def _records(source: Source, parquet: Any, file: IO[bytes]) -> Iterator[Record]:
    size = file.seek(0, 2)
    table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    declared = sum(table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups))
    check_width(source, table.metadata.num_columns)
    check_expansion(source, max(declared, _ROW_BYTES * table.metadata.num_rows), size)
    if not table.metadata.num_rows:
        source.options.warn(f"{source.name}: the table is empty.")
    unpacked = 0
    # One huge value may stand for any number of rows.
    for batch in table.iter_batches(_ROWS_AT_ONCE if declared < _USUAL_COMPRESSION * size else 1, use_threads=False):
        unpacked += batch.nbytes
        check_expansion(source, unpacked, size)
        for row in batch.to_pylist():
            yield {
                name: cell.decode(errors="surrogateescape") if type(cell) is bytes else cell
                for name, cell in flatten(row)
            }
