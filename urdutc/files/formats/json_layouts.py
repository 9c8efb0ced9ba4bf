"""Finding the records in a JSON value: a list, one record, a wrapper around lists, or one of pandas' layouts."""

from collections.abc import Iterator
from typing import Any

from urdutc.files.cells import cell_text, is_choice, is_prose
from urdutc.files.column_names import has_role, names_a_body, role_of
from urdutc.files.dialects import Record
from urdutc.files.label_tools import is_label_studio_task, with_choices_as_fields
from urdutc.files.ninjs import is_ninjs, stories_in, with_plain_fields
from urdutc.files.source import SAMPLE_ROWS

_LISTS = "items entries articles stories posts news documents docs records results data".split()
Records = list[Any] | None  # None if the object has another layout


def records_in(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if is_ninjs(value) or is_label_studio_task(value):
        return stories_in(value)
    for layout in (_columns_and_data, _wrapper, _series, _records_by_id, _columns_by_index, _columns_as_lists):
        if value and (records := layout(value)) is not None:
            return records
    return [value]


def flat_record(value: Record) -> Record:
    """Flatten a record that has nested fields. ninjs items and Label Studio tasks are simplified first."""
    if is_ninjs(value):
        value = with_plain_fields(value)
    elif is_label_studio_task(value):
        value = with_choices_as_fields(value)
    return dict(flatten(value))


def flatten(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the record's fields as (name, value). A nested field is named `a.b`."""
    for name, value in record.items():
        if isinstance(value, dict) and value and not is_choice(value):
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _columns_and_data(value: Record) -> Records:
    """{"columns": [...], "data": [[...], ...]}"""
    if not (isinstance(value.get("columns"), list) and isinstance(value.get("data"), list)):
        return None
    return [
        dict(zip(map(cell_text, value["columns"]), row, strict=False)) if isinstance(row, list) else row
        for row in value["data"]
    ]


def _wrapper(value: Record) -> Records:
    """{"count": 2, "response": {"docs": [{...}, {...}]}}

    An object with its own text, such as an article with its comments, is one record and not a wrapper. The exception is
    a list whose name is in `_LISTS`, such as "articles".
    """
    has_text = any(isinstance(field, str) and names_a_body(name) for name, field in value.items())
    fields = (field for name, field in flatten(value) if not has_text or name.rpartition(".")[2].lower() in _LISTS)
    lists = (field for field in fields if isinstance(field, list) and field and isinstance(field[0], dict))
    groups = (_inner_records(records) or records for records in lists)
    return [record for records in groups if _has_prose(records) for record in records] or None


def _inner_records(groups: list[Any]) -> list[Any]:
    """[{"name": "a chat", "messages": [{"text": ...}]}]

    Return the members of the groups, but only if the members have texts and the groups themselves don't.
    """
    if not all(isinstance(group, dict) for group in groups) or _names_a_text(groups) or is_ninjs(groups[0]):
        return []
    records = [record for group in groups for record in _wrapper(group) or []]
    return records if _names_a_text(records) else []


def _names_a_text(records: list[Any]) -> bool:
    return any(has_role(name, "text") or has_role(name, "title") for name, _ in _sample_fields(records))


def _sample_fields(records: list[Any]) -> Iterator[tuple[str, Any]]:
    return (
        field for record in records[:SAMPLE_ROWS] if isinstance(record, dict) for field in flat_record(record).items()
    )


def _series(value: Record) -> Records:
    """{"0": "a text", "1": "a text"}"""
    if len(value) < 2 or not all(key.isdigit() and not isinstance(text, dict | list) for key, text in value.items()):
        return None
    return [{"id": key, "text": text} for key, text in value.items()]


def _records_by_id(value: Record) -> Records:
    """{"a": {...}, "b": {...}}, perhaps under one more key."""
    if any(map(role_of, value)) or not _all_of(dict, value):
        return None
    if len(value) == 1 and len(inner := records_in(*value.values())) > 1:
        return inner
    return [{"id": key, **record} for key, record in value.items()]


def _columns_by_index(value: Record) -> Records:
    """{"text": {"0": ..., "1": ...}, "label": {"0": ..., "1": ...}}"""
    if not _all_of(dict, value):
        return None
    index = next(iter(value.values())).keys()
    if any(map(role_of, index)) or any(column.keys() != index for column in value.values()):
        return None
    return [{name: column[key] for name, column in value.items()} for key in index]


def _columns_as_lists(value: Record) -> Records:
    """{"text": [...], "label": [...]}"""
    if not (any(map(role_of, value)) and _all_of(list, value) and len(set(map(len, value.values()))) == 1):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]


def _all_of(kind: type, value: Record) -> bool:
    return all(isinstance(field, kind) for field in value.values())


def _has_prose(records: list[Any]) -> bool:
    return any(has_role(name, "text") or is_prose([value]) for name, value in _sample_fields(records))
