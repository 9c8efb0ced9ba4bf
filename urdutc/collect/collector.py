"""The collector: discover, fetch, choose, and write the corpus."""

import json
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from urdutc.atomic import write_text
from urdutc.collect.article import Article, Candidate
from urdutc.collect.client import PoliteClient
from urdutc.collect.discovery import Listing, first_listings, read_listing
from urdutc.collect.extractors import EXTRACTORS
from urdutc.collect.failures import FetchError, HostUnavailableError
from urdutc.collect.outlets import Outlet
from urdutc.collect.selection import CollectionPlan, Selection, url_hash
from urdutc.collect.state import State
from urdutc.documents import Document, corpus_hash
from urdutc.files.writing import write_jsonl
from urdutc.text.damage import printable
from urdutc.text.encoding import decode, find_encoding

_MOST_LISTINGS = 10_000  # per outlet and run, in case a site's listings link to more listings forever


@dataclass
class Collector:
    """Finds and fetches articles.

    `outlets` has the outlets whose articles may be used, by key. `fail` receives a message for each failure that a
    later run may fix.
    """

    state: State
    client: PoliteClient
    outlets: dict[str, Outlet]
    fail: Callable[[str], None]
    progress: Callable[[int, int], None]
    _stopped: set[str] = field(default_factory=set)

    def collect(self, plan: CollectionPlan, crawl: list[str]) -> Selection:
        """Visit the pages in a fixed order, so that a resumed run gives the same result as an uninterrupted one."""
        for key in crawl:
            self._discover(key, plan)
        selection = Selection(plan)
        pages: list[tuple[str, Candidate, Article | None]] = [*self.state.articles()]
        pages += [(key, candidate, None) for key in crawl for candidate in self.state.waiting(key)]
        # A page last changed after the period was probably published after it too, so those come last.
        pages.sort(key=lambda page: (page[1].modified > plan.until, url_hash(page[1].url)))
        for key, candidate, article in pages:
            if key not in self.outlets:
                continue
            if article is None and selection.worth_fetching(self.outlets[key], candidate):
                article = self.fetch(key, candidate)
            if article:
                selection.offer(self.outlets[key], candidate, article)
                self.progress(len(selection.documents), sum(plan.quotas.values()))
        return selection

    def fetch(self, key: str, candidate: Candidate) -> Article | None:
        if key in self._stopped:
            return None
        outlet = self.outlets[key]
        try:
            page = self.client.get(candidate.fetch_url, outlet.sites(), slowness=outlet.delay_factor)
            article = _extract(outlet, page.body)
        except FetchError as error:
            if error.lasting:
                self.state.finish_page(candidate.url, None, str(error))
            else:
                self._failed(key, candidate.fetch_url, error)
            return None
        self.state.finish_page(candidate.url, article, None)
        return article

    def _discover(self, key: str, plan: CollectionPlan) -> None:
        outlet = self.outlets[key]
        queue = deque(first_listings(outlet, plan.since, plan.until) + self.state.unread_listings(key))
        tried: set[Listing] = set()
        while queue and key not in self._stopped:
            listing = queue.popleft()
            if listing in tried or self.state.is_read(key, listing):
                continue
            if len(tried) >= _MOST_LISTINGS:
                self.fail(f"{outlet.name}: stopped after {_MOST_LISTINGS:,} listings. Run again to read more.")
                return
            tried.add(listing)
            try:
                candidates, more = read_listing(self.client, outlet, listing)
            except FetchError as error:
                self._failed(key, listing.url, error)
                continue
            self.state.finish_listing(key, listing, candidates, more)
            queue += more

    def _failed(self, key: str, url: str, error: FetchError) -> None:
        if isinstance(error, HostUnavailableError):
            self._stopped.add(key)
        remedy = "Check the outlet settings" if error.lasting else "Run again to retry"
        self.fail(f"{url}: {error}. {remedy}.")


def _extract(outlet: Outlet, body: bytes) -> Article:
    try:
        # If no encoding fits, assume UTF-8 with a stray byte. That happens when a site cuts a summary inside a letter.
        article = EXTRACTORS[outlet.extractor](printable(decode(body, find_encoding(body) or "utf-8")))
    except (ValueError, TypeError, OverflowError, RecursionError) as error:  # the page has an unexpected structure
        raise FetchError("a page that the extractor can't read", lasting=True) from error
    if article is None:
        raise FetchError("not an article", lasting=True)
    return article


def write_collection(folder: Path, documents: list[Document], report: dict[str, Any]) -> dict[str, Any]:
    """Write corpus.jsonl, urls.jsonl (the same list without the texts) and report.json. Return the report."""
    documents = sorted(documents, key=lambda document: (document.meta["date"], document.id))
    write_jsonl(documents, folder / "corpus.jsonl")
    entries = [{"label": document.label} | document.meta for document in documents]
    write_text(folder / "urls.jsonl", "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries))
    origins = Counter(f"{entry['label']} <- {entry['outlet']} {entry['label_origin']}" for entry in entries)
    report = {
        "documents": len(documents),
        "content_sha256": corpus_hash(documents),
        "labels": dict(sorted(Counter(entry["label"] for entry in entries).items())),
        "label_origins": dict(sorted(origins.items())),
        "wire_stories": sum(document.meta["wire"] for document in documents),
    } | report
    write_text(folder / "report.json", json.dumps(report, ensure_ascii=False, indent=2) + "\n")
    return report
