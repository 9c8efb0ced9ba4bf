"""The journal saves a run's finished pieces next to its output, so that an interrupted run can be resumed."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from urdutc.atomic import beside, remove_leftovers
from urdutc.batch.pieces import Piece
from urdutc.batch.tally import Tally
from urdutc.errors import InputError, Message

_SECONDS_AT_RISK = 0.5  # the time between commits. A killed run loses about this much work
_SCHEMA = """
    PRAGMA page_size = 65536; PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS run (aspect TEXT, value TEXT);
    CREATE TABLE IF NOT EXISTS pieces (tally TEXT, cells TEXT, text BLOB);
"""
Identity = dict[str, str]  # a hash of each thing that the output depends on, under a name that messages show


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._due = database, time.monotonic() + _SECONDS_AT_RISK

    def start(self, identity: Identity, resume: bool, say: Callable[[str], None]) -> None:
        """Keep the saved pieces if the run resumes and nothing has changed. Otherwise, start an empty journal."""
        earlier = dict(self._database.execute("SELECT aspect, value FROM run"))
        tallies = [tally for (tally,) in self._database.execute("SELECT tally FROM pieces")]
        changed = [aspect for aspect, value in identity.items() if earlier.get(aspect) != value]
        # Parse the tallies only in this case. Otherwise another version may have written them.
        if resume and tallies and not changed:
            done = sum(Tally.from_lists(json.loads(tally)).documents for tally in tallies)
            say(f"Resuming after the {done:,} documents that the stopped run had labelled.")
            return
        if resume and tallies:
            say(f"Starting from the beginning: {' and '.join(changed)} changed since the stopped run.")
        self.forget_pieces()
        self._database.execute("DELETE FROM run")
        self._database.executemany("INSERT INTO run VALUES (?, ?)", identity.items())

    def has_pieces(self) -> bool:
        return self._database.execute("SELECT 1 FROM pieces").fetchone() is not None

    def forget_pieces(self) -> None:
        self._database.execute("DELETE FROM pieces")

    def pieces(self) -> Iterator[Piece]:
        """Yield the saved pieces. Their leading columns are not saved, because the input still has them."""
        for tally, cells, text in self._database.execute("SELECT tally, cells, text FROM pieces ORDER BY rowid"):
            yield Piece(Tally.from_lists(json.loads(tally)), text.decode(errors="surrogatepass"), json.loads(cells))

    def add(self, piece: Piece) -> None:
        row = json.dumps(piece.tally.to_lists()), json.dumps(piece.cells), piece.text.encode(errors="surrogatepass")
        self._database.execute("INSERT INTO pieces VALUES (?, ?, ?)", row)
        if time.monotonic() >= self._due:
            self._database.commit()
            self._due = time.monotonic() + _SECONDS_AT_RISK


@contextmanager
def journal_for(output: Path, identity: Identity, resume: bool, say: Callable[[str], None]) -> Iterator[Journal | None]:
    """Open the output's journal, and delete it when the run succeeds.

    After an error or an interruption, the journal is kept only if `resume` is set. A killed process always leaves it.
    If the journal can't be opened, a run with `resume` fails, and any other run gets None and works without it.
    """
    path = beside(output, ".resume")
    try:
        database = _open(path)
    except sqlite3.Error as error:
        with suppress(OSError):
            if "locked" not in str(error) and not path.stat().st_size:
                path.unlink()
        if resume:
            is_locked = "locked" in str(error)
            cause = "another run is writing it" if is_locked else f"the run's progress can't be saved ({error})"
            raise InputError(Message(f"{output}: {cause}.", "Try again later, or without {resume}.")) from error
        database = None
    if database is None:
        yield None
        return
    is_kept = resume
    try:
        with closing(database):
            remove_leftovers(output)
            journal = Journal(database)
            journal.start(identity, resume, say)
            try:
                yield journal
                is_kept = False
            finally:
                with suppress(sqlite3.Error):
                    if is_kept:
                        database.commit()
                    else:
                        database.rollback()
    except sqlite3.Error as error:
        raise InputError(
            f"{output}: the run's progress can't be saved ({error}). Check the free disk space, or remove {path}."
        ) from error
    finally:
        if not is_kept:
            path.unlink(missing_ok=True)
            Path(f"{path}-journal").unlink(missing_ok=True)  # SQLite's own file, which a killed run may have left


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.Error as error:
        database.close()
        if isinstance(error, sqlite3.OperationalError):
            raise
        path.unlink()  # it is damaged. Deleting it loses only time, and no data
        return _open(path)
    return database


def stamps(paths: Sequence[str]) -> list[object]:
    """Return the name, size and times of each file in the paths. Any change to a file changes this list."""
    from urdutc.files.archives import folder_members

    found: list[object] = []
    for path in paths:
        inner = (
            [os.path.join(path, member.path) for member in folder_members(Path(path))]
            if os.path.isdir(path)
            else [path]
        )
        for name in inner:
            with suppress(OSError):
                status = os.stat(name)
                if os.path.isfile(name):
                    found.append((name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return found
