"""Reading a table that the desk exported, and finding what a person edited in it. The desk and `train` share this."""

import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from urdutc.errors import Message
from urdutc.files.cells import cell_text, is_empty_list, listed_labels
from urdutc.files.column_names import name_key
from urdutc.files.dialects import Dialect, Record
from urdutc.files.source import Source
from urdutc.labels import Vocabulary, label_key, spelling_as_read

MAIN, ALL, CONFIDENCE, AUTHOR, PROBLEM = "final_label", "final_labels", "confidence", "labelled_by", "problem"
RECORD = "urdutc_record"  # the row's labels at the time of export. Exports of release 1.1.0 lack this column
TITLE, TEXT = "story_title", "story_text"
PERSON, MODEL = "person", "model"
# The kinds of row in an export that is read back in.
CHECKED, EDITED, GUESS, UNLABELLED = "checked", "edited", "model", "unlabelled"
UNCLEAR = "unclear"  # its two label columns disagree, and nothing says which one is right
_FINGERPRINTED = 80  # characters
_SEPARATOR = re.compile("[,;،؛\n]")


def is_export(names: Sequence[str]) -> bool:
    """True if these are the columns of a desk export, even if some of them have been deleted."""
    has = set(names).issuperset
    has_labels = has([MAIN]) or has([ALL])
    return has([RECORD]) or has([MAIN, ALL]) or (has_labels and (has([AUTHOR]) or has([CONFIDENCE])))


def record_of(labels: Sequence[str], author: str | None, with_commas: Sequence[str], cells: Iterable[Any]) -> str:
    """Return the JSON for a row's RECORD column.

    `with_commas` has the batch's labels that would look like two labels if a person typed them into a cell. `cells` are
    the story's own cells. The record stores a fingerprint of the longest, so that it can't be mistaken for the record
    of another row.
    """
    longest = max((cell for cell in cells if isinstance(cell, str)), key=len, default="")
    record = {"by": author, "labels": list(labels), "story": _fingerprint(longest)}
    return json.dumps(record | ({"whole": list(with_commas)} if with_commas else {}), ensure_ascii=False)


def _fingerprint(cell: str) -> int:
    """Return a checksum of the cell's first letters and digits, or 0 if there is no letter among them.

    Other characters are ignored, because a spreadsheet program may change them.
    """
    opening = "".join(filter(str.isalnum, cell[: 3 * _FINGERPRINTED]))[:_FINGERPRINTED]
    return zlib.crc32(opening.encode()) if any(map(str.isalpha, opening)) else 0


def looks_like_several(label: str) -> bool:
    return _SEPARATOR.search(label) is not None


@dataclass(frozen=True)
class Exported:
    """A row's labels and their author, at the time of export."""

    labels: list[str]
    author: str | None
    whole: Sequence[str] = ()  # labels that have a comma in their name

    @classmethod
    def recorded_in(cls, row: Record) -> Self | None:
        """Read the row's record, or return None if it is missing or belongs to another story.

        A record ends up beside another story when a person sorts only some of the columns.
        """
        try:
            record = json.loads(cell_text(row.get(RECORD)))
            texts = (cell for cell in row.values() if isinstance(cell, str))
            if record["story"] and record["story"] not in map(_fingerprint, texts):
                return None
            return cls(listed_labels(record["labels"]), record["by"], listed_labels(record.get("whole")))
        except (ValueError, TypeError, KeyError, RecursionError):
            return None


@dataclass(frozen=True)
class Returned:
    """A row's kind and labels, when the export is read back in."""

    kind: str
    labels: list[str]
    is_sure: bool = True  # False if the labels look like the model's, but no record can show that they are unedited

    @property
    def is_persons(self) -> bool:
        return self.kind in (CHECKED, EDITED, UNCLEAR)


def read_row(row: Record, prefer: str = MAIN, exported: Exported | None = None) -> Returned:
    """Work out a row's labels, and whether a person or the model gave them.

    If the two label columns disagree, the column `prefer` is used. `exported` is used if the row has no record.
    """
    if MAIN not in row:  # a person may have retyped the column's name with another spelling
        row = {MAIN if name_key(name) == name_key(MAIN) else name: cell for name, cell in row.items()}
    if exported := Exported.recorded_in(row) or exported:
        return _compared(row, exported, prefer)
    return _without_record(row, prefer)


def _compared(row: Record, exported: Exported, prefer: str) -> Returned:
    """Compare the row's two label columns with what was exported."""
    before, whole = exported.labels, [*exported.labels, *exported.whole]
    main = _typed(row.get(MAIN), whole) if MAIN in row else before[:1]
    every = _typed(row.get(ALL), whole)
    if not every:  # an empty list keeps only the main label, but a blank cell changes nothing
        every = before[:1] if is_empty_list(row.get(ALL)) else before
    if _same(main, before[:1]):
        if not _same(every, before):
            return Returned(EDITED, every)
        return _unedited(before, _author(row) or exported.author)
    if not main:
        return Returned(UNLABELLED, []) if _same(every, before) else Returned(EDITED, every)
    if _same(every, before):
        return Returned(EDITED, _with_new_main(main, before))
    if main[0] in Vocabulary(every):
        return Returned(EDITED, Vocabulary([*main, *every]).names)
    return Returned(UNCLEAR, main if prefer == MAIN else every)


