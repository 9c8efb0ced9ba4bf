"""A dialect is the way in which one program writes its tables: which columns it uses, and how it writes labels."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from urdutc.files.source import Source

Record = dict[str, Any]


class Dialect:
    """One instance reads one table. This base class reads an ordinary table, in which no column is special."""

    own_columns: Collection[str] = ()  # columns with the program's own bookkeeping, which get no role
    label_columns: Sequence[str] = ()  # if there are any, the label is in one of these
    about_labels: str | None = None  # where the labels come from, if that is not one column

    def __init__(self, source: "Source", roles: Mapping[str, str] | None = None) -> None:
        self.source = source
        self.roles = roles or {}  # the column of each role, unless an option names another

    @classmethod
    def of(cls, source: "Source", names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        """Return a reader for the table, or None if the table is not in this dialect."""
        return cls(source)

    def labels(self, record: Record, column: str, place: str) -> list[str] | None:
        """Return the row's labels, or None if the label column, `column`, should be read in the usual way."""
        return None

    def why_no_example(self, record: Record) -> str | None:
        """Return why the row is not a training example, or None if it is one.

        The reason completes the message "left out 3 row(s) that ...".
        """
        return None
