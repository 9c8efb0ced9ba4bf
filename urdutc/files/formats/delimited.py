"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from urdutc.documents import Item
from urdutc.files.column_names import role_of
from urdutc.files.options import MAX_DOCUMENT
from urdutc.files.rows import Row, read_rows
from urdutc.files.source import Source

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile('"?sep=(.)"?\r?$', re.M)


def read(source: Source) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT))
    declared = _DECLARED.match(source.sample)
    separator = declared[1] if declared else _separator(source)

    def doubt(first: int, last: int) -> None:
        source.options.warn(
            f"{source.name}, lines {first} to {last}: read as one quoted cell, though each line looks like a row. "
            "If they are rows, remove the stray quotes."
        )

    rows = islice(_rows(source.lines(), separator, doubt), 1 if declared else 0, None)
    return read_rows(source, rows, "line", ragged="Check its quotes, and quote any cell that holds the separator")


def _separator(source: Source) -> str:
    """The one that reveals a header, or else gives most rows the same width.

    `csv.Sniffer` counts characters, and so is misled by the punctuation of long prose cells.
    """
    lines = re.findall("[^\n]+\n?" if "\n" in source.sample else "[^\r]+\r?", source.sample)

    def merit(separator: str) -> tuple[int, float]:
        rows = [cells for _, cells in islice(_rows(iter(lines), separator), 50) if any(cells)] or [[]]
        named = max(sum(1 for cell in cells if len(cell) < 60 and role_of(cell)) for cells in rows[:30])
        width, count = Counter(map(len, rows)).most_common(1)[0]
        return named, 0.6 if separator == _NO_SEPARATOR else count / len(rows) if width > 1 else 0

    usual = "" if source.suffix == ".csv" else "\t"
    return max(usual + _SEPARATORS + _NO_SEPARATOR, key=merit)


def _rows(lines: Iterator[str], separator: str, doubt: Callable[[int, int], None] | None = None) -> Iterator[Row]:
    """Parse strictly. A row with a stray quote is taken as one line, so that it can't swallow the next."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            if "\r" in line:  # within a line, a lone CR is a space
                line = line.rstrip("\r\n").replace("\r", " ") + "\n"
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                telling = len(cells) > (1 if separator == "\t" else 2) and len(taken) > 1
                if doubt and telling and all(line.count(separator) == len(cells) - 1 for line in taken):
                    doubt(number, number + len(taken) - 1)
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            line = taken[0].rstrip("\r\n").replace("\r", " ")
            paired = line.count('"') % 2 == 0 and f'{separator}"' in f"{separator}{line}" and separator != "\t"
            yield number, next(csv.reader([line], delimiter=separator)) if paired else line.split(separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
