"""The workspace's SQLite file: opening it, noticing damage, transactions and copies."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from urdutc.atomic import remove_leftovers, replacing
from urdutc.desk.formats import FORMAT, MIGRATIONS
from urdutc.errors import InputError, Message, SettingError, UrdutcError, ignore

FILE_NAME = "workspace.sqlite"
_PAGES_AT_ONCE = 2000
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# SQLite's own check misses damage in the last page of a long value. Each of these columns is at the end of its row
# and holds a JSON list, so `_is_sound` checks that it still ends with "]".
_LISTS = {"batches": "notes", "blocks": "originals", "corrections": "labels", "changes": "before", "steps": "edits"}
DAMAGED = (
    "The workspace is damaged, so no more changes can be saved. Download the batches that still open. "
    "Then stop urdutc serve, and start it with a backup or with a new workspace."
)


class NotFoundError(UrdutcError, LookupError):
    """The batch, story or model is gone, perhaps deleted in another tab."""


class DamagedError(UrdutcError, RuntimeError):
    """The workspace's file is damaged."""


class Store:
    """One SQLite connection, which one thread at a time may use.

    Long jobs hold the lock only briefly each time, so that a save never waits long. Only one process may open the
    workspace, because it also keeps each open batch's labels in memory.
    """

    def __init__(self, folder: Path) -> None:
        self.lock = threading.RLock()
        self.is_damaged = False
        self._path = folder / FILE_NAME
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise self._unusable(f"can't be opened ({error})") from error
        try:
            self._prepare()
        except (OSError, sqlite3.Error, SettingError) as error:
            self._connection.close()
            if isinstance(error, SettingError):
                raise
            if _is_damage(error):
                raise self._too_damaged() from error
            is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            fact = "is open in another urdutc serve" if is_busy else f"can't be opened or upgraded ({error})"
            raise self._unusable(fact) from error

    def _prepare(self) -> None:
        run = self._connection.execute
        run("PRAGMA locking_mode = EXCLUSIVE")  # held until the process ends, however it ends
        run("PRAGMA synchronous = FULL")  # a change is on disk before the page shows it as saved
        run("PRAGMA fullfsync = ON")  # without it, macOS leaves the data in the drive's cache
        [(format,)] = run("PRAGMA user_version")
        tables = {name for (name,) in run("SELECT name FROM sqlite_master")}
        if format > FORMAT:
            fact = f"has format {format}, and this urdutc reads formats up to {FORMAT}"
            raise SettingError(f"{self._path}: the workspace {fact}. Upgrade urdutc.")
        if tables and not format:
            raise self._unusable("is some other program's database")
        self.is_damaged = bool(format) and not self._is_sound(tables)
        if self.is_damaged:
            if format < FORMAT:
                raise self._too_damaged()
            return
        old_copy = self._path.with_name("workspace-before-upgrade.sqlite")
        remove_leftovers(old_copy)
        if not format:
            run("PRAGMA auto_vacuum = FULL")  # deleting a batch frees its disk space
        elif format < FORMAT:
            self.copy_to(old_copy)
        with self._connection:  # one transaction, so that an interrupted upgrade leaves the old format intact
            run("BEGIN IMMEDIATE")
            for number, migrate in enumerate(MIGRATIONS[format:], format + 1):
                migrate(self._connection)
                run(f"PRAGMA user_version = {number}")
        old_copy.unlink(missing_ok=True)
        run("PRAGMA journal_mode = WAL")
        self._connection.executescript("BEGIN IMMEDIATE; COMMIT")

    def _is_sound(self, tables: set[str]) -> bool:
        run = self._connection.execute
        cut_short = "SELECT 1 FROM {} WHERE substr(CAST({} AS BLOB), -1) != CAST(']' AS BLOB)"
        try:
            return (
                run("PRAGMA quick_check(1)").fetchall() == [("ok",)]
                and not any(run(cut_short.format(*pair)).fetchone() for pair in _LISTS.items() if pair[0] in tables)
                and all(hashlib.sha256(file).hexdigest() == sha for sha, file in run("SELECT sha256, file FROM models"))
            )
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            return False

    def _unusable(self, fact: str) -> SettingError:
        return SettingError(Message(f"{self._path}: the workspace {fact}.", "Choose another folder with {workspace}."))

    def _too_damaged(self) -> SettingError:
        advice = "Put a backup in its place, or choose another folder with {workspace}."
        return SettingError(Message(f"{self._path}: the workspace is damaged, and can't be read.", advice))

    @contextmanager
    def _noticing_damage(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            self.is_damaged = True
            raise DamagedError(DAMAGED) from error

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.lock, self._noticing_damage():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """Run the block as one write transaction."""
        if self.is_damaged:
            raise DamagedError(DAMAGED)
        try:
            with self.lock, self._noticing_damage(), self._connection:
                yield self._connection
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The workspace can't be written ({error}). Free some disk space, and try again."
            ) from error

    def copy_to(self, path: Path, progress: Callable[[float], None] = ignore) -> None:
        """Copy the database. Other threads may use the store meanwhile, and SQLite adds their changes to the copy."""

        def between_turns(status: int, remaining: int, total: int) -> None:
            self.lock.release()
            try:
                progress(1 - remaining / total)
            finally:
                self.lock.acquire()

        with replacing(path) as temporary, closing(sqlite3.connect(temporary)) as copy:
            with self.lock:
                self._connection.backup(copy, pages=_PAGES_AT_ONCE, progress=between_turns)
            copy.execute("PRAGMA journal_mode = DELETE")  # so that the copy is a single file

    def close(self) -> None:
        with self.lock:
            self._connection.close()


def _is_damage(error: Exception) -> bool:
    """True if the error means that the file is damaged.

    The low byte of SQLite's code is the kind of error. The error for a text that isn't UTF-8 has no code.
    """
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES or "Could not decode" in str(error)
