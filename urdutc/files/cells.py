"""What a cell, or a column of them, holds."""

import ast
import json
import re
from collections.abc import Iterable
from typing import Any

from urdutc.labels import spelling_as_read

_NOT_WORDS = re.compile(r"\s*(https?://|\[|\{|[\d\s:./+TZ-]*(GMT)?$)")
SPLIT_NAME = re.compile(r"train(ing)?|test(ing)?|dev|val(id|idation)?", re.I)
_LONGEST_LABEL = 40
_LONGEST_LIST = 10_000


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(map(cell_text, value))
    if isinstance(value, float):
        if value != value:  # NaN
            return ""
        return str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)


def filled_texts(values: Iterable[Any]) -> list[str]:
    return [text for text in map(cell_text, values) if text.strip()]


def is_prose(values: Iterable[Any]) -> bool:
    texts = filled_texts(values)
    words = sum(len(text[:500].split()) for text in texts if not _NOT_WORDS.match(text))
    return bool(texts) and words >= 3 * len(texts)


def has_words(values: Iterable[Any]) -> bool:
    return any(not _NOT_WORDS.match(text) for text in map(cell_text, values))


def look_like_labels(values: Iterable[Any]) -> bool:
    """Short and repeated, and not the names of a corpus's parts."""
    values = list(values)
    texts = filled_texts(values)
    if all(map(SPLIT_NAME.fullmatch, map(str.strip, texts))) or (
        len(texts) <= len(values) / 2 and len(set(texts)) == len(texts)
    ):
        return False
    short = all(
        (len(text) <= 2 and text[-1].isalnum()) or (len(text) <= _LONGEST_LABEL and not _NOT_WORDS.match(text))
        for text in texts
    )
    return bool(texts) and short and len(set(texts)) <= max(len(texts) / 2, 2)


def look_like_keywords(values: Iterable[Any]) -> bool:
    """Mostly lines, or lists that aren't JSON, as scrapers write a page's tags."""
    cells = [value for value in values if cell_text(value).strip()]
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    return sum("\n" in text or (text[0] == "[" and text[1:2] != '"') for text in texts) > len(cells) / 2


def cell_labels(value: Any, separator: str | None) -> list[str]:
    """The labels of a list, of a list written out as JSON or by pandas, or between separators."""
    names = listed_labels(value)
    if separator:
        names = [part for name in names for part in name.split(separator)]
    return [label for label in map(spelling_as_read, names) if label]


def listed_labels(value: Any) -> list[str]:
    """As they are spelled in the cell. A cell that is no list has one."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _written_list(value)
    return [text.strip() for text in filled_texts(value if isinstance(value, list) else [value])]


def is_empty_list(value: Any) -> bool:
    return value == [] or (isinstance(value, str) and "".join(value.split()) == "[]")


def _written_list(text: str) -> Any:
    for parse in (json.loads, ast.literal_eval) if len(text) <= _LONGEST_LIST else ():
        try:
            return parse(text.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    return text
