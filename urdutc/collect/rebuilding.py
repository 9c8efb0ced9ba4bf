"""Rebuilding someone else's corpus by fetching the URLs in their list."""

import json
from dataclasses import dataclass
from pathlib import Path

from urdutc.collect.article import Candidate
from urdutc.collect.collector import Collector
from urdutc.collect.labelling import without_section_names
from urdutc.collect.outlets import Outlet
from urdutc.collect.selection import as_document
from urdutc.documents import Document
from urdutc.errors import InputError, Message

_FIELDS = ("outlet", "url", "fetch_url", "date", "label", "label_origin", "sha256")


@dataclass(frozen=True)
class Entry:
    key: str  # the outlet's key
    candidate: Candidate
    label: str
    origin: str
    sha256: str


def read_list(path: Path, outlets: dict[str, Outlet]) -> list[Entry]:
    keys = {outlet.name: key for key, outlet in outlets.items()}
    entries = []
    for number, line in enumerate(path.read_bytes().split(b"\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.decode("utf-8-sig"))
            outlet, url, fetch_url, date, *rest = (str(record[name]) for name in _FIELDS)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path}, line {number}: not a valid line of urls.jsonl. "
                f"Each line must be a JSON object in UTF-8, with the keys {', '.join(_FIELDS)}."
            ) from error
        if outlet not in keys:
            fact = f"{path}, line {number}: unknown outlet {outlet!r}."
            raise InputError(Message(fact, "Give its settings with {config}."))
        entries.append(Entry(keys[outlet], Candidate(url, fetch_url, published=date), *rest))
    return entries


def rebuild(collector: Collector, entries: list[Entry]) -> list[Document]:
    """Return the articles whose text still has the listed hash, and report each of the others as a failure."""
    stored = {candidate.url: article for _, candidate, article in collector.state.articles()}
    documents = []
    for done, entry in enumerate(entries):
        collector.progress(done, len(entries))
        outlet, url = collector.outlets[entry.key], entry.candidate.url
        collector.state.add(entry.key, [(entry.candidate, None)])
        if (article := stored.get(url) or collector.fetch(entry.key, entry.candidate)) is None:
            collector.fail(f"{url}: couldn't be fetched, so it is left out.")
        elif without_section_names(article, outlet.labels).digest() != entry.sha256:
            collector.fail(f"{url}: its text has changed since the list was made, so it is left out.")
        else:
            documents.append(as_document(outlet, entry.candidate, article, entry.label, entry.origin))
    return documents
