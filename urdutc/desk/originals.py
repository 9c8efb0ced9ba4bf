"""Storing each story's original row as JSON. Dates keep their types, and the title and text are not stored twice."""

import datetime
import json
from collections.abc import Sequence
from typing import Any

from urdutc.documents import Document, Item

_TIMES: dict[str, Any] = {"datetime": datetime.datetime, "date": datetime.date, "time": datetime.time}
_TEXT, _TITLE = {"$": "text"}, {"$": "title"}


def original_row(item: Item) -> dict[str, Any]:
    if not isinstance(item, Document):
        return item.row or {"id": item.id}
    if not item.row:
        return {"id": item.id, **({"title": _TITLE} if item.title else {}), **item.meta, "text": _TEXT}
    text, title = item.text, item.title or item.text

    def stored(cell: Any) -> Any:
        if cell == text:
            return _TEXT
        return _TITLE if cell == title else cell

    return {name: stored(cell) for name, cell in item.row.items()}


def to_json(rows: Sequence[dict[str, Any]]) -> str:
    return json.dumps(rows, default=_tagged)


def _tagged(cell: Any) -> Any:
    """Encode a cell that JSON has no type for. It uses `isinstance`, because pandas subclasses the time types."""
    if isinstance(cell, datetime.timedelta):
        return {"$": "timedelta", "value": cell.total_seconds()}
    kind = next((kind for kind, time_type in _TIMES.items() if isinstance(cell, time_type)), None)
    return {"$": kind, "value": cell.isoformat()} if kind else str(cell)


def restored(row: dict[str, Any], title: str, text: str) -> dict[str, Any]:
    """Turn a stored row back into the original row.

    A dict with the key "$" is always one of our markers, because the readers flatten the user's nested objects.
    """

    def cell(stored: Any) -> Any:
        if not isinstance(stored, dict) or "$" not in stored:
            return stored
        if stored["$"] in _TIMES:
            return _TIMES[stored["$"]].fromisoformat(stored["value"])
        if stored["$"] == "timedelta":
            return datetime.timedelta(seconds=stored["value"])
        return text if stored == _TEXT else title

    return {name: cell(stored) for name, stored in row.items()}
