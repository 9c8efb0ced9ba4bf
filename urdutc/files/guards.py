"""Users' text stays text: one guard for each kind of place that it is written to, and the way back."""

import json
import math
import re
from typing import Any

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_LABEL_MARK = re.compile(r"(?<!\S)(?=\\*__label__)")
_GUARDED_LABEL_MARK = re.compile(r"(?<!\S)\\(?=\\*__label__)")
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode


def for_csv(cell: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula. An apostrophe in front keeps it text."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    return to_json(cell) if isinstance(cell, list | dict) else cell


def from_csv(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and for_csv(cell[1:]) == cell else cell


def to_json(value: Any) -> str:
    """JSON has no NaN or infinity, so they become null."""
    try:
        return _encode_json(value)
    except ValueError:
        return _encode_json(_finite(value))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def for_fasttext(text: str) -> str:
    """A word that starts like a label gets a backslash in front."""
    return _LABEL_MARK.sub(r"\\", " ".join(text.split()))


def from_fasttext(text: str) -> str:
    return _GUARDED_LABEL_MARK.sub("", text)


def for_arff(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", " ".join(text.split())) + "'"
