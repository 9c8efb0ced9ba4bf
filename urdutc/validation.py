"""Checks of a setting's type and range. Each returns the value as a plain Python type, or raises `SettingError`."""

import math
import re
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from urdutc.errors import Message, SettingError


def unusable(setting: str, value: object, wanted: str) -> SettingError:
    shown = f"the function {getattr(value, '__name__', '')}".strip() if callable(value) else repr(value)[:80]
    return SettingError(Message(f"Can't use {shown}.", f"Set {{{setting}}} to {wanted}."))


def check_choice(setting: str, value: object, choices: Collection[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        raise unusable(setting, value, f"one of: {', '.join(choices)}")
    return str(value)


def check_switch(setting: str, value: object) -> bool:
    """Accept True, False, 0, 1 and None. Strings are refused, because "none" and "false" would count as true."""
    if value is None or ((_is_boolean(value) or isinstance(value, Integral)) and value in (0, 1)):
        return bool(value)
    raise unusable(setting, value, "True or False")


def check_number(setting: str, value: Any, least: float, most: float = math.inf) -> float:
    if (
        _is_boolean(value)
        or not isinstance(value, Real)
        or not math.isfinite(value)
        or not least <= float(value) <= most
    ):
        raise unusable(setting, value, f"a number {_span(least, most)}")
    return float(value)


def check_count(setting: str, value: Any, least: int, most: float = math.inf) -> int:
    if _is_boolean(value) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise unusable(setting, value, f"a whole number {_span(least, most)}")
    return int(value)


def check_feature_count(setting: str, value: Any) -> int | str:
    if isinstance(value, str) and value == "all":
        return "all"
    if _is_boolean(value) or not isinstance(value, Integral) or int(value) < 1:
        raise unusable(setting, value, "a positive whole number, or all")
    return int(value)


def check_text(setting: str, value: object) -> str:
    if not (isinstance(value, str) and value):
        raise unusable(setting, value, "a string that isn't empty")
    return value


def listed(value: Any) -> tuple[Any, ...]:
    """Return the items of a list as a tuple, or a tuple of one for any other value, including a string."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _is_boolean(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # this recognizes NumPy's booleans without importing NumPy


def _span(least: float, most: float) -> str:
    return f"of {least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"


def check_pattern(setting: str, value: Any) -> str:
    try:
        re.compile(check_text(setting, value))
    except re.error as error:
        raise unusable(setting, value, f"a regular expression ({error})") from error
    return str(value)
