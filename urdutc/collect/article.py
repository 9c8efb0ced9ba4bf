"""What the collector finds, and what it makes of a page."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any


@dataclass(frozen=True)
class Candidate:
    """A page that may hold an article. `url` is the publisher's, and `fetch_url` where to get it."""

    url: str
    fetch_url: str
    sections: tuple[str, ...] = ()  # from a feed
    published: str = ""  # YYYY-MM-DD, where the listing or the URL says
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
    """The date that an ISO time starts with, in the publisher's own zone; empty if there is none."""
    found = re.match(r"\s*(\d{4})-(\d\d?)-(\d\d?)", str(value or ""))
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""
