"""The options for reading files, and the limits that every reader obeys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from urdutc.errors import Message, ignore
from urdutc.files.dialects import Dialect
from urdutc.validation import check_choice, check_count, check_pattern, check_switch, check_text, unusable

MEGABYTE = 1 << 20
MAX_DOCUMENT = 32 * MEGABYTE  # bytes of a text file or page, and characters of a line or row
MAX_WHOLE_FILE = 1024 * MEGABYTE  # JSON, XML, spreadsheets and PDF, which are parsed in one piece
MAX_NESTING = 100  # of JSON and XML
MAX_COLUMNS = 2000
MAX_BLANK_ROWS = 1_100_000  # more than a whole Excel sheet. Each row that isn't blank allows three more
MAX_ARCHIVE_DEPTH = 4  # archives and compression inside one another
MAX_MEMBERS = 1_000_000
MAX_EXPANSION = 200  # the unpacked size may be this many times the packed size
FREE_EXPANSION = 256 * MEGABYTE  # an archive may always unpack to this size
FREE_WHOLE_EXPANSION = 32 * MEGABYTE  # the same for a file that is parsed in one piece

TOO_LARGE = Message(
    f"it is over the limit of {MAX_DOCUMENT // MEGABYTE} MB for one document.", "Split it, or use {lines}."
)
SAVE_AGAIN = "Copy it again, or save it in another format."
TOO_LONG = f"over the limit of {MAX_DOCUMENT:,} characters"
NONE = "none"  # as the value of a column option or of `header_row`, it means that there is none
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
FILE_OPTIONS = (  # those that can differ from file to file
    *("format", "encoding", "lines", "split", "stories", "sheet", "header_row", "delimiter"),
    *("text_column", "title_column", "id_column", "label_column", "label_separator", "label_pattern"),
)


def no_choices(name: str, columns: Sequence[str] | None) -> Mapping[str, Any]:
    return {}


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    lines: bool = False
    split: str | None = None  # a pattern that matches the separators between the documents of a text
    stories: bool = False  # each story of an InPage file is a document
    sheet: str | int | None = None
    header_row: int | str | None = None
    delimiter: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    label_separator: str | None = None
    label_pattern: str | None = None  # finds a file's label in its name
    per_file: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # maps a glob to its files' options
    # A callback that returns further options for one file or table. It is called for each file with None as the
    # columns, and then for each table in the file with that table's columns.
    choose: Callable[[str, Sequence[str] | None], Mapping[str, Any]] = no_choices
    dialects: tuple[type[Dialect], ...] = ()
    # True if the caller needs labels. The reader then also looks for a label column by its content, and reports it if
    # the choice is unclear.
    labelled: bool = False
    # For a tagger, which empty label cells mean "none of the labels": "lists" (only cells with []) or "all".
    empty_is_no_label: str | None = None
    categories: tuple[str, ...] | None = None
    note: Callable[[str], None] = ignore  # receives notes on how a file was read
    warn: Callable[[str], None] = ignore  # receives warnings about what was skipped or is uncertain
    lost: Callable[[str], None] = ignore  # receives the name of a file that gave no document, or ended in an error
    in_blocks: bool = False  # a reader may give a `TextBlock` in place of many documents
    # Receives each table's columns and the roles that they were given, even if no column got the role of the text.
    see_columns: Callable[[Sequence[str], dict[str, str]], None] = ignore
    globs_used: set[str] = field(default_factory=set)
    is_last_reading: bool = True  # False if more paths will be read with these globs, and may still match them

    def __post_init__(self) -> None:
        for name in ("lines", "stories"):
            check_switch(name, getattr(self, name))
        for name, check in (
            ("label_separator", check_text),
            ("label_pattern", check_pattern),
            ("split", check_pattern),
        ):
            if getattr(self, name) is not None:
                check(name, getattr(self, name))
        if self.header_row not in (None, NONE):
            number = int(self.header_row) if str(self.header_row).isdecimal() else self.header_row
            object.__setattr__(self, "header_row", check_count("header_row", number, 1))
        if self.delimiter is not None:
            object.__setattr__(self, "delimiter", _DELIMITER_NAMES.get(str(self.delimiter), self.delimiter))
            if not isinstance(self.delimiter, str) or len(self.delimiter) != 1 or self.delimiter in '"\r\n':
                raise unusable("delimiter", self.delimiter, "one character, or tab")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, TypeError):
            raise unusable("encoding", self.encoding, "one that Python knows, such as utf-8 or cp1256") from None

    def check_per_file(self) -> None:
        for glob, own in self.per_file.items():
            check_text("per_file", glob)
            replace(self, **{check_choice("per_file", name, FILE_OPTIONS): value for name, value in own.items()})

    def for_file(self, name: str) -> "ReadOptions":
        """Return the options for one file. Each glob of `per_file` is matched against the end of its path."""
        chosen = self.choose(name, None)
        options = replace(self, **chosen) if chosen else self
        for glob, own in self.per_file.items():
            if PurePosixPath(name.replace("\\", "/")).match(glob):
                self.globs_used.add(glob)
                options = replace(options, **own)
        return options
