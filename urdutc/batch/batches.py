"""Groups documents into batches. Files give large batches, and a live pipe gives whatever has arrived so far."""

import queue
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from urdutc.batch.months import month_of_document
from urdutc.documents import Document, Item, TextBlock, Unreadable

if TYPE_CHECKING:
    from urdutc.files.small_files import SmallFile

    Part = Item | TextBlock | SmallFile

_MOST_DOCUMENTS, _MOST_CHARACTERS = 2000, 600_000
_MOST_FILES, _MOST_BYTES = 200, 1_000_000
_LONGEST_HEADLINE = 200
_PATIENCE = 0.1  # how many seconds a live pipe's documents wait for more to arrive


@dataclass(frozen=True)
class Wanted:
    """What a batch keeps of each document, in addition to its id and its text."""

    columns: bool = False
    headline: bool = False
    month: bool = False
    date_column: str | None = None

    @property
    def is_text_only(self) -> bool:
        return not (self.columns or self.headline or self.month)


@dataclass
class Batch:
    """One unit of work. It holds either documents, or small files that the worker will read, but never both."""

    wanted: Wanted
    ids: list[str | int] = field(default_factory=list)
    texts: list[str | None] = field(default_factory=list)  # None for a document that can't be read
    columns: list[dict[str, Any]] = field(default_factory=list)
    headlines: list[str | None] = field(default_factory=list)
    months: list[str | None] = field(default_factory=list)
    files: list["SmallFile"] = field(default_factory=list)
    size: int = 0

    @property
    def is_full(self) -> bool:
        if self.files:
            return len(self.files) >= _MOST_FILES or self.size >= _MOST_BYTES
        return len(self.ids) >= _MOST_DOCUMENTS or self.size >= _MOST_CHARACTERS

    def can_take(self, part: "Part") -> bool:
        has_documents = isinstance(part, (Document, Unreadable, TextBlock))
        return not self.files if has_documents else not self.ids

    def add(self, part: "Part") -> None:
        if isinstance(part, (Document, Unreadable)):
            self._add_item(part)
        elif isinstance(part, TextBlock):
            self.ids += part.ids
            self.texts += part.texts
            self.size += sum(map(len, part.texts))
        else:
            self.files.append(part)
            self.size += part.size

    def _add_item(self, item: Item) -> None:
        document = item if isinstance(item, Document) else None
        text = document.full_text if document else None
        wanted = self.wanted
        self.ids.append(item.id)
        self.texts.append(text)
        if wanted.columns:
            self.columns.append(item.row or {"id": item.id, "text": text})
        if wanted.headline:
            self.headlines.append(_headline(text) if text else None)
        if wanted.month:
            self.months.append(month_of_document(document, wanted.date_column) if document else None)
        self.size += len(text or "")

    def leading_columns(self) -> list[dict[str, Any]]:
        """Return the columns that come before the results in each row: the input's own columns, or else the id."""
        return self.columns or [{"id": identifier} for identifier in self.ids]


def _headline(text: str) -> str:
    """Return the text's first line, which is the title if it has one. A long line is shortened."""
    line = text[: _LONGEST_HEADLINE + 1].strip().partition("\n")[0].strip()
    return line if len(line) <= _LONGEST_HEADLINE else line.rsplit(maxsplit=1)[0] + " …"


def in_batches(parts: Iterable["Part"], wanted: Wanted) -> Iterator[Batch]:
    batch = Batch(wanted)
    for part in parts:
        if batch.is_full or not batch.can_take(part):
            yield batch
            batch = Batch(wanted)
        batch.add(part)
    if batch.ids or batch.files:
        yield batch


class LiveBatches:
    """Batches from a live pipe.

    A separate thread reads, so that a pause in the input doesn't delay earlier documents.
    """

    def __init__(self, items: Iterable[Item], wanted: Wanted) -> None:
        self._items, self._open = items, Batch(wanted)
        self._lock = threading.Lock()  # guards `_open`, and keeps the batches in order
        self._ready: queue.Queue[Batch | BaseException | None] = queue.Queue(1)

    def __iter__(self) -> Iterator[Batch | None]:
        """Yield each batch, or None if nothing has arrived for a while."""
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
                    self._open.add(item)
                    if self._open.is_full:
                        self._ready.put(self._take())
            with self._lock:
                if self._open.ids:
                    self._ready.put(self._take())
            self._ready.put(None)
        except BaseException as error:
            self._ready.put(error)

    def _take_early(self) -> Batch | None:
        """Take the batch that is being filled, unless it is empty or an earlier batch is still waiting."""
        if not self._lock.acquire(timeout=_PATIENCE):  # the reader may hold it while it waits for this thread
            return None
        try:
            return self._take() if self._open.ids and self._ready.empty() else None
        finally:
            self._lock.release()

    def _take(self) -> Batch:
        batch, self._open = self._open, Batch(self._open.wanted)
        return batch
