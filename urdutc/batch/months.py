"""The month of a date as a newspaper's files give it."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from urdutc.text.normalize import normalize

_URDU = "جنوری فروری مارچ اپریل مئی جون جولائی اگست ستمبر اکتوبر نومبر دسمبر"
_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec"
_NUMBERS = {name: number for names in (_URDU, _ENGLISH) for number, name in enumerate(names.split(), 1)}
_NAME = re.compile(rf"(?<![^\W\d])({'|'.join(_NUMBERS)})")
_YEAR = re.compile(r"(?<![\d+])(\d{4})(?!\d)")
_YEAR_FIRST = re.compile(r"(?<![\d./-])(\d{4})(?:[-/.](\d\d?)(?!\d)|(\d\d)\d\d(?:\d{6})?(?!\d))")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")


def month_of(date: Any) -> str | None:
    """As 2024-03. Where the day and the month can't be told apart, as in 05/03/2024, it is 2024-05-03 for now."""
    if isinstance(date, datetime.date):
        return f"{date.year:04}-{date.month:02}"
    return _month_in(str(date).strip()[:60]) if isinstance(date, str | int) else None


@lru_cache(maxsize=4096)
def _month_in(text: str) -> str | None:
    if found := _YEAR_FIRST.match(text):
        return _month_after_year(found)
    if found := _YEAR_LAST.search(text):
        first, second, year = map(int, found.groups())
        return f"{year:04}-{first:02}-{second:02}" if _month(found[3], min(first, second)) else None
    name, year_found = _NAME.search(normalize(text).lower()), _YEAR.search(text)
    if name and year_found:
        return _month(year_found[1], _NUMBERS[name[1]])
    found = _YEAR_FIRST.search(text)  # after a weekday, say
    return _month_after_year(found) if found else None


def _month_after_year(found: re.Match[str]) -> str | None:
    return _month(found[1], int(found[2] or found[3]))


def _month(year: str, number: int) -> str | None:
    return f"{int(year)}-{number:02}" if 1800 <= int(year) <= 2200 and 1 <= number <= 12 else None


def settled(months: Iterable[str]) -> tuple[dict[str, str], bool]:
    """Maps what `month_of` gave to months, and says if any is a guess. The plain dates decide for the doubtful ones."""
    numbers = {month: [int(part) for part in month.split("-")[1:]] for month in months}
    pairs = [pair for pair in numbers.values() if len(pair) == 2]
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    place = 0 if month_first and not day_first else -1
    chosen = {
        month: f"{month[:4]}-{pair[place] if max(pair) <= 12 else min(pair):02}" for month, pair in numbers.items()
    }
    return chosen, day_first == month_first and any(
        first != second and max(first, second) <= 12 for first, second in pairs
    )
