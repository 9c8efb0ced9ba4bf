"""Each batch's search index: SQLite's FTS5 over the folded words, in a file of its own.

An index can always be rebuilt from the workspace. So it is built in the background, and rebuilt if it is missing.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from urdutc.atomic import replacing
from urdutc.desk.search import Query, fold
from urdutc.errors import InputError, UrdutcError
from urdutc.features.arrays import Integers

VERSION = 1
Texts = Callable[[int], Iterator[list[str]]]  # a batch's texts, some at a time


class Indexes:
    """The search indexes of a workspace.

    `identify` returns a string that distinguishes a batch from a batch with the same id in another workspace.
    """

    def __init__(self, folder: Path, texts: Texts, identify: Callable[[int], str]) -> None:
        self._folder, self._texts, self._identify = folder, texts, identify
        self._locks: dict[int, threading.Lock] = {}
        self._threads: list[threading.Thread] = []
        self._is_closed = False
        folder.mkdir(exist_ok=True)

    def keep_only(self, batches: Iterable[int]) -> None:
        """Delete every file except the indexes of these batches. Call it only while no index is being built."""
        for path in set(self._folder.iterdir()) - set(map(self._path, batches)):
            path.unlink()

    def remove(self, batch: int) -> None:
        for path in self._folder.glob(f"{batch}-*"):
            with suppress(OSError):  # Windows can't delete a file that is being searched; the next start will
                path.unlink()

    def prepare(self, batches: list[int]) -> None:
        def work() -> None:
            for batch in batches:
                with suppress(UrdutcError, OSError):  # a search will try again, and report it
                    self._made(batch)

        thread = threading.Thread(target=work, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def find(self, batch: int, query: Query) -> Integers:
        """The numbers of the stories that match. It waits for the index if that isn't ready."""
        try:
            return _matches(self._made(batch), query)
        except sqlite3.DatabaseError:  # the file is damaged
            self.remove(batch)
            return _matches(self._made(batch), query)

    def close(self) -> None:
        self._is_closed = True
        for thread in self._threads:
            thread.join()

    def _path(self, batch: int) -> Path:
        digest = hashlib.sha256(f"{VERSION} {self._identify(batch)}".encode()).hexdigest()
        return self._folder / f"{batch}-{digest[:16]}.sqlite"

    def _made(self, batch: int) -> Path:
        path = self._path(batch)
        with self._locks.setdefault(batch, threading.Lock()):
            if not path.exists():
                try:
                    with replacing(path) as temporary, closing(sqlite3.connect(temporary)) as database:
                        self._fill(database, batch)
                except sqlite3.OperationalError as error:
                    fact = f"The search index can't be written ({error})."
                    raise InputError(f"{fact} Free some disk space, and try again.") from error
        return path

    def _fill(self, database: sqlite3.Connection, batch: int) -> None:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, tokenize='ascii')")
        start = 0
        for texts in self._texts(batch):
            if self._is_closed:
                raise InputError("urdutc serve is stopping.")
            # One statement for many stories, because Python's other threads can run while it works.
            folded = json.dumps(list(map(fold, texts)), ensure_ascii=False)
            database.execute("INSERT INTO words (rowid, text) SELECT ? + key, value FROM json_each(?)", (start, folded))
            start += len(texts)
        database.commit()


def _matches(path: Path, query: Query) -> Integers:
    def phrase(spelling: str) -> str:
        return f'"{spelling[:-1]}" *' if spelling.endswith("*") else f'"{spelling}"'

    expression = " AND ".join(f"({' OR '.join(map(phrase, term))})" for term in query)
    with closing(sqlite3.connect(path)) as database:
        [(numbers,)] = database.execute("SELECT group_concat(rowid) FROM words WHERE words MATCH ?", [expression])
    return np.fromstring(numbers, np.int64, sep=",") if numbers else np.zeros(0, np.int64)
