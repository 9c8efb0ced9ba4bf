"""The collector's two records: a page that it found, and the article that it extracted from the page."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any


@dataclass(frozen=True)
class Candidate:
    """A page that may hold an article.

    `url` is the publisher's address. `fetch_url` is the address to download, which may be an archived copy.
    """

    url: str
    fetch_url: str
    sections: tuple[str, ...] = ()  # from a feed
    published: str = ""  # YYYY-MM-DD, if the listing or the URL gives the date
    modified: str = ""


@dataclass
class Article:
    title: str
    text: str
    date: str = ""
    sections: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)

    def digest(self) -> str:
        return hashlib.sha256(f"{self.title}\n{self.text}".encode(errors="replace")).hexdigest()


def iso_date(value: Any) -> str:
    """Return the date at the start of an ISO timestamp, in the publisher's time zone, or "" if there is none."""
    found = re.match(r"\s*(\d{4})-(\d\d?)-(\d\d?)", str(value or ""))
    if not found:
        return ""
    try:
        return date(*map(int, found.groups())).isoformat()
    except ValueError:
        return ""
