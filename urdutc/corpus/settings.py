"""TOML files that users edit, read into dataclasses with a clear message for each mistake."""

import re
import tomllib
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from urdutc.errors import InputError
from urdutc.text.encoding import decode

T = TypeVar("T")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}. Mend it there.") from error


def from_table(kind: type[T], table: Any, place: str) -> T:
    known = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    if not isinstance(table, dict):
        raise InputError(f"{place}: expected a table with the keys {', '.join(known)}.")
    for key, value in table.items():
        if key not in known:
            raise InputError(f"{place}: unknown key {key!r}. The keys are {', '.join(known)}.")
        expected = get_origin(known[key].type) or known[key].type
        if not isinstance(value, (int, float) if expected is float else expected):  # type: ignore[arg-type]
            raise InputError(f"{place}: {key} should be a {getattr(expected, '__name__', expected)}, not {value!r}.")
        items: Any = value.values() if isinstance(value, dict) else value
        if str in get_args(known[key].type) and not all(isinstance(item, str) for item in items):
            raise InputError(f"{place}: every value in {key} should be a string, in quotes.")
    for name, field in known.items():
        if name not in table and field.default is MISSING and field.default_factory is MISSING:
            raise InputError(f"{place}: the key {name!r} is missing. Add it.")
    return kind(**table)


def check_patterns(patterns: list[str], place: str) -> None:
    for pattern in patterns:
        try:
            re.compile(pattern)
        except (re.error, TypeError) as error:
            raise InputError(f"{place}: {pattern!r} is not a regular expression ({error}). Mend it.") from error
