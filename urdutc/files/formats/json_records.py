"""JSON Lines, and JSON in any of the layouts that `json_layouts` knows."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import orjson

from urdutc.documents import Unreadable
from urdutc.files.blocks import ItemOrBlock, LineRun, lines_or_runs
from urdutc.files.dialects import Record
from urdutc.files.formats.json_layouts import flat_record, records_in
from urdutc.files.options import MAX_NESTING
from urdutc.files.records import NumberedRecord, RecordRun, read_records
from urdutc.files.rows import read_rows
from urdutc.files.source import Source

_DECODER = json.JSONDecoder(strict=False)
_TOO_LONG = "a number is too long to read. Put it in quotes"
_TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep. Flatten it"


def read(source: Source) -> Iterator[ItemOrBlock]:
    if is_line_by_line(source):
        return read_records(source, _records_and_runs(source), "line")
    text = source.decode(source.read_whole(marks=b"{[,"))
    try:
        values = [value for whole in _values(text) for value in records_in(whole)]
    except json.JSONDecodeError as error:
        raise source.error(f"line {error.lineno}, column {error.colno} is not JSON ({error.msg}). Fix it") from error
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


def is_line_by_line(source: Source) -> bool:
    first, _, rest = (part.strip() for part in source.sample.strip().partition("\n"))
    if first in ("{", "[") or first.startswith("[{"):
        return False
    if source.suffix in (".jsonl", ".ndjson"):
        return True
    if not first.startswith("{"):
        return False
    if source.is_live and not rest and _is_one_record(first):
        return True
    runs_past_the_sample = not rest and first[-1] != "}"
    return rest.startswith("{") or (runs_past_the_sample and source.suffix != ".json")


def _is_one_record(line: str) -> bool:
    try:
        value = _DECODER.decode(line)
        return records_in(value) == [value]
    except (ValueError, RecursionError):
        return False


def _values(text: str) -> Iterator[Any]:
    """Yield the JSON values in a text, one after another."""
    position, start = 0, re.compile(r"\S")
    while found := start.search(text, position):
        value, position = _DECODER.raw_decode(text, found.start())
        yield value


def _records_and_runs(source: Source) -> Iterator[NumberedRecord | RecordRun]:
    for each in lines_or_runs(source):
        if not isinstance(each, LineRun):
            yield from _line_records(source, [each])
        elif records := _ordinary_records(source, each):
            yield RecordRun(records, each.numbers, _line_records(source, each.numbered()))
        else:
            yield from _line_records(source, each.numbered())


def _ordinary_records(source: Source, run: LineRun) -> list[Any] | None:
    """Parse the lines with orjson. Return None unless every line is an object in strict JSON.

    The caller then uses Python's decoder, which is slower but accepts more, such as NaN.
    """
    try:
        records = list(map(orjson.loads, run.lines))
    except orjson.JSONDecodeError:
        return None
    if set(map(type, records)) != {dict}:
        return None
    fields = chain.from_iterable(map(dict.values, records))
    has_nested_fields = not {dict, list}.isdisjoint(map(type, fields))
    if has_nested_fields:
        records = [_record(source, record, number, "line") for number, record in enumerate(records, run.first)]
    return records if set(map(type, records)) == {dict} else None


def _line_records(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[NumberedRecord]:
    for number, line in lines:
        if not line or line.isspace():
            continue
        try:
            yield number, _record(source, _DECODER.decode(line), number, "line")
        except json.JSONDecodeError as error:
            problem = f"not JSON at column {error.pos + 1} ({error.msg}). Fix or remove the line"
            yield number, _unreadable(source, number, "line", problem)
        except RecursionError:
            yield number, _unreadable(source, number, "line", _TOO_DEEP)
        except ValueError:
            yield number, _unreadable(source, number, "line", _TOO_LONG)


def _record(source: Source, value: Any, number: int, unit: str) -> Record | Unreadable:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return _unreadable(source, number, unit, "neither an object nor a string. Give each record a text field")
    for field in value.values():
        if isinstance(field, dict | list):
            if _too_deep(value):
                return _unreadable(source, number, unit, _TOO_DEEP)
            return flat_record(value)
    return value


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True


def _unreadable(source: Source, number: int, unit: str, problem: str) -> Unreadable:
    return Unreadable(f"{source.name}:{number}", f"{source.name}, {unit} {number}: {problem}.")
