"""Converting the values of a list, or of a table's column, to texts."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from urdutc.errors import SettingError


def as_list(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | bytes) or hasattr(values, "columns"):
        raise SettingError("Give a list, or one column of a table, not a single string or a whole table.")
    return list(values)


def as_texts(values: Iterable[Any]) -> list[str]:
    """A missing value (None, NaN or pandas' NA) is an empty text, and a number is its digits."""
    return [value if type(value) is str else as_text(value) for value in as_list(values)]


def as_text(value: Any) -> str:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, str | Real) or type(value).__name__.startswith("bool"):
        if value != value:  # NaN
            return ""
        is_whole = isinstance(value, float) and value.is_integer()  # pandas makes integers floats if one is missing
        return str(int(value) if is_whole else value)
    raise SettingError(f"A text should be a str, not {type(value).__name__}. For a Document, give its full_text.")
