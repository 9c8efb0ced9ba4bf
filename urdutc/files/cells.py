"""What a cell, or a column of them, holds."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from urdutc.errors import InputError, Message
from urdutc.labels import spelling_as_read

_NOT_WORDS = re.compile(r"\s*(https?://|\[|\{|[\d\s:./+TZ-]*(GMT)?$)")
SPLIT_NAME = re.compile(r"train(ing)?|test(ing)?|dev|val(id|idation)?", re.I)
_LONGEST_LABEL = 40
_LONGEST_LIST = 10_000
_MOST_USUAL_LABELS = 4  # of a text, on average
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NUMPY_WRAPPING = re.compile(rf"^array\((\[.*\])(?:,\s*dtype=[^()]*)?\)$|np\.\w+\(({_QUOTED}|\d+)\)", re.S)
_QUOTED_ITEMS = re.compile(rf"[\[({{]\s*(?:{_QUOTED}\s*(?:,\s*)?)+[\])}}]")
_LIST_OPENINGS = ("[", "{", "(", "array(")


def cell_text(value: Any) -> str:
    """A list of texts is their lines. An object has no text: it is never printed."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(map(cell_text, value))
    if isinstance(value, float):
        if value != value:  # NaN
            return ""
        return str(int(value) if value.is_integer() else value)
    return "" if value is None or isinstance(value, dict | tuple) else str(value)


def has_objects(value: Any) -> bool:
    """Parquet gives the entries of a map as tuples."""
    return any(map(has_objects, value)) if isinstance(value, list) else isinstance(value, dict | tuple) and bool(value)


def is_choice(value: Any) -> bool:
    """True for an answer as Label Studio writes it, such as {"choices": ["sport"]}."""
    value = _as_written(value)
    return isinstance(value, dict) and any(isinstance(value.get(key), list) for key in ("choices", "taxonomy"))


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
    texts = filled_texts(map(_main_label, values))
    if all(map(SPLIT_NAME.fullmatch, map(str.strip, texts))) or (
        len(texts) <= len(values) / 2 and len(set(texts)) == len(texts)
    ):
        return False
    short = all(
        (len(text) <= 2 and text[-1].isalnum()) or (len(text) <= _LONGEST_LABEL and not _NOT_WORDS.match(text))
        for text in texts
    )
    return bool(texts) and short and len(set(texts)) <= max(len(texts) / 2, 2)


def _main_label(value: Any) -> Any:
    """Only of a list of words, since a list of numbers may be anything."""
    try:
        labels = listed_labels(value)
    except InputError:
        return value
    return labels[0] if labels and has_words(labels[:1]) else value


def look_like_keywords(values: Iterable[Any]) -> bool:
    """As scrapers write a page's tags: mostly lines, or lists as Python prints them, long or with few repeats."""
    cells = [value for value in values if cell_text(value).strip()]
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    lists = [_as_written(text) for text in texts if text[0] == "[" and text[1:2] != '"']
    items = [cell_text(item) for each in lists if isinstance(each, list) for item in each]
    are_varied = len(set(items)) > len(items) / 2 and len(items) > 1.5 * len(lists)
    are_long = len(items) > _MOST_USUAL_LABELS * len(lists)
    lines = sum("\n" in text and text[0] != "[" for text in texts)
    return lines + (len(lists) if are_varied or are_long else 0) > len(cells) / 2


def cell_labels(value: Any, separator: str | None) -> list[str]:
    """The labels of a list, of a list written out as JSON or by pandas, or between separators."""
    names = listed_labels(value)
    if separator:
        names = [part for name in names for part in name.split(separator)]
    return [label for label in map(spelling_as_read, names) if label]


def listed_labels(value: Any) -> list[str]:
    """As they are spelled in the cell. A cell that is no list has one."""
    value = _as_written(value)
    if is_choice(value):  # a taxonomy's answer is the path to a label
        paths = value.get("taxonomy") if isinstance(value.get("taxonomy"), list) else []
        value = value.get("choices") or [path[-1] if isinstance(path, list) and path else path for path in paths]
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, list | dict | tuple) and item for item in items):
        fact = "its label is an object or a list of lists, not a name or a list of names."
        raise InputError(Message(fact, "Give the names, or choose another column with {label_column}."))
    return [text.strip() for text in filled_texts(items)]


def is_empty_list(value: Any) -> bool:
    return value == [] or (isinstance(value, str) and "".join(value.split()) == "[]")


def _as_written(value: Any) -> Any:
    """The list or object that a text stands for, as JSON, Python, NumPy or pandas prints it; else the value."""
    if not isinstance(value, str) or not value.lstrip().startswith(_LIST_OPENINGS) or len(value) > _LONGEST_LIST:
        return value
    text = _NUMPY_WRAPPING.sub(lambda found: found[1] or found[2], value.strip())
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if _QUOTED_ITEMS.fullmatch(text):  # NumPy leaves the commas out, and Python would then join the items
            return [ast.literal_eval(item) for item in re.findall(_QUOTED, text)]
        if isinstance(parsed := ast.literal_eval(text), list | dict):
            return parsed
    if re.fullmatch(r"\[[\d\s.]+\]", text):
        return [number.rstrip(".") for number in text[1:-1].split()]
    return text[1:-1].split(",") if re.fullmatch(r"""\[[^][{}'"“”]*\]""", text) else value
