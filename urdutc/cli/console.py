"""Messages, progress bars and tables. Results go to standard output, and everything else to standard error."""

import errno
import os
import re
import stat
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from urdutc.errors import Message, Notice
from urdutc.text.damage import for_terminal

# Most flags are the setting's name with hyphens. These are the exceptions.
_FLAGS = {"format": "--input-format", "output_format": "--format", "intercept": "--no-intercept", "folder": "--from"}
_FLAGS["per_file"] = "--for"
_MOST_NOTES = 25
_MOST_ALIKE = 3
_QUIET_SECONDS = 0.5


def worded(message: str) -> str:
    """Replace each setting that a library message names with its command-line flag."""
    return Message.of(message).worded(lambda setting: _FLAGS.get(setting, f"--{setting.replace('_', '-')}"))


def say(message: str) -> None:
    # A single write, because the thread that reads the input may print messages too.
    sys.stderr.write(for_terminal(worded(message)) + "\n")


def show(result: str) -> None:
    print(for_terminal(result))


def is_closed_pipe(error: OSError) -> bool:
    """True if the reader of standard output has closed it. Windows reports that as an invalid argument."""
    if error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


class Messages:
    """Prints the notices of a run, without flooding the screen. Any error makes the exit code 1."""

    def __init__(self) -> None:
        self._notes = 0
        self._alike: Counter[Notice] = Counter()
        self.failures = 0

    def tell(self, notice: Notice) -> None:
        if notice.severity == "result":
            self.count_the_rest()
            say(notice.message)
        elif notice.severity == "note":
            self._notes += 1
            if self._notes <= _MOST_NOTES:
                say(notice.message)
        else:
            self._tell_problem(notice)

    def fail(self, message: str) -> None:
        self.tell(Notice("error", message))

    def _tell_problem(self, notice: Notice) -> None:
        """Print a warning or an error.

        Messages that differ only in their location and numbers are printed a few times, and after that they are only
        counted.
        """
        text, is_error = worded(notice.message), notice.severity == "error"
        without_place = text.partition(": ")[2] or text
        kind = Notice(notice.severity, re.sub(r"(?<![\w-])\d[\d,]*", "N", without_place))
        self.failures += is_error
        self._alike[kind] += 1
        if self._alike[kind] <= _MOST_ALIKE:
            say(f"Error: {text}" if is_error else text)

    def count_the_rest(self) -> None:
        if self._notes > _MOST_NOTES:
            say(f"... and {self._notes - _MOST_NOTES:,} more notes.")
        for kind, count in self._alike.items():
            if count > _MOST_ALIKE:
                say(f"... and {count - _MOST_ALIKE:,} more like this: {kind.message}")
        self._notes = 0
        self._alike.clear()

    def finish(self) -> None:
        if self.failures:
            say(f"{self.failures:,} input(s) failed.")
            click.get_current_context().exit(1)


@contextmanager
def progress(description: str, results_on_screen: bool = False, at_once: bool = False) -> Iterator[Callable[..., None]]:
    """Yields `update(done, total=None)`. It shows a bar, on a terminal only.

    The bar appears after half a second, or `at_once` for work that is always slow.
    """
    visible = sys.stderr.isatty() and not (results_on_screen and sys.stdout.isatty())
    started = time.monotonic()
    shown: list[Any] = []
    with ExitStack() as stack:

        def update(done: int, total: int | None = None) -> None:
            if visible and not shown and (total or at_once or time.monotonic() - started > _QUIET_SECONDS):
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
                shown.extend([stack.enter_context(bar), bar.add_task(description, total=total, completed=done)])
            if shown:
                shown[0].update(shown[1], completed=done, total=total)

        yield update


@contextmanager
def working(description: str) -> Iterator[None]:
    """A spinner for long work that can't count its steps, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(description):
        yield


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table, with numbers aligned to the right. No cell is cut or wrapped, even on a narrow terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, name in enumerate(header):
        numeric = all(str(row[place])[:1] in "+-0123456789" for row in rows)
        table.add_column(Text(for_terminal(name)), justify="right" if numeric else "left")
    for row in rows:
        table.add_row(*(Text(for_terminal(str(cell))) for cell in row))
    Console(width=100_000).print(table)


def print_tables(tables: Sequence[Any]) -> None:
    """Print each table with its notes. Warnings are skipped, because they were printed earlier."""
    for place, table in enumerate(tables):
        if place:
            print()
        print_table(table.header, table.rows)
        for note in table.notes:
            if not note.startswith("Warning"):
                say(note)
