"""How to read, and the limits that every reader keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from urdutc.errors import Message, ignore
from urdutc.validation import check_pattern, check_switch, check_text, unusable

MEGABYTE = 1 << 20
MAX_DOCUMENT = 32 * MEGABYTE  # one text file, line, row or page
MAX_WHOLE_FILE = 1024 * MEGABYTE  # JSON, XML and spreadsheets, which are parsed in one piece
MAX_NESTING = 100  # of JSON and XML
MAX_ARCHIVE_DEPTH = 4  # archives and compression inside one another
MAX_MEMBERS = 1_000_000
MAX_EXPANSION = 200  # times the packed size ...
FREE_EXPANSION = 256 * MEGABYTE  # ... once an archive has unpacked to more than this

TOO_LARGE = Message(
    f"it is over the limit of {MAX_DOCUMENT // MEGABYTE} MB for one document.", "Split it, or use {lines}."
)


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    lines: bool = False
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    label_separator: str | None = None
    label_pattern: str | None = None  # finds a file's label in its name
    # Labels are wanted: look for a label column by content too, and say if the choice is unclear.
    labelled: bool = False
    categories: tuple[str, ...] | None = None
    note: Callable[[str], None] = ignore  # how a file was read
    warn: Callable[[str], None] = ignore  # what was passed over, or is in doubt
    # Told each table's columns, and those that were given a role, even if that leaves it without a text.
    see_columns: Callable[[Sequence[str], dict[str, str]], None] = lambda names, roles: None

    def __post_init__(self) -> None:
        check_switch("lines", self.lines)
        if self.label_separator is not None:
            check_text("label_separator", self.label_separator)
        if self.label_pattern is not None:
            check_pattern("label_pattern", self.label_pattern)
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, TypeError):
            raise unusable("encoding", self.encoding, "one that Python knows, such as utf-8 or cp1256") from None
