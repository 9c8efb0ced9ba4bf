"""How to read, and the limits that every reader keeps."""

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
MAX_BLANK_ROWS = 1_100_000  # a whole Excel sheet of them, and then three for each row that isn't blank
MAX_ARCHIVE_DEPTH = 4  # archives and compression inside one another
MAX_MEMBERS = 1_000_000
MAX_EXPANSION = 200  # times the packed size ...
FREE_EXPANSION = 256 * MEGABYTE  # ... once an archive has unpacked to more than this,
FREE_WHOLE_EXPANSION = 32 * MEGABYTE  # or a file that is parsed in one piece to more than this

TOO_LARGE = Message(
    f"it is over the limit of {MAX_DOCUMENT // MEGABYTE} MB for one document.", "Split it, or use {lines}."
)
SAVE_AGAIN = "Copy it again, or save it in another format."
TOO_LONG = f"over the limit of {MAX_DOCUMENT:,} characters"
NONE = "none"  # as a column or the header row: there is no such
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
    split: str | None = None  # a pattern for what stands between the documents of a text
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
    per_file: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # a glob, to options for its files
    # Asked for each file, with no columns, and then for each table in it. It gives further options for that one.
    choose: Callable[[str, Sequence[str] | None], Mapping[str, Any]] = no_choices
    dialects: tuple[type[Dialect], ...] = ()
    # Labels are wanted: look for a label column by content too, and say if the choice is unclear.
    labelled: bool = False
    # For a tagger, which empty label cells say "none of the labels": "lists" for [] alone, or "all".
    empty_is_no_label: str | None = None
    categories: tuple[str, ...] | None = None
    note: Callable[[str], None] = ignore  # how a file was read
    warn: Callable[[str], None] = ignore  # what was passed over, or is in doubt
    lost: Callable[[str], None] = ignore  # told the name of a file that gave nothing, or broke off
    in_blocks: bool = False  # a reader may give a `TextBlock` in place of many documents
    # Told each table's columns, and those that were given a role, even if that leaves it without a text.
    see_columns: Callable[[Sequence[str], dict[str, str]], None] = ignore
    globs_used: set[str] = field(default_factory=set)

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
        """A glob is matched against the end of the path."""
        chosen = self.choose(name, None)
        options = replace(self, **chosen) if chosen else self
        for glob, own in self.per_file.items():
            if PurePosixPath(name.replace("\\", "/")).match(glob):
                self.globs_used.add(glob)
                options = replace(options, **own)
        return options
