"""Finds the month in a date, in the many formats that newspapers' files use."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from urdutc.documents import Document
from urdutc.files.column_names import name_key
from urdutc.text.normalize import normalize

_URDU = "جنوری فروری مارچ اپریل مئی جون جولائی اگست ستمبر اکتوبر نومبر دسمبر"
_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec"
_NUMBERS = {name: number for names in (_URDU, _ENGLISH) for number, name in enumerate(names.split(), 1)}
_NAME = re.compile(rf"(?<![^\W\d])({'|'.join(_NUMBERS)})")
_YEAR = re.compile(r"(?<![\d+])(\d{4})(?!\d)")
_YEAR_FIRST = re.compile(r"(?<![\d./-])(\d{4})(?:[-/.](\d\d?)(?!\d)|(\d\d)\d\d(?:\d{6})?(?!\d))")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4})|/(\d\d))(?!\d)")
_SHORT_YEAR_AFTER_NAME = re.compile(r"(?<!\d)\d\d?[-/ ][^\W\d]+[-/ ](\d\d)(?![\d:])")  # as in 05-Mar-24
_UNIX_TIME = re.compile(r"(1[0-8]\d{8}|[6-9]\d{8})(?:\d{3}){0,3}(?:\.\d+)?")  # 1989 to 2030, in seconds or finer
# The names of date columns, the most likely first. The readers rename the most obvious ones to "date". The other
# columns must keep their own names, so they are listed here.
_DATE_COLUMNS = [
    name_key(name)
    for name in """date published_at date_published publish_date published_date publication_date published_on
    published_time publish_time post_date posted_at posted_on date_posted story_date article_date issue_date
    تاریخ_اشاعت اشاعت مورخہ date_time timestamp created_at date_created created version_created time وقت""".split()
]


def month_of_document(document: Document, column: str | None) -> str | None:
    """Return the month in `column`. If no column is given, use the most likely date column that has a date."""
    fields = {**document.meta, **(document.row or {})} if column else document.meta
    return next(filter(None, (month_of(fields[name]) for name in _date_fields(tuple(fields), column))), None)


@lru_cache(maxsize=256)
def _date_fields(names: tuple[str, ...], column: str | None) -> list[str]:
    if column:
        return [name for name in names if name_key(name) == name_key(column)]
    keys = {name: name_key(name.rpartition(".")[2]) for name in names}
    return [name for wanted in _DATE_COLUMNS for name in names if keys[name] == wanted]


def month_of(date: Any) -> str | None:
    """Return the month, such as "2024-03", or None.

    In a date such as 05/03/2024, either number may be the month. Then both are kept, as "2024-05-03", and `settled`
    chooses later.
    """
    if isinstance(date, datetime.date):
        return f"{date.year:04}-{date.month:02}"
    return _month_in(str(date).strip()[:60]) if isinstance(date, str | int | float) else None


@lru_cache(maxsize=4096)
def _month_in(text: str) -> str | None:
    if found := _UNIX_TIME.fullmatch(text):
        return month_of(datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC))
    if found := _YEAR_FIRST.match(text):
        return _month_after_year(found)
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[2]), _whole_year(found[3] or found[4])
        return f"{year}-{first:02}-{second:02}" if _month(year, min(first, second)) else None
    plain = normalize(text).lower()
    name, year_found = _NAME.search(plain), _YEAR.search(text) or _SHORT_YEAR_AFTER_NAME.search(plain)
    if name and year_found:
        return _month(_whole_year(year_found[1]), _NUMBERS[name[1]])
    found = _YEAR_FIRST.search(text)  # for example, after the name of a weekday
    return _month_after_year(found) if found else None


def _whole_year(digits: str) -> str:
    """Two digits are read as `strptime` reads them: 69 to 99 are in the 1900s."""
    year = int(digits)
    if len(digits) <= 2:
        year += 1900 if year >= 69 else 2000
    return str(year)


def _month_after_year(found: re.Match[str]) -> str | None:
    return _month(found[1], int(found[2] or found[3]))


def _month(year: str, number: int) -> str | None:
    return f"{int(year)}-{number:02}" if 1800 <= int(year) <= 2200 and 1 <= number <= 12 else None


def settled(months: Iterable[str]) -> tuple[dict[str, str], bool]:
    """Map each result of `month_of` to a month, and also return whether the order of day and month was guessed.

    A date with a number over 12 shows the order, and the ambiguous dates follow it. If no date shows the order, or if
    the dates disagree, the day is assumed to come first.
    """
    numbers = {month: [int(part) for part in month.split("-")[1:]] for month in months}
    pairs = [pair for pair in numbers.values() if len(pair) == 2]
    day_first = any(first > 12 for first, _ in pairs)
    month_first = any(second > 12 for _, second in pairs)
    place = 0 if month_first and not day_first else -1
    chosen = {}
    for month, pair in numbers.items():
        number = pair[place] if max(pair) <= 12 else min(pair)
        chosen[month] = f"{month[:4]}-{number:02}"
    has_ambiguous_date = any(first != second and max(first, second) <= 12 for first, second in pairs)
    return chosen, has_ambiguous_date and day_first == month_first
