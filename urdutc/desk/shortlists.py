"""Ordered lists of the stories in a batch that are worth checking. Each story can have a label as a hint."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np

from urdutc.desk.store import Store
from urdutc.features.arrays import Integers

MOVED = "moved"  # teaching changed their main label; the hint is the earlier one
SAMPLE = "sample"  # drawn at random after teaching; the hint is the earlier model's label
NEXT = "next"  # the stories that are most useful to check for one new section
SUSPECTS = "suspects"  # checked stories whose label is probably wrong; the hint is a better one
OF_TEACHING = (MOVED, SAMPLE, NEXT)


@dataclass(frozen=True)
class Shortlist:
    kind: str
    stories: Integers
    hints: Sequence[str]  # "" where a story has none
    section: str = ""  # for the kind NEXT

    def write(self, database: Connection, batch: int) -> None:
        numbers: dict[str, int] = {}
        hint = np.array([numbers.setdefault(hint, len(numbers)) for hint in self.hints], "<i4").tobytes()
        row = batch, self.kind, self.section, self.stories.astype("<i4").tobytes(), json.dumps(list(numbers)), hint
        database.execute("INSERT OR REPLACE INTO shortlists VALUES (?, ?, ?, ?, ?, ?)", row)


def read_shortlists(store: Store, batch: int, spelled: Callable[[str], str]) -> dict[tuple[str, str], Shortlist]:
    """Return the batch's shortlists, keyed by kind and section."""
    found = {}
    query = "SELECT kind, section, stories, hints, hint FROM shortlists WHERE batch = ? ORDER BY rowid"
    for kind, section, stories, hints, hint in store.rows(query, batch):
        names = [name and spelled(name) for name in json.loads(hints)]
        by_story = [names[number] for number in np.frombuffer(hint, "<i4").tolist()]
        shortlist = Shortlist(
            kind, np.frombuffer(stories, "<i4").astype(np.int64), by_story, section and spelled(section)
        )
        found[kind, shortlist.section] = shortlist
    return found


def forget_teaching(database: Connection, batch: int) -> None:
    """Delete the shortlists that teaching made. They describe one model's labels, so they are wrong for another's."""
    database.executemany("DELETE FROM shortlists WHERE batch = ? AND kind = ?", [(batch, k) for k in OF_TEACHING])


def rename_in_shortlists(database: Connection, renamed: Callable[[str], str]) -> None:
    for row, section, hints in database.execute("SELECT rowid, section, hints FROM shortlists").fetchall():
        changed = renamed(section), json.dumps(list(map(renamed, json.loads(hints)))), row
        database.execute("UPDATE OR REPLACE shortlists SET section = ?, hints = ? WHERE rowid = ?", changed)
