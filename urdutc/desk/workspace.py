"""A workspace: its batches, and the state that the desk's modules share."""

import json
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from urdutc.desk.history import Edit
from urdutc.desk.index import Indexes
from urdutc.desk.jobs import Jobs
from urdutc.desk.sheet import BATCH_IS_GONE, Sheet
from urdutc.desk.shelf import Shelf, after_replacing
from urdutc.desk.store import NotFoundError, Store
from urdutc.desk.uploads import Uploads
from urdutc.errors import InputError, Message
from urdutc.labels import Vocabulary, label_key

_STORIES_AT_ONCE = 500
_STOP_SECONDS = 1.0


class Story(NamedTuple):
    id: str
    title: str
    text: str
    problem: Message | None  # why it couldn't be read

    @classmethod
    def from_row(cls, id: bytes, title: bytes | None, text: bytes | None, problem: str | None) -> "Story":
        """Decode a database row. Invalid bytes are ignored, because SQL may have cut a text inside a character."""
        return cls(
            id.decode(),
            (title or b"").decode(errors="ignore"),
            (text or b"").decode(errors="ignore"),
            Message(*json.loads(problem)) if problem else None,
        )

    @property
    def full_text(self) -> str | None:
        if self.problem:
            return None
        return f"{self.title}\n{self.text}" if self.title else self.text


def default_folder() -> Path:
    return user_data_path("urdutc", appauthor=False) / "workspace"


