"""Files that are waiting to be imported, and a preview of how each would be read.

A file's name identifies it to the readers and the user. It is never used as a path on disk.
"""

import secrets
import shutil
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from urdutc.corpus.loading import DIALECTS
from urdutc.desk.store import NotFoundError
from urdutc.documents import Document, Item
from urdutc.errors import InputError
from urdutc.files.archives import Member
from urdutc.files.layouts import choose_members
from urdutc.files.options import MEGABYTE, ReadOptions
from urdutc.files.reading import read_stream

MOST_FILES, MOST_BYTES = 200_000, 4096 * MEGABYTE
_MOST_GROUPS = 20
PREVIEW_ROWS, _PREVIEW_CHARACTERS = 4, 200
_ABANDONED_SECONDS = 24 * 3600
Choices = dict[str, Any]  # fields of ReadOptions


@dataclass
class Upload:
    folder: Path
    made: float = field(default_factory=time.monotonic)
    members: list[Member] = field(default_factory=list)
    size: int = 0

    def new_file(self, name: str, size: int) -> IO[bytes]:
        if len(self.members) >= MOST_FILES or self.size + size > MOST_BYTES:
            limit = f"{MOST_FILES:,} files or {MOST_BYTES // MEGABYTE // 1024} GB"
            raise InputError(f"A batch can't have over {limit}. Bring the files in as several batches.")
        path = self.folder / str(len(self.members))
        self.members.append(Member(name, lambda: path.open("rb")))
        self.size += size
        return path.open("wb")

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def groups(self, options: ReadOptions) -> list[tuple[list[Member], ReadOptions]]:
        """Group the files that share their reading options.

        Each file is a group by itself. But if there are many files, those with the same extension form one group.
        """
        members, corpus = choose_members("The files", self.members, options)
        groups: dict[object, list[Member]] = {}
        for place, member in enumerate(members):
            key = place if len(members) <= _MOST_GROUPS else PurePosixPath(member.path).suffix.lower()
            groups.setdefault(key, []).append(member)
        return [(group, replace(options, format=corpus)) for group in groups.values()]

    def preview(self, choices: Sequence[Choices]) -> list[dict[str, Any]]:
        groups = self.groups(usual_options())[:_MOST_GROUPS]
        return [_preview(group, chosen(options, choices, place)) for place, (group, options) in enumerate(groups)]


def usual_options(**handlers: Any) -> ReadOptions:
    return ReadOptions(dialects=DIALECTS, **handlers)


def chosen(options: ReadOptions, choices: Sequence[Choices], place: int) -> ReadOptions:
    own = choices[place] if place < len(choices) else {}
    return replace(options, **own, labelled=bool(own.get("label_column")))


def _preview(group: list[Member], options: ReadOptions) -> dict[str, Any]:
    found: dict[str, Any] = {"name": group[0].path, "files": len(group), "columns": [], "roles": {}, "notes": []}

    def see_columns(names: Sequence[str], roles: dict[str, str]) -> None:
        if not found["columns"]:
            found.update(columns=list(names), roles=roles)

    options = replace(options, warn=found["notes"].append, see_columns=see_columns)
    with closing(_items(group, options)) as items:
        rows = [preview_row(item) for item in islice(items, PREVIEW_ROWS)]
    if not options.label_column:
        rows = [row | {"labels": []} if "labels" in row else row for row in rows]
    return found | {"rows": rows}


def _items(group: list[Member], options: ReadOptions) -> Generator[Item, None, None]:
    for member in group:
        yield from read_stream(member.path, member.open, options)


def preview_row(item: Item) -> dict[str, Any]:
    if not isinstance(item, Document):
        return {"id": str(item.id), "problem": item.message}
    title, text = item.title[:_PREVIEW_CHARACTERS], item.text[:_PREVIEW_CHARACTERS]
    return {"id": str(item.id), "title": title, "text": text, "labels": item.labels}


class Uploads:
    """The uploads in progress. Their folder is emptied each time the server starts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._uploads: dict[str, Upload] = {}

    def begin(self) -> str:
        for id, upload in list(self._uploads.items()):
            if time.monotonic() - upload.made > _ABANDONED_SECONDS:
                self.discard(id)
        id = secrets.token_hex(8)
        (self._folder / id).mkdir(parents=True)
        self._uploads[id] = Upload(self._folder / id)
        return id

    def get(self, id: str) -> Upload:
        if id not in self._uploads:
            raise NotFoundError("Those files are no longer here. Choose them again.")
        return self._uploads[id]

    def take(self, id: str) -> Upload:
        """Hand over an upload, so that it can't be imported twice. The caller must remove its files."""
        self.get(id)
        return self._uploads.pop(id)

    def discard(self, id: str) -> None:
        if upload := self._uploads.pop(id, None):
            upload.remove()
