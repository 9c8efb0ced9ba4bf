"""Escaping users' text for each output format, so that it is never taken for code or markup, and unescaping it."""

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
    """Put an apostrophe before a text that starts like a formula, so that a spreadsheet doesn't run it."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    return to_json(cell) if isinstance(cell, list | dict) else cell


def from_csv(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and for_csv(cell[1:]) == cell else cell


def to_json(value: Any) -> str:
    """Encode the value as JSON. NaN and infinity become null, because JSON doesn't have them."""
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
    """Put the text on one line, with a backslash before each word that starts like a label."""
    return _LABEL_MARK.sub(r"\\", " ".join(text.split()))


def from_fasttext(text: str) -> str:
    return _GUARDED_LABEL_MARK.sub("", text)


def for_arff(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", " ".join(text.split())) + "'"
