"""A document and its labels."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import InitVar, dataclass, field, replace
from typing import Any, NamedTuple

from urdutc.errors import SettingError
from urdutc.labels import Vocabulary
from urdutc.text.values import as_text


class _NewDict:
    """The default of `meta`, which stands for a new empty dict. Signatures show it like a dataclass's factory."""

    def __repr__(self) -> str:
        return "<factory>"


_NEW_DICT: Any = _NewDict()
_ITS_LABELS: Any = property(lambda document: document.labels)
_SKETCHED = 100
_ROW_OF_0_AND_1 = "A row of 0 and 1 is not a list of labels. Give the labels' names, the main one first."


@dataclass(init=False)
class Document:
    """One text. `label` is its main label, and `labels` is the list of all its labels, the main one first.

    You can set either of the two, and the other is updated to match.
    `meta` holds the source's other fields, such as outlet, url and date. `row` holds a table's row as it was read.
    """

    id: str | int
    text: str
    title: str
    label: str | None
    meta: dict[str, Any]
    row: dict[str, Any] | None = field(repr=False, compare=False)
    labels: list[str]
    # `dataclasses.replace` passes both `label` and `labels`. It passes this too, which shows which one was changed.
    _labels_before: InitVar[list[str] | None] = _ITS_LABELS

    def __init__(
        self,
        id: str | int,
        text: str,
        title: str = "",
        label: str | None = None,
        meta: dict[str, Any] = _NEW_DICT,
        row: dict[str, Any] | None = None,
        _further: tuple[str, ...] = (),  # 1.1's `dataclasses.asdict` used this name for the labels after the first
        *,
        labels: Sequence[str] | None = None,
        _row: dict[str, Any] | None = None,  # 1.0's `dataclasses.asdict` used this name for `row`
        _labels_before: list[str] | None = None,
    ) -> None:
        self.id, self.text, self.title = id, text, title
        self.meta = {} if meta is _NEW_DICT else meta
        self.row = _row or row
        if isinstance(label, list | tuple):
            self.labels = label
        elif labels is None:
            self._set_labels(label, _further)
        else:
            self.labels = [labels] if isinstance(labels, str) else list(labels)
            is_another = label is not None and label not in self.labels
            if labels is _labels_before or (_labels_before is None and is_another):
                self.label = label

    def __setstate__(self, state: Any) -> None:
        """Restore a pickle.

        In those of 1.0 and 1.1, the state is a pair whose second item has `__init__`'s arguments.
        """
        if isinstance(state, tuple):
            Document.__init__(self, **state[1])
        else:
            vars(self).update(state)

    @property  # type: ignore[no-redef]
    def label(self) -> str | None:
        return self._labels[0] if self._labels else self._no_label

    @label.setter
    def label(self, label: str | None) -> None:
        self._set_labels(label, self._labels[1:])

    @property  # type: ignore[no-redef]
    def labels(self) -> list[str]:
        return self._labels

    @labels.setter
    def labels(self, labels: Sequence[str]) -> None:
        given = [labels] if isinstance(labels, str) else list(labels)
        self._set_labels(given[0] if given else None, given[1:])

    def _set_labels(self, main: Any, further: Sequence[str]) -> None:
        is_missing = main is None or (isinstance(main, str) and not main)
        self._labels = [] if is_missing else list(dict.fromkeys([main, *further]))
        self._no_label = main if is_missing else None  # None or "", as it was given

    @property
    def full_text(self) -> str:
        """What a model reads: the title, then the body."""
        return f"{self.title}\n{self.text}" if self.title else self.text

    def to_record(self) -> dict[str, Any]:
        """Return the document as a dict. It has the key `labels` only if the document has several labels."""
        record: dict[str, Any] = {"id": self.id, "title": self.title, "text": self.text, "label": self.label}
        if len(self.labels) > 1:
            record["labels"] = self.labels
        return record | {key: value for key, value in self.meta.items() if key not in record}


@dataclass(slots=True)
class Unreadable:
    """Takes the place of a document that can't be read. The message names the file, the place and the remedy."""

    id: str | int
    message: str
    row: dict[str, Any] | None = None


Item = Document | Unreadable


class TextBlock(NamedTuple):
    """The ids and the full texts of consecutive documents. See `files/blocks.py`."""

    ids: list[str | int]
    texts: list[str]


def as_labels(value: Any) -> list[str]:
    """Convert one label, a list of labels or a missing value to a list of labels."""
    if isinstance(value, set | frozenset | dict):
        raise SettingError("Several labels should be a list, with the main one first.")
    several = isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1
    labels = [label for label in map(str.strip, map(as_text, value if several else [value])) if label]
    if is_indicator_row(labels):
        raise SettingError(_ROW_OF_0_AND_1)
    return labels


def is_indicator_row(labels: list[str]) -> bool:
    """True for a list such as ["0", "1", "0"], which marks labels by position instead of naming them."""
    return len(set(labels)) < len(labels) and set(labels) <= {"0", "1"}


def with_usual_spellings(documents: Iterable[Document]) -> list[Document]:
    """Return the documents, with each label as a string in its most common spelling.

    A document whose labels have to change is copied, so the caller's documents stay as they are.
    """
    if isinstance(documents, str) or hasattr(documents, "columns"):
        raise SettingError("Give a list of Documents, not a path or a table. read_corpus returns such a list.")
    documents = list(documents)
    if not all(isinstance(document, Document) for document in documents):
        raise SettingError("Give a list of Documents. Use read_corpus, or make each one with Document(id, text).")
    given = [as_labels(document.labels) for document in documents]
    if any(given) and all(set(labels) == {"0", "1"} for labels in given if labels):
        raise SettingError(_ROW_OF_0_AND_1)
    spelled = map(Vocabulary.of_most_common(label for labels in given for label in labels).all_spelled, given)
    return [
        document if labels == document.labels else relabelled(document, labels)
        for document, labels in zip(documents, spelled, strict=True)
    ]


def relabelled(document: Document, labels: Sequence[str]) -> Document:
    return replace(document, labels=list(labels))


def corpus_hash(documents: Iterable[Document]) -> str:
    """SHA-256 over the titles, texts and labels in order, whatever file they came from."""
    digest = hashlib.sha256()
    for document in documents:
        digest.update(json.dumps([document.title, document.text, document.label, *document.labels[1:]]).encode())
    return digest.hexdigest()


def text_hashes(documents: Iterable[Document]) -> set[str]:
    texts = (document.full_text.replace("\n", " ").strip().encode(errors="replace") for document in documents)
    return {hashlib.blake2b(text, digest_size=6).hexdigest() for text in texts}


def sketch(documents: Iterable[Document]) -> str:
    """Return the lowest hashes of the texts.

    They are a random sample, by which a model can recognize its training data.
    """
    return " ".join(sorted(text_hashes(documents))[:_SKETCHED])
