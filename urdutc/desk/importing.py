"""An upload becomes a batch. Nobody sees it until it is whole."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO

from urdutc.desk import originals
from urdutc.desk.guesses import Guesses
from urdutc.desk.jobs import Job
from urdutc.desk.search import fold
from urdutc.desk.shelf import now, with_taggers
from urdutc.desk.uploads import Choices, Upload, chosen
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import InputError, Message
from urdutc.files.archives import Member
from urdutc.files.column_names import DESK_ROLES
from urdutc.files.columns import exported_labels, is_guess
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream
from urdutc.text.damage import printable

MOST_STORIES = 500_000
_BLOCK_STORIES, _BLOCK_CHARACTERS = 4000, 1_000_000


def import_upload(
    workspace: Workspace, upload: Upload, name: str, model: str, choices: Sequence[Choices], job: Job
) -> int:
    """The new batch's id."""
    with workspace.store.changing() as database:
        batch = (
            database.execute("INSERT INTO batches (name, made) VALUES (?, ?)", (printable(name), now())).lastrowid or 0
        )
    try:
        _Import(workspace, upload, batch, model, job).run(choices)
    except BaseException:
        workspace.delete_batch(batch)
        raise
    finally:
        upload.remove()
    workspace.changed(sheets_too=True)  # the files may have brought new labels
    return batch


class _Import:
    def __init__(self, workspace: Workspace, upload: Upload, batch: int, model: str, job: Job) -> None:
        self._store, self._upload, self._batch, self._job = workspace.store, upload, batch, job
        self._panel, self._guesses = with_taggers(workspace.shelf.load(model)), Guesses(model)
        self._size = self._bytes_read = 0
        self._file: IO[bytes] | None = None
        self._notes: list[str] = []
        self._columns: dict[str, None] = {}
        self._story_columns: set[tuple[str | None, str | None]] = set()  # the text's and the title's, in each table
        self._has_rowless_stories = False

    def run(self, choices: Sequence[Choices]) -> None:
        block: list[Item] = []
        characters = 0
        for item in self._items(choices):
            block.append(item)
            characters += len(item.text) if isinstance(item, Document) else 0
            if len(block) >= _BLOCK_STORIES or characters >= _BLOCK_CHARACTERS:
                self._write(block)
                block, characters = [], 0
        self._write(block)
        if not self._size:
            raise InputError(" ".join(["There is no story in those files.", *self._notes[:3]]))
        if self._has_rowless_stories:
            self._story_columns.add(("text", None))
        is_chosen = any(choice.get("text_column") or choice.get("title_column") for choice in choices)
        is_export = any(text == DESK_ROLES["text"] for text, _ in self._story_columns)
        needs_story_columns = is_chosen or is_export or len(self._story_columns) > 1
        notes = [[note.fact, note.advice] for note in map(Message.of, self._notes)]
        row = self._size, json.dumps(list(self._columns)), needs_story_columns, json.dumps(notes)
        with self._store.changing() as database:
            self._guesses.write(database, self._batch)
            database.execute(
                "UPDATE batches SET is_whole = 1, size = ?, columns = ?, needs_story_columns = ?, notes = ? "
                "WHERE id = ?",
                (*row, self._batch),
            )

    def _items(self, choices: Sequence[Choices]) -> Iterator[Item]:
        def see_columns(names: Sequence[str], roles: dict[str, str]) -> None:
            self._story_columns.add((roles.get("text"), roles.get("title")))

        groups = self._upload.groups(ReadOptions(warn=self._notes.append, see_columns=see_columns))
        for place, (members, usual) in enumerate(groups):
            options = chosen(usual, choices, place)
            for member in members:
                for item in read_stream(member.path, partial(self._watched, member), options):
                    if isinstance(item, Document) and item.label:
                        item.labels = _persons_labels(item, options.label_column)
                    yield item

    @contextmanager
    def _watched(self, member: Member) -> Iterator[IO[bytes]]:
        with member.open() as self._file:
            try:
                yield self._file
            finally:
                self._bytes_read += 0 if self._file.closed else self._file.tell()

    def _write(self, block: list[Item]) -> None:
        in_file = self._file.tell() if self._file and not self._file.closed else 0
        self._job.advance(
            f"Read {self._size:,} stories", min((self._bytes_read + in_file) / max(self._upload.size, 1), 1)
        )
        if not block:
            return
        if self._size + len(block) > MOST_STORIES:
            raise InputError(f"A batch can't have over {MOST_STORIES:,} stories. Split the files into several batches.")
        texts = [item.full_text if isinstance(item, Document) else None for item in block]
        self._guesses.extend(self._panel, texts)
        rows = list(map(originals.original_row, block))
        self._columns |= dict.fromkeys(chain.from_iterable(rows))
        self._has_rowless_stories |= any(isinstance(item, Document) and not item.row for item in block)
        search = fold([f"{item.id} {text or ''}" for item, text in zip(block, texts, strict=True)])
        stories = [_story(self._batch, number, item) for number, item in enumerate(block, self._size)]
        labelled = [
            (self._batch, number, json.dumps(item.labels))
            for number, item in enumerate(block, self._size)
            if isinstance(item, Document) and item.label
        ]
        stored = self._batch, self._size, search, originals.to_json(rows)
        with self._store.changing() as database:
            database.executemany("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?)", stories)
            database.executemany("INSERT INTO corrections VALUES (NULL, ?, ?, ?)", labelled)
            database.execute("INSERT INTO blocks VALUES (?, ?, ?, ?)", stored)
        self._size += len(block)


def _persons_labels(document: Document, chosen_column: str | None) -> list[str]:
    """Any other label stays among the original columns, and counts as nobody's."""
    row = document.row or {}
    if not chosen_column or is_guess(row, chosen_column):
        return []
    return exported_labels(row, chosen_column) or document.labels


def _story(batch: int, number: int, item: Item) -> tuple[object, ...]:
    """The id, title and text go in as UTF-8 bytes, with '?' for what JSON allows and UTF-8 doesn't."""
    identifier = str(item.id).encode(errors="replace")
    if isinstance(item, Unreadable):
        message = Message.of(item.message)
        return batch, number, identifier, json.dumps([message.fact, message.advice]), b"", b""
    return batch, number, identifier, None, item.title.encode(errors="replace"), item.text.encode(errors="replace")
