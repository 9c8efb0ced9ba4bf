"""The workspace's SQLite file. docs/model-file.md describes it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from urdutc.errors import InputError, Message, SettingError, UrdutcError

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
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, made TEXT NOT NULL, sha256 TEXT, about TEXT, file BLOB);
"""
_FORMAT_2 = """
CREATE TABLE shortlists (
    batch INTEGER NOT NULL, kind TEXT NOT NULL, section TEXT NOT NULL, stories BLOB, hints TEXT, hint BLOB,
    UNIQUE (batch, kind, section));
CREATE TABLE tags (batch INTEGER NOT NULL, tagger TEXT NOT NULL, sets TEXT, numbers BLOB, UNIQUE (batch, tagger));
"""
_STEPS = [_FORMAT_1, _FORMAT_2]  # each takes the file from the format before it to its own
FORMAT = len(_STEPS)


class NotFoundError(UrdutcError, LookupError):
    """The batch, story or model is gone, perhaps deleted in another tab."""


class Store:
    """One connection, for one thread at a time. Long work takes it in short turns, so that a save never waits long.

    Only one process may have the workspace, since it keeps each open batch's labels in memory too.
    """

    def __init__(self, folder: Path) -> None:
        self.lock = threading.RLock()
        self._path = folder / "workspace.sqlite"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise self._unusable(f"can't be opened ({error})") from error
        try:
            self._prepare()
        except (sqlite3.Error, SettingError) as error:
            self._connection.close()
            if isinstance(error, SettingError):
                raise
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            raise self._unusable(
                "is open in another urdutc serve" if is_busy else f"can't be read ({error})"
            ) from error

    def _prepare(self) -> None:
        run = self._connection.execute
        run("PRAGMA locking_mode = EXCLUSIVE")  # held until the process ends, however it ends
        [(format,)], [(tables,)] = run("PRAGMA user_version"), run("SELECT count(*) FROM sqlite_master")
        if format > FORMAT:
            fact = f"has format {format}, and this urdutc reads formats up to {FORMAT}"
            raise SettingError(f"{self._path}: the workspace {fact}. Upgrade urdutc.")
        if tables and not format:
            raise self._unusable("is some other program's database")
        if not format:
            run("PRAGMA auto_vacuum = FULL")  # a deleted batch gives its space back
        if format < FORMAT:  # in one transaction, so that a kill leaves the old format whole
            self._connection.executescript(f"BEGIN; {''.join(_STEPS[format:])} PRAGMA user_version = {FORMAT}; COMMIT;")
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = FULL")  # what is shown as saved is on the disk
        self._connection.executescript("BEGIN IMMEDIATE; COMMIT")

    def _unusable(self, fact: str) -> SettingError:
        return SettingError(Message(f"{self._path}: the workspace {fact}.", "Choose another folder with {workspace}."))

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.lock:
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with self.lock, self._connection:
                yield self._connection
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The workspace can't be written ({error}). Free some disk space, and try again."
            ) from error

    def close(self) -> None:
        with self.lock:
            self._connection.close()
