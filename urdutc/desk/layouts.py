"""Reading an upload with the editor's choices. Tables with the same columns share a layout, and its choices."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from urdutc.corpus import exports
from urdutc.corpus.exports import Returned
from urdutc.desk.returning import Returns
from urdutc.desk.uploads import Choices, Upload, chosen, usual_options
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document, Item
from urdutc.files.archives import Member
from urdutc.files.options import NONE
from urdutc.files.reading import read_stream

_OF_FILES = ("lines", "stories")
_OF_TABLES = ("text_column", "title_column", "id_column", "label_column")


@dataclass
class Part:
    """One table, or one file that is not a table. `layout` is the key of the editor's choices for it."""

    name: str
    layout: str
    choice: Choices
    columns: Sequence[str] = ()
    roles: dict[str, str] = field(default_factory=dict)
    is_export: bool = False  # it is a desk export, and the editor has not chosen another label column


class Arrival(NamedTuple):
    """One item read from an upload. A document keeps only the labels that count as given by a person."""

    part: Part
    item: Item
    returned: Returned | None = None


class UploadReader:
    """Reads every item in an upload.

    The editor's choices come in two forms. `by_place` has one entry for each of `Upload.groups`, in order. `by_layout`
    has one entry for each layout.
    """

    def __init__(
        self,
        workspace: Workspace,
        upload: Upload,
        by_place: Sequence[Choices],
        by_layout: Mapping[str, Choices],
        warn: Callable[[str], None],
    ) -> None:
        self._workspace, self._upload, self._warn = workspace, upload, warn
        self._by_place, self._by_layout = by_place, by_layout
        self._returns = Returns(workspace)
        self._place = self._bytes_read = 0
        self._file: IO[bytes] | None = None
        self.part = Part("", "", {})

    @property
    def share_read(self) -> float:
        in_file = self._file.tell() if self._file and not self._file.closed else 0
        return min((self._bytes_read + in_file) / max(self._upload.size, 1), 1)

    def __iter__(self) -> Iterator[Arrival]:
        groups = self._upload.groups(usual_options(warn=self._warn, choose=self._choose, see_columns=self._see_columns))
        for self._place, (members, usual) in enumerate(groups):
            options = chosen(usual, self._by_place, self._place)
            for member in members:
                for item in read_stream(member.path, partial(self._watched, member), options):
                    if not isinstance(item, Document):
                        yield Arrival(self.part, item)
                    elif item.row or item.full_text or not self.part.choice.get("lines"):  # skip blank lines
                        yield self._with_persons_labels(item)

    def _choose(self, name: str, columns: Sequence[str] | None) -> dict[str, Any]:
        if columns is None:
            layout = f"files-{self._place}{PurePosixPath(name).suffix.lower()}"
        else:
            layout = f"columns-{hashlib.sha256(json.dumps(sorted(columns)).encode()).hexdigest()[:12]}"
        own = {setting: value for setting, value in self._by_layout.get(layout, {}).items() if value}
        choice = (self._by_place[self._place] if self._place < len(self._by_place) else {}) | own
        self.part = Part(name, layout, choice, columns or ())
        options = {setting: own[setting] for setting in (_OF_TABLES if columns else _OF_FILES) if setting in own}
        if not columns:
            return options
        label_column = choice.get("label_column")
        self.part.is_export = exports.is_export(columns) and label_column in (None, exports.MAIN, exports.ALL)
        if self.part.is_export:
            return options | {"label_column": None, "labelled": False}
        return options | {"labelled": label_column not in (None, NONE)}

    def _see_columns(self, names: Sequence[str], roles: dict[str, str]) -> None:
        self.part.roles = roles

    def _with_persons_labels(self, document: Document) -> Arrival:
        """Keep only the labels that a person gave. Any other label stays in the original columns, and is not used."""
        part, returned = self.part, None
        if part.is_export:
            returned = self._returns.read(document, part.choice)
            labels = returned.labels if returned.is_persons else []
            document.labels = self._returns.names_here(labels, document)
        elif document.label and not (document.row and part.choice.get("label_column")):
            document.labels = []
        return Arrival(part, document, returned)

    @contextmanager
    def _watched(self, member: Member) -> Iterator[IO[bytes]]:
        with member.open() as self._file:
            try:
                yield self._file
            finally:
                if not self._file.closed:
                    self._bytes_read += self._file.tell()
