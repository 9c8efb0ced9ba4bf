"""The label vocabulary: what is known about each label, and when two spellings are one label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from urdutc.text.normalize import normalize

# While a tagger is trained, this marks a document that has none of the labels. A document with no label at all is one
# whose labels are not known.
NO_LABEL = "(no label)"
# A model's card stores each detail as a mapping from label names, under these keys.
_CARD_KEYS = {"code": "codes", "parent": "parents", "meaning": "meanings", "urdu_name": "urdu_names"}


@lru_cache(maxsize=1024)
def label_key(spelling: str) -> str:
    """Return a key for comparing labels. It ignores case, spaces, the encoding of a letter and a final full stop."""
    return "".join(normalize(spelling).casefold().split()).rstrip(".۔")


@lru_cache(maxsize=1024)
def spelling_as_read(spelling: str) -> str | None:
    """Return a label as the file readers spell it: in lower case, with single spaces. A blank label gives None."""
    return " ".join(spelling.casefold().split()) or None


@dataclass(frozen=True)
class Label:
    name: str  # the spelling that is shown and written
    urdu_name: str | None = None
    code: str | None = None  # its IPTC Media Topics code, such as medtop:15000000
    parent: str | None = None  # the name of a broader label
    meaning: str | None = None

    @property
    def key(self) -> str:
        return label_key(self.name)


class Vocabulary:
    """Distinct labels, in order. If a label is given twice, it keeps its first spelling and gains missing details."""

    def __init__(self, labels: Iterable[Label | str] = ()) -> None:
        self._by_key: dict[str, Label] = {}
        for given in labels:
            label = Label(given) if isinstance(given, str) else given
            first = self._by_key.get(label.key, label)
            details = {detail: getattr(first, detail) or getattr(label, detail) for detail in _CARD_KEYS}
            self._by_key[label.key] = replace(first, **details)

    @classmethod
    def of_most_common(cls, spellings: Iterable[str]) -> Self:
        """Build a vocabulary in which each label has its most frequent spelling."""
        counts = Counter(spellings)
        return cls(sorted(counts, key=lambda spelling: (counts[spelling], -len(spelling), spelling), reverse=True))

    @classmethod
    def of_card(cls, names: Iterable[str], card: Mapping[str, Any]) -> Self:
        tables = {detail: card.get(key) or {} for detail, key in _CARD_KEYS.items()}
        return cls(Label(name, **{detail: table.get(name) for detail, table in tables.items()}) for name in names)

    def to_card(self) -> dict[str, dict[str, str]]:
        tables = {
            key: {label.name: getattr(label, detail) for label in self if getattr(label, detail)}
            for detail, key in _CARD_KEYS.items()
        }
        return {key: table for key, table in tables.items() if table}

    def __iter__(self) -> Iterator[Label]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def __contains__(self, spelling: str) -> bool:
        return label_key(spelling) in self._by_key

    def __getitem__(self, spelling: str) -> Label:
        return self._by_key[label_key(spelling)]

    @property
    def names(self) -> list[str]:
        return [label.name for label in self]

    @property
    def urdu_names(self) -> dict[str, str]:
        return {label.name: label.urdu_name for label in self if label.urdu_name}

    def place(self, spelling: str) -> int:
        return self._places[label_key(spelling)]

    def spelled(self, spelling: str) -> str:
        """Return this vocabulary's name for the label. An unknown label keeps its spelling."""
        return self[spelling].name if spelling in self else spelling

    def all_spelled(self, spellings: Iterable[str]) -> list[str]:
        """Return this vocabulary's names for the labels, in order and without repeats."""
        return list(dict.fromkeys(map(self.spelled, spellings)))

    def meant_by(self, text: str) -> Label | None:
        """Find a label by its name, Urdu name or IPTC code, ignoring hyphens.

        Return None unless exactly one matches.
        """
        if text in self:
            return self[text]
        matches = self._by_other_name.get(_without_hyphens(text), [])
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self._by_key)}

    @cached_property
    def _by_other_name(self) -> dict[str, list[Label]]:
        labels: dict[str, list[Label]] = {}
        for label in self:
            for name in {_without_hyphens(name) for name in (label.name, label.urdu_name, label.code) if name}:
                labels.setdefault(name, []).append(label)
        return labels


def _without_hyphens(text: str) -> str:
    return re.sub("[-_]", "", label_key(text))
