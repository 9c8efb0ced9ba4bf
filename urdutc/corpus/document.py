"""What every reader yields."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from urdutc.text.normalize import normalize


@dataclass(slots=True)
class Document:
    """One text. `meta` holds the source's other fields, such as outlet, url and date."""

    id: str | int
    text: str
    title: str = ""
    label: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    _row: dict[str, Any] | None = field(default=None, repr=False, compare=False)  # of a table, as it was

    @property
    def full_text(self) -> str:
        """What a model reads: the title, then the body."""
        return f"{self.title}\n{self.text}" if self.title else self.text

    def to_record(self) -> dict[str, Any]:
        record = {"id": self.id, "title": self.title, "text": self.text, "label": self.label}
        return record | {key: value for key, value in self.meta.items() if key not in record}


@dataclass(slots=True)
class Unreadable:
    """Stands where a document would have been. The message names the file, the place and the remedy."""

    id: str | int
    message: str
    _row: dict[str, Any] | None = None


Item = Document | Unreadable


@lru_cache(maxsize=1024)
def clean_label(label: str) -> str | None:
    return " ".join(label.casefold().split()) or None


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    """Labels that differ only in case, spacing, the encoding of a letter or a final stop are one label."""
    return "".join(normalize(label).casefold().split()).rstrip(".۔")


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Maps each label to the commonest label with the same key."""
    counts = Counter(labels)
    usual = {label_key(label): label for label in sorted(counts, key=lambda label: (counts[label], -len(label), label))}
    return {label: usual[label_key(label)] for label in counts}


def corpus_hash(documents: Iterable[Document]) -> str:
    """SHA-256 over the titles, texts and labels in order, whatever file they came from."""
    digest = hashlib.sha256()
    for document in documents:
        digest.update(json.dumps([document.title, document.text, document.label]).encode())
    return digest.hexdigest()
