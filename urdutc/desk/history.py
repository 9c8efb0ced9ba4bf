"""The steps that can be undone. Each step belongs to the browser tab that made it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, NamedTuple

from urdutc.desk.store import Store

# The tab of a client that sends no tab id. Steps from a workspace of format 1 have NULL, and anyone may undo those.
NO_TAB = ""
DONE, UNDONE, DROPPED = "done", "undone", "dropped"  # a dropped step can't be undone or redone any more
_STEPS_OF_A_TAB = 500  # the most steps that are kept for one tab in one batch
_MOST_STEPS = 20_000  # in the whole workspace
NEWEST_ID = "(SELECT max(ifnull(max(id), 0), 0) + 1 FROM corrections)"  # SQLite's default id could be negative
_NAMES_IN_ABOUT = ("old", "new")


class Edit(NamedTuple):
    """A change to a person's labels for one story. None means that the story has the model's labels."""

    batch: int
    story: int
    before: list[str] | None
    after: list[str] | None


@dataclass
class Step:
    """One action that can be undone.

    `about` describes it, with its `kind` and the number of `stories`. It has `labels` if all the stories got the same
    labels, and the `old` and `new` names if a section changed.
    """

    id: int
    about: dict[str, Any]
    edits: list[Edit]


def record(database: Connection, tab: str, batch: int | None, about: dict[str, Any], edits: Sequence[Edit]) -> None:
    """Save a new step. `batch` is None for a change to the sections."""
    database.execute("UPDATE steps SET state = ? WHERE tab = ? AND state = ?", (DROPPED, tab, UNDONE))
    row = tab, batch, DONE, json.dumps(about), json.dumps(edits)
    newest = database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
    own = "SELECT id FROM steps WHERE tab = ? AND state = ? AND batch IS ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    database.execute(f"DELETE FROM steps WHERE id IN ({own})", (tab, DONE, batch, _STEPS_OF_A_TAB))
    database.execute("DELETE FROM steps WHERE id <= ?", [newest - _MOST_STEPS])


def next_step(store: Store, tab: str, batch: int, state: str) -> tuple[int, dict[str, Any]] | None:
    """Return the id and the `about` of the next step to undo (DONE) or to redo (UNDONE).

    A tab goes through its own steps, in whichever batch it made them. A client with no tab id only gets steps of
    `batch`.
    """
    order = "DESC" if state == DONE else "ASC"
    query = f"SELECT id, about FROM steps WHERE tab IS ? AND state = ? AND (? OR batch = ?) ORDER BY id {order} LIMIT 1"
    for owner in (tab, None):
        for id, about in store.rows(query, owner, state, bool(owner), batch):
            return id, json.loads(about)
    return None


def read_step(store: Store, id: int) -> Step | None:
    for about, edits in store.rows("SELECT about, edits FROM steps WHERE id = ?", id):
        return Step(id, json.loads(about), [Edit(*edit) for edit in json.loads(edits)])
    return None


def set_state(database: Connection, step: Step, tab: str, state: str) -> None:
    row = tab, state, json.dumps(step.about), json.dumps(step.edits), step.id
    database.execute("UPDATE steps SET tab = ?, state = ?, about = ?, edits = ? WHERE id = ?", row)


def rename_in_history(database: Connection, renamed: Callable[[str], str]) -> None:
    def all_renamed(labels: list[str] | None) -> list[str] | None:
        return None if labels is None else list(map(renamed, labels))

    for id, stored_about, stored_edits in database.execute("SELECT id, about, edits FROM steps").fetchall():
        about = json.loads(stored_about)
        about |= {key: renamed(about[key]) for key in _NAMES_IN_ABOUT if about.get(key)}
        if about.get("labels"):
            about["labels"] = all_renamed(about["labels"])
        edits = [
            (*place, all_renamed(before), all_renamed(after)) for *place, before, after in json.loads(stored_edits)
        ]
        if (row := (json.dumps(about), json.dumps(edits))) != (stored_about, stored_edits):
            database.execute("UPDATE steps SET about = ?, edits = ? WHERE id = ?", (*row, id))


def write_edits(database: Connection, edits: Sequence[Edit]) -> None:
    database.executemany("DELETE FROM corrections WHERE batch = ? AND story = ?", [edit[:2] for edit in edits])
    rows = [(edit.batch, edit.story, json.dumps(edit.after)) for edit in edits if edit.after]
    database.executemany(f"INSERT INTO corrections (id, batch, story, labels) VALUES ({NEWEST_ID}, ?, ?, ?)", rows)
