"""JSON Lines, and JSON: a list of records, one record, a wrapper around a list, or pandas' layouts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from urdutc.corpus.columns import SAMPLE_ROWS, has_role, is_prose, role_of
from urdutc.corpus.document import Item, Unreadable
from urdutc.corpus.formats.records import Record, read_records
from urdutc.corpus.formats.table import read_rows
from urdutc.corpus.options import MAX_NESTING
from urdutc.corpus.source import Source

_DECODER = json.JSONDecoder(strict=False)
_TOO_LONG = "a number is too long to read. Quote it"
_TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep. Flatten it"


def read(source: Source) -> Iterator[Item]:
    if _is_line_by_line(source):
        return read_records(source, _line_records(source), "line")
    text = source.decode(source.read_whole())
    try:
        values = [value for whole in _values(text) for value in _unwrap(whole)]
    except json.JSONDecodeError as error:
        raise source.error(f"line {error.lineno}, column {error.colno} is not JSON ({error.msg}). Mend it") from error
    except RecursionError as error:
        raise source.error(_TOO_DEEP) from error
    except ValueError as error:
        raise source.error(_TOO_LONG) from error
    if not values:
        source.options.warn(f"{source.name}: the file has no records.")
    elif all(isinstance(value, list) for value in values) and not _too_deep(values):
        return read_rows(source, enumerate(values, 1), "record")
    records = ((number, _record(source, value, number, "record")) for number, value in enumerate(values, 1))
    return read_records(source, records, "record")


def _is_line_by_line(source: Source) -> bool:
    first, _, rest = (part.strip() for part in source.sample.strip().partition("\n"))
    if first in ("{", "[") or first.startswith("[{"):
        return False
    if source.suffix in (".jsonl", ".ndjson"):
        return True
    return first.startswith("{") and (
        rest.startswith("{") or (not rest and source.suffix != ".json" and first[-1] != "}")
    )


def _values(text: str) -> Iterator[Any]:
    """The JSON values in a text, one after another."""
    position, start = 0, re.compile(r"\S")
    while found := start.search(text, position):
        value, position = _DECODER.raw_decode(text, found.start())
        yield value


def _line_records(source: Source) -> Iterator[tuple[int, Record | Unreadable]]:
    for number, line in enumerate(source.lines(), 1):
        if not line or line.isspace():
            continue
        try:
            yield number, _record(source, _DECODER.decode(line), number, "line")
        except json.JSONDecodeError as error:
            problem = f"not JSON at column {error.pos + 1} ({error.msg}). Mend or remove the line"
            yield number, _unreadable(source, number, "line", problem)
        except RecursionError:
            yield number, _unreadable(source, number, "line", _TOO_DEEP)
        except ValueError:
            yield number, _unreadable(source, number, "line", _TOO_LONG)


def _unwrap(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    fields = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [
            dict(zip(value["columns"], row, strict=False)) if isinstance(row, list) else row for row in value["data"]
        ]
    has_body = any(isinstance(field, str) and role_of(name) == ("text", 0) for name, field in value.items())
    if not has_body and (tables := [table for table in _tables(value) if _has_prose(table)]):
        return [record for table in tables for record in table]
    named = any(role_of(name) for name in value)
    if len(fields) > 1 and all(key.isdigit() and not isinstance(field, dict | list) for key, field in value.items()):
        return [{"id": key, "text": field} for key, field in value.items()]  # a Series
    if fields and all(isinstance(field, dict) for field in fields):
        if len(fields) == 1 and not named and len(inner := _unwrap(fields[0])) > 1:
            return inner
        if not named:  # records by id
            return [{"id": key, **record} for key, record in value.items()]
        if all(field.keys() == fields[0].keys() and not any(map(role_of, field)) for field in fields):  # columns
            return [{name: column[key] for name, column in value.items()} for key in fields[0]]
    if named and all(isinstance(field, list) and len(field) == len(fields[0]) for field in fields):
        return [dict(zip(value, row, strict=True)) for row in zip(*fields, strict=True)]
    return [value]


def _tables(wrapper: Record) -> Iterator[list[Any]]:
    """Its lists of records, at any depth."""
    return (
        field for _, field in _flatten(wrapper, "") if isinstance(field, list) and field and isinstance(field[0], dict)
    )


def _has_prose(table: list[Any]) -> bool:
    fields = (field for record in table[:SAMPLE_ROWS] if isinstance(record, dict) for field in _flatten(record, ""))
    return any(has_role(name, "text") or is_prose([value]) for name, value in fields)


def _record(source: Source, value: Any, number: int, unit: str) -> Record | Unreadable:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return _unreadable(source, number, unit, "neither an object nor a string. Give each record a text field")
    for field in value.values():
        if isinstance(field, dict | list):
            if _too_deep(value):
                return _unreadable(source, number, unit, _TOO_DEEP)
            return dict(_flatten(value, ""))
    return value


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True


def _flatten(record: Record, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _unreadable(source: Source, number: int, unit: str, problem: str) -> Unreadable:
    return Unreadable(f"{source.name}:{number}", f"{source.name}, {unit} {number}: {problem}.")
