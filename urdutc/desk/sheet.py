"""One batch's labels in memory, from the model and from people, so that counting and paging never read the stories."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.desk.guesses import Outcome, outcomes_from_json
from urdutc.desk.shortlists import read_shortlists
from urdutc.desk.store import NotFoundError, Store
from urdutc.desk.tags import Tags
from urdutc.features.arrays import Integers
from urdutc.labels import Vocabulary
from urdutc.model.prediction import REASON_WORDS

Mask = NDArray[np.bool_]
BATCH_IS_GONE = "That batch is gone. It may have been deleted in another tab."
SECTION_DELETED = "section_deleted"  # the reason that a story has no label, until its model has labelled it again
REASONS = REASON_WORDS | {SECTION_DELETED: "Section deleted"}


@dataclass(frozen=True)
class StoryPage:
    """One page of stories.

    A key is a story's position in the sort order. Paging by key skips no story when other stories stop matching the
    filter.
    """

    stories: list[int]
    start: int
    total: int
    previous_key: int | None
    next_key: int | None
    last_key: int | None


class Sheet:
    """The labels of one batch, spelled as in `vocabulary` however they were stored.

    `names_for` is `Workspace.names_for`.
    """

    def __init__(
        self, store: Store, batch: int, vocabulary: Vocabulary, names_for: Callable[[str], Callable[[str], str | None]]
    ) -> None:
        query = "SELECT model, outcomes, outcome, confidence FROM guesses JOIN batches ON id = batch AND is_whole"
        if not (found := store.rows(f"{query} WHERE batch = ?", batch)):
            raise NotFoundError(BATCH_IS_GONE)
        self.model, outcomes, outcome, confidence = found[0]
        self.name_of_guess = names_for(self.model)
        self._outcomes = list(map(self._with_names_of_today, outcomes_from_json(outcomes)))
        self._numbers = {outcome: number for number, outcome in enumerate(self._outcomes)}
        self._guessed = np.frombuffer(outcome, "<i4")
        self._final = self._guessed.astype(np.intp)
        self._sizes = Counter(dict(enumerate(np.bincount(self._final).tolist())))  # by outcome
        self._confidence = np.frombuffer(confidence, "<f4")
        # Lowest confidence first. A confidence of 0 means no label, and sorts last.
        self._by_doubt = np.argsort(np.where(self._confidence > 0, self._confidence, 2), kind="stable")
        self.by_person = np.zeros(len(self._final), bool)
        for story, labels in store.rows("SELECT story, labels FROM corrections WHERE batch = ?", batch):
            self.set(story, vocabulary.all_spelled(json.loads(labels)))
        self.tags = Tags.read(store, batch)
        self.shortlists = read_shortlists(store, batch, vocabulary.spelled)

    def _with_names_of_today(self, guess: Outcome) -> Outcome:
        labels = tuple(dict.fromkeys(filter(None, map(self.name_of_guess, guess.labels))))
        return Outcome(labels, SECTION_DELETED if guess.labels and not labels else guess.reason)

    def __len__(self) -> int:
        return len(self._final)

    def set(self, story: int, labels: Sequence[str] | None) -> None:
        """Set a person's labels for a story. None restores the model's labels."""
        number = int(self._guessed[story])
        if labels is not None:
            number = self._numbers.setdefault(Outcome(tuple(labels)), len(self._outcomes))
            if number == len(self._outcomes):
                self._outcomes.append(Outcome(tuple(labels)))
        self._sizes[int(self._final[story])] -= 1
        self._sizes[number] += 1
        self._final[story], self.by_person[story] = number, labels is not None

    def persons_labels(self, story: int) -> list[str] | None:
        return list(self._outcomes[self._final[story]].labels) if self.by_person[story] else None

    def verdict(self, story: int) -> dict[str, Any]:
        """Return a story's labels. `confidence` is for the model's own main label, which is the first in `guess`."""
        final, guess = self._outcomes[self._final[story]], self._outcomes[self._guessed[story]]
        return {
            "number": story,
            "labels": list(final.labels),
            "reason": final.reason,
            "by_person": bool(self.by_person[story]),
            "guess": list(guess.labels),
            "confidence": round(float(self._confidence[story]), 4) if guess.labels else None,
        }

    def main_labels(self, stories: Integers) -> list[str]:
        """Return each story's main label: a person's if there is one, else the model's, else ""."""
        return self._main_of(self._final[stories])

    def main_guesses(self, stories: Integers) -> list[str]:
        return self._main_of(self._guessed[stories])

    def _main_of(self, outcomes: NDArray[Any]) -> list[str]:
        names = [outcome.labels[0] if outcome.labels else "" for outcome in self._outcomes]
        return [names[number] for number in outcomes.tolist()]

    def counts(self, among: Mask | None = None) -> dict[str, Any]:
        sizes = self._sizes if among is None else dict(enumerate(np.bincount(self._final[among]).tolist()))
        labels: Counter[str] = Counter()
        reasons: Counter[str] = Counter()
        for number, size in sizes.items():
            outcome = self._outcomes[number]
            for label in outcome.labels:
                labels[label] += size
            if outcome.reason:
                reasons[outcome.reason] += size
        checked = int(np.count_nonzero(self.by_person if among is None else self.by_person & among))
        return {"all": sum(sizes.values()), "checked": checked, "labels": dict(+labels), "reasons": dict(+reasons)}

    def having(self, label: str | None, reason: str | None) -> Mask:
        wanted = [(not label or label in o.labels) and (not reason or reason == o.reason) for o in self._outcomes]
        return np.ones(len(self), bool) if all(wanted) else np.array(wanted).take(self._final)

    def tags_of(self, story: int) -> dict[str, list[str]]:
        return {tagger: tags.of(story) for tagger, tags in self.tags.items()}

    def tagged(self, tag: str | None, place: str | None) -> Mask:
        wanted = np.ones(len(self), bool)
        for tagger, label in (("tags", tag), ("places", place)):
            if label:
                wanted &= self.tags[tagger].having(label) if tagger in self.tags else False
        return wanted

    def needing_review(self, least_confidence: Mapping[str, float]) -> Mask:
        """The unchecked stories that have no label, or too low a confidence for their main one."""
        least = [least_confidence.get(o.labels[0], np.inf) if o.labels else np.inf for o in self._outcomes]
        return (self._confidence < np.array(least, np.float32).take(self._guessed)) & ~self.by_person

    def page(self, wanted: Mask, doubtful_first: bool, key: int, size: int, order: Integers | None = None) -> StoryPage:
        """Return the page of `wanted` stories that starts at `key`. `order` has a shortlist's stories, if any.

        With `doubtful_first`, the least confident stories come first, then those with no label, then the checked ones.
        """
        keys: Integers
        if doubtful_first:
            order = self._by_doubt if order is None else self._by_doubt[np.isin(self._by_doubt, order)]
            wanted, is_checked = wanted.take(order), self.by_person.take(order)
            # The order is listed twice: first for the unchecked stories, and again for the checked ones.
            keys = np.flatnonzero(np.concatenate([wanted & ~is_checked, wanted & is_checked]))
        else:
            keys = np.flatnonzero(wanted if order is None else wanted.take(order))
        last = max(len(keys) - 1, 0) // size * size
        start = int(keys.searchsorted(key))
        start = start if start < len(keys) else last
        shown = keys[start : start + size]
        has_more = start + size < len(keys)
        return StoryPage(
            (shown if order is None else order.take(shown, mode="wrap")).tolist(),
            start,
            len(keys),
            int(keys[max(start - size, 0)]) if start else None,
            int(keys[start + size]) if has_more else None,
            int(keys[last]) if has_more else None,
        )
