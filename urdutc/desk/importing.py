"""Importing an upload as a batch. The batch stays hidden until the import is complete."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from urdutc.corpus import exports
from urdutc.corpus.exports import Returned
from urdutc.desk import originals
from urdutc.desk.guesses import Guesses
from urdutc.desk.history import NEWEST_ID
from urdutc.desk.jobs import Job
from urdutc.desk.layouts import Arrival, UploadReader
from urdutc.desk.shelf import now, with_taggers
from urdutc.desk.uploads import Choices, Upload
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import InputError, Message
from urdutc.labels import label_key
from urdutc.text.damage import printable

MOST_STORIES = 500_000
_OLDEST_CORRECTION, _IDS_OF_A_BATCH = -(2**60), 2**20
_ADD_CORRECTION = f"INSERT INTO corrections (id, batch, story, labels) VALUES (ifnull(?, {NEWEST_ID}), ?, ?, ?)"
_BLOCK_STORIES, _BLOCK_CHARACTERS = 4000, 1_000_000


def too_many_stories() -> InputError:
    return InputError(f"A batch can't have over {MOST_STORIES:,} stories. Split the files into several batches.")


def import_upload(
    workspace: Workspace,
    upload: Upload,
    name: str,
    model: str,
    choices: Sequence[Choices],
    job: Job,
    layouts: Mapping[str, Choices] | None = None,
) -> int:
    """Import the upload and return the new batch's id. `UploadReader` explains `choices` and `layouts`."""
    with workspace.store.changing() as database:
        batch = (
            database.execute("INSERT INTO batches (name, made) VALUES (?, ?)", (printable(name), now())).lastrowid or 0
        )
    try:
        notes: list[str] = []
        reader = UploadReader(workspace, upload, choices, layouts or {}, notes.append)
        _Import(workspace, reader, notes, batch, model, job).run()
    except BaseException:
        workspace.delete_batch(batch)
        raise
    finally:
        upload.remove()
    workspace.changed(sheets_too=True)  # the files may have brought new labels
    workspace.indexes.prepare([batch])
    return batch


class _Import:
    def __init__(
        self, workspace: Workspace, reader: UploadReader, notes: list[str], batch: int, model: str, job: Job
    ) -> None:
        self._store, self._reader, self._notes, self._batch, self._job = workspace.store, reader, notes, batch, job
        self._panel, self._guesses = with_taggers(workspace.shelf.load(model)), Guesses(model)
        self._size = 0
        self._columns: dict[str, None] = {}
        self._story_columns: set[tuple[str | None, str | None]] = set()  # each table's text and title columns
        self._has_chosen_columns = False

    def run(self) -> None:
        block: list[Arrival] = []
        characters = 0
        for arrival in self._arrivals():
            block.append(arrival)
            item = arrival.item
            characters += len(item.text) if isinstance(item, Document) else 0
            if len(block) >= _BLOCK_STORIES or characters >= _BLOCK_CHARACTERS:
                self._write(block)
                block, characters = [], 0
        self._write(block)
        is_export = any(text == exports.TEXT for text, _ in self._story_columns)
        needs_story_columns = self._has_chosen_columns or is_export or len(self._story_columns) > 1
        notes = [[note.fact, note.advice] for note in map(Message.of, self._notes)]
        row = self._size, json.dumps(list(self._columns)), needs_story_columns, json.dumps(notes)
        with self._store.changing() as database:
            self._guesses.write(database, self._batch)
            database.execute(
                "UPDATE batches SET is_whole = 1, size = ?, columns = ?, needs_story_columns = ?, notes = ? "
                "WHERE id = ?",
                (*row, self._batch),
            )

    def _arrivals(self) -> Iterator[Arrival]:
        """Yield the items to import. At the end, raise InputError if none of them had any text."""
        left_out: Counter[str] = Counter()
        has_story, first_problem = False, None
        for arrival in self._reader:
            part, item, _ = arrival
            if part.choice.get("leave_out"):
                left_out[part.name] += 1
                continue
            if isinstance(item, Document):
                has_story = has_story or bool(item.full_text)
                columns = (part.roles.get("text"), part.roles.get("title")) if item.row else ("text", None)
                self._story_columns.add(columns)
                self._has_chosen_columns |= bool(part.choice.get("text_column") or part.choice.get("title_column"))
            else:
                first_problem = first_problem or item.message
            yield arrival
        self._notes += [f"{name}: you chose to leave it out." for name in left_out]
        if not has_story:
            cause = Message.of(first_problem or " ".join(self._notes[:3]))
            raise InputError(Message(f"There is no story in those files. {cause.fact}".strip(), cause.advice))

    def _write(self, arrivals: list[Arrival]) -> None:
        block = [arrival.item for arrival in arrivals]
        self._job.advance(f"Read {self._size:,} stories", self._reader.share_read)
        if not block:
            return
        if self._size + len(block) > MOST_STORIES:
            raise too_many_stories()
        texts = [item.full_text if isinstance(item, Document) else None for item in block]
        self._guesses.extend(self._panel, texts)
        rows = list(map(originals.original_row, block))
        self._columns |= dict.fromkeys(chain.from_iterable(rows))
        stories = [_story(self._batch, number, item) for number, item in enumerate(block, self._size)]
        labelled = [
            (self._id_of_correction(number, returned), self._batch, number, json.dumps(item.labels))
            for number, (_, item, returned) in enumerate(arrivals, self._size)
            if isinstance(item, Document) and item.label
        ]
        names = {label for item in block if isinstance(item, Document) and item.label for label in item.labels}
        stored = self._batch, self._size, originals.to_json(rows)
        with self._store.changing() as database:
            database.executemany("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?)", stories)
            database.executemany(_ADD_CORRECTION, labelled)
            database.executemany("DELETE FROM former_names WHERE key = ?", [(label_key(name),) for name in names])
            database.execute("INSERT INTO blocks (batch, start, originals) VALUES (?, ?, ?)", stored)
        self._size += len(block)

    def _id_of_correction(self, number: int, returned: Returned | None) -> int | None:
        """Return a very low id for a checked label that is unedited in an export, or None for the next free id.

        In teaching, the label with the higher id wins. An unedited label counts as older than any label given here.
        """
        is_old = returned is not None and returned.kind == exports.CHECKED
        return _OLDEST_CORRECTION + self._batch * _IDS_OF_A_BATCH + number if is_old else None


def _story(batch: int, number: int, item: Item) -> tuple[object, ...]:
    """Return the story's row for the `stories` table.

    The id, title and text are stored as UTF-8 bytes. A lone surrogate, which JSON allows but UTF-8 does not, becomes
    '?'.
    """
    identifier = str(item.id).encode(errors="replace")
    if isinstance(item, Unreadable):
        message = Message.of(item.message)
        return batch, number, identifier, json.dumps([message.fact, message.advice]), b"", b""
    return batch, number, identifier, None, item.title.encode(errors="replace"), item.text.encode(errors="replace")