class Workspace:
    """An open workspace. Every change increases `revision`, so that a browser tab can tell that it is out of date."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, Store(folder)
        self.scratch = folder / "urdutc-scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        self.shelf, self.uploads, self.jobs = Shelf(self.store), Uploads(self.scratch), Jobs()
        self.revision = secrets.randbits(40)
        self.names_revision = 0  # increases whenever a label is renamed, merged or deleted
        self.indexes = Indexes(folder / "urdutc-search", self._texts_to_search, self._identity)
        self._sheet = lru_cache(3)(self.new_sheet)
        self._vocabulary: Vocabulary | None = None
        if not self.store.is_damaged:
            for (batch,) in self.store.rows("SELECT id FROM batches WHERE NOT is_whole"):  # left by a killed process
                self.delete_batch(batch)
            batches = [entry["id"] for entry in self.batches()]
            self.indexes.keep_only(batches)
            self.indexes.prepare(batches)

    def close(self) -> None:
        self.indexes.close()
        if self.jobs.stop(_STOP_SECONDS):
            self.store.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def new_sheet(self, batch: int) -> Sheet:
        """Return a snapshot of the batch's labels. Later changes do not affect it."""
        return Sheet(self.store, batch, self.vocabulary(), self.names_for)

    def sheet(self, batch: int) -> Sheet:
        with self.store.lock:
            return self._sheet(batch)

    def changed(self, sheets_too: bool = False) -> None:
        """Record a change. `sheets_too` clears the cached sheets: set it unless only stories' labels changed."""
        with self.store.lock:
            self.revision += 1
            if sheets_too:
                self._sheet.cache_clear()
                self._vocabulary = None

    def check_names(self, names_revision: int) -> None:
        """Raise if a label's name has changed since `names_revision`, because a long job's result has the old names."""
        if names_revision != self.names_revision:
            raise InputError("A section was renamed, merged or deleted meanwhile. Please start again.")

    def show_edits(self, edits: Sequence[Edit]) -> None:
        """Brings the labels in memory up to date, after the edits have been saved."""
        has_new_labels = any(label not in self.vocabulary() for edit in edits for label in edit.after or ())
        for edit in edits:
            self.sheet(edit.batch).set(edit.story, edit.after)
        self.changed(sheets_too=has_new_labels)

    def sections(self) -> list[str]:
        return [name for (name,) in self.store.rows("SELECT name FROM sections ORDER BY rowid")]

    def vocabulary(self) -> Vocabulary:
        """Return every label in the workspace. If spellings differ, a section's wins, then a model's, then a file's."""
        with self.store.lock:
            if self._vocabulary is None:
                of_models = [label for entry in self.shelf.entries() for label in entry["labels"]]
                self._vocabulary = Vocabulary([*self.sections(), *of_models, *self.labels_of_people()])
            return self._vocabulary

    def current_name(self, label: str) -> str | None:
        """Return the label's current name, following renames and merges. Return None if it has been deleted."""
        vocabulary, seen = self.vocabulary(), set()
        while label not in vocabulary and label_key(label) not in seen:
            seen.add(label_key(label))
            for (name,) in self.store.rows("SELECT name FROM former_names WHERE key = ?", label_key(label)):
                if name is None:
                    return None
                label = name
        return vocabulary.spelled(label)

    def current_names(self, labels: Sequence[str] | None) -> list[str] | None:
        return list(dict.fromkeys(filter(None, map(self.current_name, labels or ())))) or None

    def names_for(self, model: str) -> Callable[[str], str | None]:
        """Return a function that maps each of the model's labels to its current name in the workspace."""
        replaced = self.shelf.entry(model)["replaced"]

        def name(label: str) -> str | None:
            living = after_replacing(label, replaced)
            return living and self.current_name(living)

        return lru_cache(None)(name)

    def fixed_labels(self) -> Vocabulary:
        """Return the labels of the models that were not taught here. These labels can't be renamed."""
        return Vocabulary(label for entry in self.shelf.entries() if not entry["report"] for label in entry["labels"])

    def own_labels(self) -> list[str]:
        """Return the labels that can be renamed, merged and deleted: the sections, and labels that came from a file."""
        fixed = self.fixed_labels()
        return list(dict.fromkeys([*self.sections(), *(name for name in self.vocabulary().names if name not in fixed)]))

    def labels_of_people(self) -> list[str]:
        rows = self.store.rows("SELECT labels FROM corrections GROUP BY labels ORDER BY min(id)")
        return [label for (labels,) in rows for label in json.loads(labels)]

    def model_labels(self, key: str) -> list[str]:
        return self.vocabulary().all_spelled(self.shelf.entry(key)["labels"])

    def models(self) -> list[dict[str, Any]]:
        """The shelf's entries, with their labels spelled as they are here."""
        vocabulary = self.vocabulary()
        return [entry | {"labels": vocabulary.all_spelled(entry["labels"])} for entry in self.shelf.entries()]

    def batches(self) -> list[dict[str, Any]]:
        query = "SELECT id, name, made, size, model FROM batches JOIN guesses ON batch = id AND is_whole"
        rows = self.store.rows(f"{query} ORDER BY id DESC")
        return [dict(zip(("id", "name", "made", "size", "model"), row, strict=True)) for row in rows]

    def _identity(self, batch: int) -> str:
        for row in self.store.rows("SELECT name, made, size FROM batches WHERE id = ? AND is_whole", batch):
            return json.dumps(row)
        raise NotFoundError(BATCH_IS_GONE)

    def _texts_to_search(self, batch: int) -> Iterator[list[str]]:
        for stories in self.in_parts(batch, range(json.loads(self._identity(batch))[-1])):
            yield [f"{story.id}\n{story.full_text or ''}" for story in stories]

    def notes(self, batch: int) -> list[Message]:
        self.sheet(batch)
        return [
            Message(*note)
            for note in json.loads(self.store.rows("SELECT notes FROM batches WHERE id = ?", batch)[0][0])
        ]

    def stories(self, batch: int, numbers: list[int], most_bytes: int = 2**30) -> list[Story]:
        query = (
            "SELECT stories.id, substr(title, 1, ?), substr(text, 1, ?), problem FROM json_each(?) AS wanted "
            "CROSS JOIN stories ON batch = ? AND number = wanted.value"
        )
        with self.store.lock:
            self._identity(batch)  # raises if the batch has been deleted meanwhile
            return [
                Story.from_row(*row)
                for row in self.store.rows(query, most_bytes, most_bytes, json.dumps(numbers), batch)
            ]

    def in_parts(self, batch: int, numbers: range | list[int]) -> Iterator[list[Story]]:
        for start in range(0, len(numbers), _STORIES_AT_ONCE):
            yield self.stories(batch, list(numbers[start : start + _STORIES_AT_ONCE]))

    def delete_batch(self, batch: int) -> None:
        """Hide the batch at once, and then delete its rows in short transactions.

        If the process is killed before that ends, the next start deletes the rest.
        """
        with self.store.changing() as database:
            database.execute("UPDATE batches SET is_whole = 0 WHERE id = ?", [batch])
            for table in ("corrections", "steps", "guesses", "shortlists", "tags"):
                database.execute(f"DELETE FROM {table} WHERE batch = ?", [batch])
            self.changed(sheets_too=True)
        self.indexes.remove(batch)
        for table, at_once in (("stories", 5000), ("blocks", 5)):
            query = f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE batch = ? LIMIT ?)"
            while True:
                with self.store.changing() as database:
                    if not database.execute(query, (batch, at_once)).rowcount:
                        break
        with self.store.changing() as database:
            database.execute("DELETE FROM batches WHERE id = ?", [batch])
