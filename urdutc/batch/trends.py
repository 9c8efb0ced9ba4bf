"""What the summary page charts: each label's share of the documents over time, and which labels grew or shrank."""

import calendar
import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

_LONGEST_GAP = 12  # after a gap of more than this many months, a few isolated dates count as strays (outliers)
_STRAY_SHARE, _STRAY_DOCUMENTS = 0.02, 2
_MOST_BARS = 24
_LENGTHS = {1: "month", 3: "quarter", 12: "year", 120: "decade"}  # how many months one bar may cover
_MOST_CHARTS = 18  # for each model
_MOST_CHANGES = 6  # in each direction
_CLEAR = 2.0  # a change is clear if it is more than this many standard errors


@dataclass(frozen=True)
class Period:
    name: str
    short_name: str  # shown under its bar
    year: str  # shown under the first bar of each year, if a bar covers less than a year
    documents: int


@dataclass(frozen=True)
class Series:
    label: str
    counts: list[int]
    shares: list[float]  # the label's share of each period's documents
    before: float  # its share in the earlier half of the periods
    after: float
    is_clear: bool  # the difference is larger than chance would explain


@dataclass(frozen=True)
class Group:
    """One model's labels."""

    name: str
    charted: list[Series]  # the most common labels, and any others that changed most
    grown: list[Series]
    shrunk: list[Series]
    every: list[Series]


@dataclass(frozen=True)
class Trends:
    unit: str
    periods: list[Period]
    half: int  # the number of periods in the earlier half
    groups: list[Group]
    strays: dict[str, int]  # months that are far from the rest, with their numbers of documents


def trends_of(summary: dict[str, Any]) -> Trends | None:
    sizes = summary["documents_by_month"]
    if not sizes:
        return None
    months = _without_strays(sizes)
    first, last = _number(months[0]), _number(months[-1])
    length = next((length for length in _LENGTHS if last // length - first // length < _MOST_BARS), max(_LENGTHS))

    def by_period(counts: dict[str, int]) -> list[int]:
        sums = [0] * (last // length - first // length + 1)
        for month in months:
            sums[_number(month) // length - first // length] += counts.get(month, 0)
        return sums

    documents = by_period(sizes)
    periods = [_period((first // length + n) * length, length, size, n == 0) for n, size in enumerate(documents)]
    tables = {"": {month: about["labels"] for month, about in summary["months"].items()}}
    tables |= {name: {m: about["also"][name] for m, about in summary["months"].items()} for name in summary["also"]}
    groups = []
    for name, table in tables.items():
        totals: Counter[str] = sum((Counter(table[month]) for month in months), Counter())
        counts = {label: by_period({m: table[m].get(label, 0) for m in months}) for label, _ in totals.most_common()}
        groups.append(_group(name, [_series(label, own, documents) for label, own in counts.items()]))
    strays = {month: size for month, size in sizes.items() if month not in months}
    return Trends(_LENGTHS[length], periods, len(periods) // 2, groups, strays)


def _number(month: str) -> int:
    return 12 * int(month[:4]) + int(month[5:]) - 1


def _without_strays(sizes: dict[str, int]) -> list[str]:
    """Return the months without the strays. One mistyped year would squeeze the others into a corner of the chart."""
    months = sorted(sizes)
    runs = [months[:1]]
    for previous, month in pairwise(months):
        if _number(month) - _number(previous) > _LONGEST_GAP:
            runs.append([])
        runs[-1].append(month)
    run_sizes = [sum(sizes[month] for month in run) for run in runs]
    least = min(max(_STRAY_SHARE * sum(run_sizes), _STRAY_DOCUMENTS + 1), max(run_sizes))
    kept = [run for run, size in zip(runs, run_sizes, strict=True) if size >= least]
    return [month for month in months if kept[0][0] <= month <= kept[-1][-1]]


def _period(start: int, length: int, documents: int, is_first: bool) -> Period:
    year, month = divmod(start, 12)
    if length >= 12:
        name = str(year) if length == 12 else f"{year}s"
        return Period(name, name, "", documents)
    short_name = calendar.month_abbr[month + 1] if length == 1 else f"Q{month // 3 + 1}"
    return Period(f"{short_name} {year}", short_name, str(year) if is_first or not month else "", documents)


def _series(label: str, counts: list[int], documents: list[int]) -> Series:
    half = len(counts) // 2
    earlier, later = max(sum(documents[:half]), 1), max(sum(documents[half:]), 1)
    before, after, overall = sum(counts[:half]) / earlier, sum(counts[half:]) / later, sum(counts) / sum(documents)
    standard_error = math.sqrt(overall * (1 - overall) * (1 / earlier + 1 / later))
    shares = [count / max(size, 1) for count, size in zip(counts, documents, strict=True)]
    return Series(label, counts, shares, before, after, half > 0 and abs(after - before) > _CLEAR * standard_error)


def _group(name: str, every: list[Series]) -> Group:
    changed = sorted((series for series in every if series.is_clear), key=lambda s: -abs(s.after - s.before))
    grown = [series for series in changed if series.after > series.before][:_MOST_CHANGES]
    shrunk = [series for series in changed if series.after < series.before][:_MOST_CHANGES]
    charted = [series for place, series in enumerate(every) if place < _MOST_CHARTS or series in grown + shrunk]
    return Group(name, charted, grown, shrunk, every)
