"""The tags and places of a batch's stories. They come from the ready taggers, whichever model the batch uses."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from sqlite3 import Connection
from typing import Self

import numpy as np
from numpy.typing import NDArray

from urdutc.desk.store import Store
from urdutc.features.arrays import Integers


@dataclass
class Tags:
    """One tagger's labels for a whole batch.

    `sets` gives each distinct set of labels a number, and `numbers` has that number for each story.
    """

    sets: dict[tuple[str, ...], int] = field(default_factory=dict)
    numbers: bytearray = field(default_factory=bytearray)  # an array of little-endian int32

    @classmethod
    def read(cls, store: Store, batch: int) -> dict[str, Self]:
        """Return the batch's tags, by tagger. A batch from a workspace of format 1 has none until it is relabelled."""
        rows = store.rows("SELECT tagger, sets, numbers FROM tags WHERE batch = ? ORDER BY rowid", batch)
        return {
            tagger: cls({tuple(labels): number for number, labels in enumerate(json.loads(sets))}, bytearray(numbers))
            for tagger, sets, numbers in rows
        }

    def write(self, database: Connection, batch: int, tagger: str) -> None:
        row = batch, tagger, json.dumps(list(self.sets)), self.numbers
        database.execute("INSERT OR REPLACE INTO tags VALUES (?, ?, ?, ?)", row)

    def extend(self, label_sets: Sequence[Sequence[str]]) -> None:
        numbers = [self.sets.setdefault(tuple(labels), len(self.sets)) for labels in label_sets]
        self.numbers += np.array(numbers, "<i4").tobytes()

    def of(self, story: int) -> list[str]:
        return list(self._sets_in_order[self._by_story[story]])

    def having(self, label: str) -> NDArray[np.bool_]:
        names, sets, labels = self._pairs
        has_it = np.zeros(len(self.sets), bool)
        has_it[sets[labels == (names.index(label) if label in names else -1)]] = True
        return has_it.take(self._by_story)

    @cached_property
    def counts(self) -> dict[str, int]:
        return self.counts_among(np.ones(len(self._by_story), bool))

    def counts_among(self, stories: NDArray[np.bool_]) -> dict[str, int]:
        """Count the given stories that have each label. The most common label comes first."""
        names, sets, labels = self._pairs
        set_sizes = np.bincount(self._by_story[stories], minlength=len(self.sets))
        sizes = np.bincount(labels, set_sizes[sets], len(names)).astype(int).tolist()
        counts = Counter({name: size for name, size in zip(names, sizes, strict=True) if size})
        return dict(counts.most_common())

    @cached_property
    def _pairs(self) -> tuple[list[str], Integers, Integers]:
        """The labels' names, and two parallel arrays that list each (set number, label number) pair."""
        places: dict[str, int] = {}
        labels = [places.setdefault(label, len(places)) for each in self.sets for label in each]
        sets = np.repeat(np.arange(len(self.sets)), list(map(len, self.sets)))
        return list(places), sets, np.array(labels, np.int64)

    @cached_property
    def _sets_in_order(self) -> list[tuple[str, ...]]:
        return list(self.sets)

    @cached_property
    def _by_story(self) -> NDArray[np.int32]:
        return np.frombuffer(bytes(self.numbers), "<i4")