def _without_record(row: Record, prefer: str) -> Returned:
    """Read a row that has no record.

    The desk writes the same labels in both columns, with a JSON list in the second. So any difference between the
    columns is an edit.
    """
    every = _typed(row.get(ALL), ())
    known_labels = every if _is_list(row.get(ALL)) else ()
    main = _typed(row.get(MAIN), known_labels) if MAIN in row else every[:1]
    if every and not _is_list(row.get(ALL)) and not _same(main[:1], every[:1]):
        return Returned(EDITED, every)
    if len(main) > 1 or (main and not every and (ALL in row or row.get(PROBLEM))):
        return Returned(EDITED, main)
    if every and not _same(main, every[:1]):
        if prefer != MAIN:
            return Returned(UNCLEAR, every)
        return Returned(UNCLEAR, _with_new_main(main, every) if main else [])
    returned = _unedited(every or main, _author(row))
    return Returned(returned.kind, returned.labels, is_sure=returned.kind != GUESS)


def _unedited(labels: list[str], author: str | None) -> Returned:
    if not labels:
        return Returned(UNLABELLED, [])
    return Returned(CHECKED if author == PERSON else GUESS, labels)


def _author(row: Record) -> str | None:
    """Return PERSON, MODEL or None, from the AUTHOR column.

    A person can confirm the model's label by writing "person", or a name, in that column.
    """
    author = cell_text(row.get(AUTHOR)).strip().casefold()
    if not author:
        return None
    return MODEL if author == MODEL else PERSON


def _with_new_main(typed: list[str], before: list[str]) -> list[str]:
    """Return the story's labels after a person typed into the MAIN column.

    Several typed labels replace all the earlier ones. A single typed label replaces only the main label. But if the
    story already had that label, it moves to the front and no label is lost.
    """
    if len(typed) > 1:
        return typed
    kept = before if typed[0] in Vocabulary(before) else before[1:]
    return Vocabulary([*typed, *kept]).names


def _typed(cell: Any, whole: Sequence[str]) -> list[str]:
    """Return the labels in a cell, which has a JSON list or labels with commas between them.

    A cell that is exactly one of the labels in `whole` is not split.
    """
    if _is_list(cell):
        return listed_labels(cell)
    text = cell_text(cell).strip()
    if text and text in Vocabulary(whole):
        return [text]
    parts = _SEPARATOR.split(text)
    if text.startswith("["):  # a person typed a list that is not valid JSON
        parts = [part.strip("[]\"'“” ") for part in parts]
    return [label for part in parts if (label := " ".join(part.split()))]


def _is_list(cell: Any) -> bool:
    """True if the cell is a list of strings, as the desk writes it. A list that is not valid JSON does not count."""
    try:
        items = json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        return False
    return isinstance(items, list) and all(isinstance(item, str) for item in items)


def _same(labels: Sequence[str], others: Sequence[str]) -> bool:
    return list(map(label_key, labels)) == list(map(label_key, others))


class DeskExport(Dialect):
    _has_warned_of_guesses = False

    @classmethod
    def of(cls, source: Source, names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        if not is_export(names):
            return None
        if name_key(MAIN) not in map(name_key, names):
            source.options.warn(f"{source.name}: it has no column {MAIN}. If you renamed it, its edits are not read.")
        label = next(name for name in (MAIN, ALL, RECORD) if name in names)
        return cls(source, {"label": label, "labels": ALL, "title": TITLE, "text": TEXT})

    def labels(self, record: Record, column: str, place: str) -> list[str] | None:
        if column not in (MAIN, ALL, RECORD):
            return None
        returned, options = read_row(record), self.source.options
        if options.labelled and returned.kind == GUESS and not self._has_warned_of_guesses:
            self._has_warned_of_guesses = True
            options.warn(
                f"{self.source.name}: {column!r} has a model's labels. Unless a person has checked them, a score on "
                "them shows only agreement with that model."
            )
        if options.label_column:  # the user wants this column alone
            labels = _typed(record.get(column), returned.labels)
        else:
            labels = returned.labels
            if options.labelled and returned.kind == UNCLEAR:
                fact = f"{place}: {MAIN!r} and {ALL!r} disagree, so {MAIN!r} was used."
                options.warn(Message(fact, "To use the other column, name it with {label_column}."))
        return list(filter(None, map(spelling_as_read, labels)))

    def why_no_example(self, record: Record) -> str | None:
        has_no_label = read_row(record).kind == UNLABELLED
        if has_no_label and record.get(PROBLEM) and not self.source.options.label_column:
            return "the desk could not read or label"
        return None
