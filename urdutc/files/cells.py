"""Reading the text or the labels in a cell, and guessing what kind of data a column holds."""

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
_MOST_USUAL_LABELS = 4  # labels per text, on average; longer lists are probably keywords
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NUMPY_WRAPPING = re.compile(rf"^array\((\[.*\])(?:,\s*dtype=[^()]*)?\)$|np\.\w+\(({_QUOTED}|\d+)\)", re.S)
_QUOTED_ITEMS = re.compile(rf"[\[({{]\s*(?:{_QUOTED}\s*(?:,\s*)?)+[\])}}]")
_LIST_OPENINGS = ("[", "{", "(", "array(")


def cell_text(value: Any) -> str:
    """Return the cell as text. A list gives one line for each item. An object gives an empty text."""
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
    """True if the value is a non-empty object, or a list with one. Parquet gives a map's entries as tuples."""
    if isinstance(value, list):
        return any(map(has_objects, value))
    return isinstance(value, dict | tuple) and bool(value)


def is_choice(value: Any) -> bool:
    """True for an answer as Label Studio writes it, such as {"choices": ["sport"]}."""
    value = _parsed(value)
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
    """True if the values are short and repeat, and are not names of splits such as "train" and "test"."""
    values = list(values)
    texts = filled_texts(map(_main_label, values))
    are_split_names = all(map(SPLIT_NAME.fullmatch, map(str.strip, texts)))
    are_sparse_and_distinct = len(texts) <= len(values) / 2 and len(set(texts)) == len(texts)
    if are_split_names or are_sparse_and_distinct:
        return False
    short = all(
        (len(text) <= 2 and text[-1].isalnum()) or (len(text) <= _LONGEST_LABEL and not _NOT_WORDS.match(text))
        for text in texts
    )
    return bool(texts) and short and len(set(texts)) <= max(len(texts) / 2, 2)


def _main_label(value: Any) -> Any:
    """Return the first label of a list of words, or else the value. A list of numbers may not be labels at all."""
    try:
        labels = listed_labels(value)
    except InputError:
        return value
    return labels[0] if labels and has_words(labels[:1]) else value


def look_like_keywords(values: Iterable[Any]) -> bool:
    """True if the cells look like a web page's tags, as scrapers save them.

    Most such cells have several lines, or a list as Python prints it. The lists are long, or their items rarely repeat.
    """
    cells = [value for value in values if cell_text(value).strip()]
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    lists = [_parsed(text) for text in texts if text[0] == "[" and text[1:2] != '"']
    items = [cell_text(item) for each in lists if isinstance(each, list) for item in each]
    are_varied = len(set(items)) > len(items) / 2 and len(items) > 1.5 * len(lists)
    are_long = len(items) > _MOST_USUAL_LABELS * len(lists)
    lines = sum("\n" in text and text[0] != "[" for text in texts)
    return lines + (len(lists) if are_varied or are_long else 0) > len(cells) / 2


def cell_labels(value: Any, separator: str | None) -> list[str]:
    """Return the cell's labels. It may hold a list, a list as JSON or pandas writes it, or names with separators."""
    names = listed_labels(value)
    if separator:
        names = [part for name in names for part in name.split(separator)]
    return [label for label in map(spelling_as_read, names) if label]


def listed_labels(value: Any) -> list[str]:
    """Return the labels as they are spelled in the cell. A cell that is not a list has one label."""
    value = _parsed(value)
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


def _parsed(value: Any) -> Any:
    """Parse a text that holds a list or an object, as JSON, Python, NumPy or pandas prints it.

    Any other value is returned unchanged.
    """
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
