"""Choosing which of the fetched articles go into the corpus."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from urdutc.collect.article import Article, Candidate
from urdutc.collect.labelling import choose_label, is_wire, without_section_names
from urdutc.collect.outlets import Outlet
from urdutc.documents import Document
from urdutc.errors import Message, SettingError
from urdutc.text.language import bundled_check
from urdutc.validation import unusable

PAPER_SINCE, PAPER_UNTIL = "2011-11-01", "2013-01-31"
PAPER_QUOTAS = {"politics": 1500, "commerce": 1300, "sports": 1500, "entertainment": 1200}
_LEAST_WORDS = 20


@dataclass(frozen=True)
class CollectionPlan:
    since: str
    until: str
    quotas: dict[str, int]
    skip_wire: bool = False

    @classmethod
    def of(
        cls,
        since: datetime.date | None,
        until: datetime.date | None,
        quotas: Mapping[str, float] | None,
        skip_wire: bool,
    ) -> "CollectionPlan":
        """Make a plan, with the paper's values as defaults. If only `since` is given, the period ends today."""
        first = since.isoformat() if since else PAPER_SINCE
        if until:
            last = until.isoformat()
        elif since:
            last = datetime.date.today().isoformat()
        else:
            last = PAPER_UNTIL
        if last < first:
            fact = f"The period ends ({last}) before it starts ({first})."
            raise SettingError(Message(fact, "Give both {since} and {until}."))
        wanted = quotas or PAPER_QUOTAS
        if not all(quota >= 0 and float(quota).is_integer() for quota in wanted.values()):
            raise unusable("quotas", quotas, "whole numbers of documents")
        return cls(first, last, {label: int(quota) for label, quota in wanted.items()}, skip_wire)


def url_hash(url: str) -> str:
    """Return the id of a page.

    Pages are fetched in the order of their ids, so each quota is filled with a random but repeatable sample of the
    period.
    """
    return hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]


def as_document(outlet: Outlet, candidate: Candidate, article: Article, label: str, origin: str) -> Document:
    meta = {
        "outlet": outlet.name,
        "url": candidate.url,
        "fetch_url": candidate.fetch_url,
        "date": candidate.published or article.date,
        "label_origin": origin,
        "wire": is_wire(article),
        "sha256": article.digest(),
    }
    return Document(url_hash(candidate.url), article.text, article.title, label, meta)


class Selection:
    """Accepts each article that fits the plan until its class is full, and counts why the others were rejected."""

    def __init__(self, plan: CollectionPlan) -> None:
        self.documents: list[Document] = []
        self.counts: Counter[str] = Counter()
        self.passed_over: Counter[str] = Counter()
        self.unmapped: Counter[str] = Counter()
        self._plan = plan
        self._language = bundled_check()
        self._texts: set[bytes] = set()

    def shortfall(self) -> dict[str, int]:
        return {
            label: quota - self.counts[label]
            for label, quota in self._plan.quotas.items()
            if self.counts[label] < quota
        }

    def in_period(self, date: str) -> bool:
        return self._plan.since <= date <= self._plan.until

    def worth_fetching(self, outlet: Outlet, candidate: Candidate) -> bool:
        """False if the listing already shows that the page is outside the period, or has no label that is needed."""
        too_early = candidate.modified and candidate.modified < self._plan.since
        if too_early or (candidate.published and not self.in_period(candidate.published)):
            return False
        found = choose_label(outlet.labels, candidate.url, Article("", "", sections=list(candidate.sections)))
        possible_labels = {found[0]} if found else set(outlet.labels.values())
        return bool(self.shortfall().keys() & possible_labels)

    def offer(self, outlet: Outlet, candidate: Candidate, article: Article) -> None:
        article = without_section_names(article, outlet.labels)
        article.sections += candidate.sections
        if refusal := self._take(outlet, candidate, article):
            self.passed_over[refusal] += 1

    def _take(self, outlet: Outlet, candidate: Candidate, article: Article) -> str | None:
        """Add the article to the corpus and return None, or return the reason for rejecting it."""
        if not (date := candidate.published or article.date):
            return "no date"
        if not self.in_period(date):
            return "outside the period"
        if self._language.objection(article.text):
            return "not Urdu"
        if len(article.text.split()) < _LEAST_WORDS:
            return f"under {_LEAST_WORDS} words"
        if (found := choose_label(outlet.labels, candidate.url, article)) is None:
            self.unmapped[f"{outlet.name}: {' + '.join(dict.fromkeys(article.sections)) or '(no section)'}"] += 1
            return "no label, or two"
        if self._plan.skip_wire and is_wire(article):
            return "wire story"
        text = hashlib.sha256(" ".join(article.text.split()).encode(errors="replace")).digest()
        if text in self._texts:
            return "same text as another"
        if found[0] not in self.shortfall():
            return "class full or not wanted"
        self._texts.add(text)
        self.counts[found[0]] += 1
        self.documents.append(as_document(outlet, candidate, article, *found))
        return None
