"""A collection's state in SQLite. Each step is one transaction, so a killed run loses nothing and repeats nothing."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from urdutc.collect.article import Article, Candidate
from urdutc.collect.discovery import Listing
from urdutc.errors import InputError
from urdutc.text.damage import printable

FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE listings (outlet TEXT, kind TEXT, url TEXT, done INTEGER DEFAULT 0, PRIMARY KEY (outlet, url));
CREATE TABLE pages (url TEXT PRIMARY KEY, outlet TEXT, candidate TEXT, article TEXT, refusal TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class State:
    """Stores what was fetched, not what was selected, so dates, quotas and labels can change between runs."""

    def __init__(self, path: Path) -> None:
        try:
            self._database = sqlite3.connect(path, timeout=1)
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            [found] = self._database.execute("PRAGMA user_version").fetchone()
            if not found:
                self._database.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            remedy = "Wait for the other run that is using it" if "locked" in str(error) else "Choose another folder"
            raise InputError(f"{path}: the collector can't open this state file ({error}). {remedy}.") from error
        if found > FORMAT:
            self.close()
            raise InputError(f"{path}: it has format {found}, and this urdutc reads up to {FORMAT}. Upgrade urdutc.")

    def close(self) -> None:
        self._database.close()

    def is_read(self, outlet: str, listing: Listing) -> bool:
        query = "SELECT 1 FROM listings WHERE outlet = ? AND url = ? AND done"
        return self._database.execute(query, (outlet, listing.url)).fetchone() is not None

    def unread_listings(self, outlet: str) -> list[Listing]:
        query = "SELECT kind, url FROM listings WHERE outlet = ? AND NOT done ORDER BY rowid"
        return [Listing(*row) for row in self._database.execute(query, (outlet,))]

    def finish_listing(self, outlet: str, listing: Listing, candidates: list[Candidate], more: list[Listing]) -> None:
        with self._database:
            self._insert(outlet, candidates)
            self._database.executemany(
                "INSERT OR IGNORE INTO listings VALUES (?, ?, ?, 0)",
                [(outlet, other.kind, other.url) for other in more],
            )
            self._database.execute(
                "INSERT OR REPLACE INTO listings VALUES (?, ?, ?, 1)", (outlet, listing.kind, listing.url)
            )

    def keep_only_articles(self) -> None:
        """Forget the listings and the rejected pages, so that the next run tries them again."""
        with self._database:
            self._database.execute("DELETE FROM listings")
            self._database.execute("UPDATE pages SET refusal = NULL")

    def add(self, outlet: str, found: Iterable[tuple[Candidate, Article | None]]) -> None:
        """Store candidates that did not come from a listing, with their articles if those are already known."""
        with self._database:
            for candidate, article in found:
                self._insert(outlet, [candidate])
                if article:
                    self._update(candidate.url, article, None)

    def finish_page(self, url: str, article: Article | None, refusal: str | None) -> None:
        with self._database:
            self._update(url, article, refusal)

    def waiting(self, outlet: str) -> list[Candidate]:
        query = "SELECT candidate FROM pages WHERE outlet = ? AND article IS NULL AND refusal IS NULL"
        return [Candidate(**json.loads(row[0])) for row in self._database.execute(query, (outlet,))]

    def articles(self) -> Iterable[tuple[str, Candidate, Article]]:
        for outlet, candidate, article in self._database.execute(
            "SELECT outlet, candidate, article FROM pages WHERE article IS NOT NULL"
        ):
            yield outlet, Candidate(**json.loads(candidate)), Article(**json.loads(article))

    def refusals(self) -> Counter[str]:
        return Counter(row[0] for row in self._database.execute("SELECT refusal FROM pages WHERE refusal IS NOT NULL"))

    def _insert(self, outlet: str, candidates: list[Candidate]) -> None:
        rows = [(candidate.url, outlet, json.dumps(asdict(candidate))) for candidate in candidates]
        self._database.executemany("INSERT OR IGNORE INTO pages VALUES (?, ?, ?, NULL, NULL)", rows)

    def _update(self, url: str, article: Article | None, refusal: str | None) -> None:
        stored = printable(json.dumps(asdict(article), ensure_ascii=False)) if article else None
        self._database.execute(
            "UPDATE pages SET article = ?, refusal = ? WHERE url = ? AND article IS NULL", (stored, refusal, url)
        )
