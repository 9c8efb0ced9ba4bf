"""Documents, gathered into shares of the work: large ones from files, and whatever has come from a live pipe."""

import queue
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from urdutc.batch.months import month_of_document
from urdutc.documents import Document, Item, Unreadable

if TYPE_CHECKING:
    from urdutc.files.spans import Span

_MOST_DOCUMENTS, _MOST_CHARACTERS = 2000, 600_000
_MOST_SPANS, _MOST_BYTES = 200, 1_000_000
_LONGEST_HEADLINE = 200
_PATIENCE = 0.1  # seconds for which a live pipe's documents wait for others


@dataclass(frozen=True)
class Wanted:
    """What is kept of a document beside its id and its text."""

    columns: bool = False
    headline: bool = False
    month: bool = False
    date_column: str | None = None


@dataclass
class Batch:
    """It has documents, or spans that its worker is to read, and never both."""

    wanted: Wanted
    ids: list[str | int] = field(default_factory=list)
    texts: list[str | None] = field(default_factory=list)  # None for an unreadable one
    columns: list[dict[str, Any]] = field(default_factory=list)
    headlines: list[str | None] = field(default_factory=list)
    months: list[str | None] = field(default_factory=list)
    spans: list["Span"] = field(default_factory=list)
    size: int = 0

    def add(self, item: Item) -> bool:
        """Whether it is full now."""
        document = item if isinstance(item, Document) else None
        text, wanted = document.full_text if document else None, self.wanted
        self.ids.append(item.id)
        self.texts.append(text)
        if wanted.columns:
            self.columns.append(item.row or {"id": item.id, "text": text})
        if wanted.headline:
            self.headlines.append(_headline(text) if text else None)
        if wanted.month:
            self.months.append(month_of_document(document, wanted.date_column) if document else None)
        self.size += len(text or "")
        return len(self.ids) >= _MOST_DOCUMENTS or self.size >= _MOST_CHARACTERS

    def add_span(self, span: "Span") -> bool:
        self.spans.append(span)
        self.size += span.end - span.start
        return len(self.spans) >= _MOST_SPANS or self.size >= _MOST_BYTES

    def leading_columns(self) -> list[dict[str, Any]]:
        return self.columns or [{"id": identifier} for identifier in self.ids]


def _headline(text: str) -> str:
    """The title, or the opening of a text that has none."""
    line = text[: _LONGEST_HEADLINE + 1].strip().partition("\n")[0].strip()
    return line if len(line) <= _LONGEST_HEADLINE else line.rsplit(maxsplit=1)[0] + " …"


def in_batches(found: Iterable["Item | Span"], wanted: Wanted) -> Iterator[Batch]:
    batch = Batch(wanted)
    for each in found:
        if batch.spans if isinstance(each, (Document, Unreadable)) else batch.ids:
            yield batch
            batch = Batch(wanted)
        if batch.add(each) if isinstance(each, (Document, Unreadable)) else batch.add_span(each):
            yield batch
            batch = Batch(wanted)
    if batch.ids or batch.spans:
        yield batch


class LiveBatches:
    """A thread does the reading, so that a pause in the input holds up nothing that came before it."""

    def __init__(self, items: Iterable[Item], wanted: Wanted) -> None:
        self._items, self._open = items, Batch(wanted)
        self._lock = threading.Lock()  # over `_open`, and the order in which batches leave it
        self._ready: queue.Queue[Batch | BaseException | None] = queue.Queue(1)

    def __iter__(self) -> Iterator[Batch | None]:
        """None says that nothing has come for a while."""
        threading.Thread(target=self._read, daemon=True).start()
        while True:
            try:
                ready = self._ready.get(timeout=_PATIENCE)
            except queue.Empty:
                yield self._take_early()
                continue
            if isinstance(ready, BaseException):
                raise ready
            if ready is None:
                return
            yield ready

    def _read(self) -> None:
        try:
            for item in self._items:
                with self._lock:
                    if self._open.add(item):
                        self._ready.put(self._take())
            with self._lock:
                if self._open.ids:
                    self._ready.put(self._take())
            self._ready.put(None)
        except BaseException as error:
            self._ready.put(error)

    def _take_early(self) -> Batch | None:
        if not self._lock.acquire(timeout=_PATIENCE):  # the reader may hold it while it waits for this thread
            return None
        try:
            return self._take() if self._open.ids and self._ready.empty() else None
        finally:
            self._lock.release()

    def _take(self) -> Batch:
        batch, self._open = self._open, Batch(self._open.wanted)
        return batch
