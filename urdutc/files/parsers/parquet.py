"""Yields a Parquet file's size and class names, and then its rows, a few at a time."""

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
        # In a highly compressed file, many rows may repeat one huge value. Such a file is read one row at a time.
        at_once = _ROWS_AT_ONCE if declared < _USUAL_COMPRESSION * size else 1
        for batch in table.iter_batches(at_once, use_threads=False):
            columns = [_decoded(column) for column in batch.columns]
            cells = dict(zip(batch.schema.names, map(_values, columns), strict=True))
            yield {"bytes": sum(column.nbytes for column in columns), "cells": cells}


def _decoded(column: Any) -> Any:
    """Expand a dictionary column. Otherwise its size would be that of the whole dictionary, and not of this batch."""
    return column.dictionary_decode() if pyarrow.types.is_dictionary(column.type) else column


def _values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except (ValueError, LookupError, OverflowError):
        if not pyarrow.types.is_temporal(column.type):
            raise
        # A time in an unknown zone, or after the year 9999, is returned as the number that the file stores.
        return column.view(pyarrow.int64() if column.type.bit_width == 64 else pyarrow.int32()).to_pylist()


def _class_names(table: Any) -> dict[str, list[str]]:
    """Return the class names of each column. Hugging Face stores labels as numbers, with the names in the metadata."""
    try:
        features = json.loads(table.schema_arrow.metadata[b"huggingface"])["info"]["features"].items()
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}
    found = {}
    for column, feature in features:
        feature = feature[0] if isinstance(feature, list) and feature else feature
        # The item type of a list of labels.
        feature = feature.get("feature", feature) if isinstance(feature, dict) else None
        if (
            isinstance(feature, dict)
            and feature.get("_type") == "ClassLabel"
            and isinstance(feature.get("names"), list)
        ):
            found[column] = feature["names"]
    return found
