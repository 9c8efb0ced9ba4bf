"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from urdutc.errors import Message
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.column_names import role_of
from urdutc.files.guards import from_csv
from urdutc.files.options import MAX_DOCUMENT, TOO_LONG
from urdutc.files.rows import Row, read_rows
from urdutc.files.source import Source

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_ONE_COLUMN_MERIT = 0.6  # a real separator wins a tie only if this share of the rows have the same width
_DECLARED = re.compile('"?sep=(.)"?\r?$', re.M)
_INNER_CR = "\ufdd0"  # a Unicode noncharacter, which replaces a CR inside a line while `csv` reads it
_RAGGED = "Check its quotes, and quote any cell that holds the separator; or change {delimiter}"


def read(source: Source) -> Iterator[ItemOrBlock]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_DOCUMENT))
    declared = _DECLARED.match(source.sample)
    opening = re.findall("[^\r\n]*(?:\r\n|\r|\n)|.+", source.sample)
    separator = source.options.delimiter or (declared[1] if declared else _separator(source, opening))
    # In a row such as `1, "a text"`, `csv` sees the quote only if it skips the space after the separator.
    is_spaced = any(
        re.match(' +"', cell) for _, cells in islice(_Rows(source, opening, separator), 50) for cell in cells
    )
    lines = source.lines(any_ending=separator == _NO_SEPARATOR)
    rows = _Rows(source, lines, separator, is_spaced, warns=True)
    return read_rows(source, islice(rows, 1 if declared else 0, None), "line", _RAGGED)


def _separator(source: Source, lines: list[str]) -> str:
    """Return the separator that reveals a header, or else the one that gives the most rows the same width.

    `csv.Sniffer` isn't used, because it counts characters, and the punctuation in long texts misleads it.
    """

    def merit(separator: str) -> tuple[int, float]:
        rows = [cells for _, cells in islice(_Rows(source, lines, separator), 50) if any(cells)] or [[]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        names = ({role_of(cell) for cell in cells[:100] if len(cell) < 60} - {None} for cells in rows[:30])
        named = max(map(len, names)) if width > 1 else len(next(names))
        if separator == _NO_SEPARATOR:
            return named, _ONE_COLUMN_MERIT
        return named, count / len(rows) if width > 1 else 0

    usual = "" if source.suffix == ".csv" else "\t"
    return max(usual + _SEPARATORS + _NO_SEPARATOR, key=merit)


class _Rows:
    """Parses lines into rows by the rules of CSV.

    Where the quoting is invalid, each line is parsed alone, so that a stray quote can't swallow the next lines.
    """

    def __init__(
        self, source: Source, lines: Iterable[str], separator: str, is_spaced: bool = False, warns: bool = False
    ) -> None:
        self._source, self._lines, self._separator = source, iter(lines), separator
        self._is_spaced, self._warns = is_spaced, warns
        self._taken: list[str] = []  # the lines of the row that is being read
        self._number = 1

    def __iter__(self) -> Iterator[Row]:
        taken, again = self._taken, None
        while True:
            try:
                for cells in self._reader(self._feed(again), strict=True):
                    if len(taken) > 1:
                        self._warn_of_stray_quotes(len(cells))
                    yield self._number, self._as_written(cells)
                    self._number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                # The line where parsing failed may start a valid row, so parse it again. Take the earlier lines one by
                # one.
                again = taken.pop() if len(taken) > 1 else None
                for line in taken:
                    yield self._number, self._as_written(self._alone(line))
                    self._number += 1
                taken.clear()

    def _reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._separator, strict=strict, skipinitialspace=self._is_spaced)

    def _feed(self, again: str | None) -> Iterator[str]:
        taken, size = self._taken, 0
        if again:
            taken.append(again)
            yield again
        for line in self._lines:
            if line.find("\r", 0, -2) >= 0:
                body = line.rstrip("\r\n")
                line = body.replace("\r", _INNER_CR) + line[len(body) :]
            size = size + len(line) if taken else len(line)
            if size > MAX_DOCUMENT:
                fact = f"line {self._number} opens a quoted cell that is {TOO_LONG}"
                raise self._source.error(fact, "Split the cell or, if the quote is a stray one, remove it")
            taken.append(line)
            yield line

    def _alone(self, line: str) -> list[str]:
        line, separator = line.rstrip("\r\n"), self._separator
        is_paired = line.count('"') % 2 == 0 and f'{separator}"' in f"{separator}{line}" and separator != "\t"
        return next(self._reader([line], strict=False)) if is_paired else line.split(separator)

    def _as_written(self, cells: list[str]) -> list[str]:
        """Restore inner CRs, and remove the apostrophes that `for_csv` adds. Most rows have neither."""
        if len(self._taken) < 5:  # a quick check, for a row of few lines
            for line in self._taken:
                if "'" in line or _INNER_CR in line:
                    break
            else:
                return cells
        return [from_csv(cell.replace(_INNER_CR, "\r")) for cell in cells]

    def _warn_of_stray_quotes(self, width: int) -> None:
        """Warn if every line of a quoted cell looks like a row. With two columns, ", " is taken for prose."""
        lines = [line.replace(", ", "") if width == 2 else line for line in self._taken if not line.isspace()]
        if (
            self._warns
            and width > 1
            and len(lines) > 1
            and all(line.count(self._separator) == width - 1 for line in lines)
        ):
            place = f"{self._source.name}, lines {self._number} to {self._number + len(self._taken) - 1}"
            fact = f"{place}: read as one quoted cell, though each line looks like a row."
            self._source.options.warn(Message(fact, "If they are rows, remove the stray quotes."))
