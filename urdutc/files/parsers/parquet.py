"""A Parquet file's size, and then its rows, a few at a time."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.parquet

_ROWS_AT_ONCE = 250
_USUAL_COMPRESSION = 50


def parse(file: str | bytes, size: int) -> Iterator[dict[str, Any]]:
    stream = pyarrow.BufferReader(file) if isinstance(file, bytes) else pyarrow.OSFile(file)
    with stream:
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        about = table.metadata
        declared = sum(about.row_group(group).total_byte_size for group in range(table.num_row_groups))
        yield {"bytes": declared, "rows": about.num_rows, "columns": about.num_columns, "classes": _class_names(table)}
        # One huge value may stand for any number of rows.
        at_once = _ROWS_AT_ONCE if declared < _USUAL_COMPRESSION * size else 1
        for batch in table.iter_batches(at_once, use_threads=False):
            columns = [_decoded(column) for column in batch.columns]
            cells = dict(zip(batch.schema.names, map(_values, columns), strict=True))
            yield {"bytes": sum(column.nbytes for column in columns), "cells": cells}


def _decoded(column: Any) -> Any:
    """Every batch of a dictionary column has the whole dictionary, which says nothing of the batch's own size."""
    return column.dictionary_decode() if pyarrow.types.is_dictionary(column.type) else column


def _values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except (ValueError, LookupError, OverflowError):
        if not pyarrow.types.is_temporal(column.type):
            raise
        # A time in an unknown zone, or past the year 9999, stays the number that the file has.
        return column.view(pyarrow.int64() if column.type.bit_width == 64 else pyarrow.int32()).to_pylist()


def _class_names(table: Any) -> dict[str, list[str]]:
    """Hugging Face stores labels as numbers, and their names in the metadata. By column."""
    try:
        features = json.loads(table.schema_arrow.metadata[b"huggingface"])["info"]["features"].items()
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}
    found = {}
    for column, feature in features:
        feature = feature[0] if isinstance(feature, list) and feature else feature
        feature = feature.get("feature", feature) if isinstance(feature, dict) else None  # of a list of labels
        if (
            isinstance(feature, dict)
            and feature.get("_type") == "ClassLabel"
            and isinstance(feature.get("names"), list)
        ):
            found[column] = feature["names"]
    return found
