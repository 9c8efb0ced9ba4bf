"""How to read, and the limits that every reader keeps."""

from collections.abc import Callable
from dataclasses import dataclass

from urdutc.errors import SettingError

MEGABYTE = 1 << 20
MAX_DOCUMENT = 32 * MEGABYTE  # one text file, line, row or page
MAX_WHOLE_FILE = 1024 * MEGABYTE  # JSON, XML and spreadsheets, which are parsed in one piece
MAX_NESTING = 100  # of JSON and XML
MAX_ARCHIVE_DEPTH = 4  # archives and compression inside one another
MAX_MEMBERS = 1_000_000
MAX_EXPANSION = 200  # times the packed size ...
FREE_EXPANSION = 256 * MEGABYTE  # ... once an archive has unpacked to more than this

TOO_LARGE = f"it is over the limit of {MAX_DOCUMENT // MEGABYTE} MB for one document. Split it, or use --lines"


def ignore(message: str) -> None:
    """Takes the place of a message handler that the caller didn't give."""


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    lines: bool = False
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    # Labels are wanted: look for a label column by content too, and say if the choice is unclear.
    labelled: bool = False
    categories: tuple[str, ...] | None = None
    note: Callable[[str], None] = ignore  # how a file was read
    warn: Callable[[str], None] = ignore  # what was passed over, or is in doubt

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise SettingError(f"Unknown encoding {self.encoding!r}. Try utf-8, utf-16 or cp1256.") from None
