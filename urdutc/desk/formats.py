"""The workspace's tables, and the migration from each format to the next. docs/model-file.md describes them."""

import json
from sqlite3 import Connection

_FORMAT_1 = """
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, made TEXT NOT NULL,
    is_whole INTEGER NOT NULL DEFAULT 0, size INTEGER, columns TEXT, needs_story_columns INTEGER, notes TEXT);
CREATE TABLE stories (
    batch INTEGER NOT NULL, number INTEGER NOT NULL, id BLOB, problem TEXT, title BLOB, text BLOB,
    UNIQUE (batch, number));
CREATE TABLE blocks (
    batch INTEGER NOT NULL, start INTEGER NOT NULL, search BLOB, originals TEXT, UNIQUE (batch, start));
CREATE TABLE guesses (batch INTEGER PRIMARY KEY, model TEXT NOT NULL, outcomes TEXT, outcome BLOB, confidence BLOB);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, story INTEGER NOT NULL, labels TEXT NOT NULL,
    UNIQUE (batch, story));
CREATE TABLE changes (id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, before TEXT NOT NULL);
CREATE INDEX changes_by_batch ON changes (batch);
CREATE TABLE sections (name TEXT PRIMARY KEY);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, made TEXT NOT NULL, sha256 TEXT, about TEXT, file BLOB)
"""
_FORMAT_2 = """
CREATE TABLE shortlists (
    batch INTEGER NOT NULL, kind TEXT NOT NULL, section TEXT NOT NULL, stories BLOB, hints TEXT, hint BLOB,
    UNIQUE (batch, kind, section));
CREATE TABLE tags (batch INTEGER NOT NULL, tagger TEXT NOT NULL, sets TEXT, numbers BLOB, UNIQUE (batch, tagger));
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, tab TEXT, batch INTEGER, state TEXT NOT NULL, about TEXT NOT NULL,
    edits TEXT NOT NULL);
CREATE INDEX steps_by_tab ON steps (tab, state);
CREATE TABLE former_names (key TEXT PRIMARY KEY, name TEXT);
ALTER TABLE corrections ADD COLUMN confirmed_by TEXT;
UPDATE blocks SET search = NULL
"""


def _run_all(database: Connection, script: str) -> None:
    """Run each statement of the script. `executescript` can't be used, because it would end the transaction."""
    for statement in script.split(";"):
        database.execute(statement)


def _to_format_1(database: Connection) -> None:
    _run_all(database, _FORMAT_1)


def _to_format_2(database: Connection) -> None:
    """Add the tables of format 2, and convert the undo history.

    Format 1 stored only the labels from before each change. The labels after each change are found by working backwards
    from the current labels.
    """
    _run_all(database, _FORMAT_2)
    corrections = database.execute("SELECT batch, story, labels FROM corrections")
    labels = {(batch, story): json.loads(stored) for batch, story, stored in corrections}
    for id, batch, stored in database.execute("SELECT id, batch, before FROM changes ORDER BY id DESC").fetchall():
        edits = [(batch, story, before, labels.get((batch, story))) for story, before in json.loads(stored)]
        labels.update({(batch, story): before for _, story, before, _ in edits})
        about = {"kind": "label", "stories": len(edits)}
        row = id, batch, json.dumps(about), json.dumps(edits)
        database.execute("INSERT INTO steps VALUES (?, NULL, ?, 'done', ?, ?)", row)
    database.execute("DROP TABLE changes")


MIGRATIONS = [_to_format_1, _to_format_2]
FORMAT = len(MIGRATIONS)
