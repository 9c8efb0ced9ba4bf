"""How a run's documents were labelled: counts by label, by reason and by month."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self

import numpy as np

from urdutc.batch.months import settled
from urdutc.errors import InputError, Message
from urdutc.model.panel import Verdicts

MAIN = ""  # the key of the main model. A further model's key is its name
_MILLION = 1_000_000
_MOST_LINES = 20  # how many labels to list at the end of a run
# Counts by model and label. For the main model, the label None counts the declined documents.
Month = dict[str, Counter[str | None]]


@dataclass
class Tally:
    labels: Counter[str] = field(default_factory=Counter)  # counts the main labels, or all of a tagger's labels
    declined: Counter[str] = field(default_factory=Counter)
    also: Counter[tuple[str, str]] = field(default_factory=Counter)  # by further model and label
    dated: Counter[tuple[str, str, str | None]] = field(default_factory=Counter)  # by `month_of`, model and label
    months: Counter[str] = field(default_factory=Counter)  # documents, by `month_of`
    # The counts "documents", "untagged" and "review", and the sum "confidence". The confidence is in whole millionths,
    # so that sums are exact.
    totals: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, verdicts: Verdicts, months: list[str | None], is_tagger: bool, least_sure: float | None) -> Self:
        """Count one batch. If the verdicts have no `review`, a confidence below `least_sure` counts as needing one."""
        main = verdicts.main
        labels = main.main_labels()
        is_labelled = np.ones(len(labels), bool)
        is_labelled[[*main.reasons, *main.untagged]] = False
        confidence = np.where(is_labelled, main.confidence, 0.0)
        review = confidence < (least_sure or 0) if main.review is None else main.review
        tally = cls(declined=Counter(main.reasons.values()), months=Counter(filter(None, months)))
        tally.labels.update(chain.from_iterable(main.label_sets()) if is_tagger else filter(None, labels))
        tally.totals.update(documents=len(labels), untagged=len(main.untagged), review=int(review.sum()))
        tally.totals.update(confidence=int(np.rint(confidence * _MILLION).sum()))
        for name, sets in verdicts.also.items():
            tally.also.update({(name, label): count for label, count in Counter(chain.from_iterable(sets)).items()})
        if tally.months:
            main_only = ([label] if label else [] for label in labels)
            of_main = main.label_sets() if is_tagger else list(main_only)
            for name, sets in ({MAIN: of_main} | verdicts.also).items():
                pairs = zip(months, sets, strict=True)
                tally.dated.update((month, name, label) for month, own in pairs if month for label in own)
            tally.dated.update((month, MAIN, None) for place in main.reasons if (month := months[place]))
        return tally

    @classmethod
    def from_lists(cls, stored: list[Any]) -> Self:
        counters = (
            Counter({tuple(key) if isinstance(key, list) else key: count for key, count in items}) for items in stored
        )
        return cls(*counters)  # type: ignore[arg-type]

    def to_lists(self) -> list[Any]:
        return [list(counter.items()) for counter in vars(self).values()]

    @property
    def documents(self) -> int:
        return self.totals["documents"]

    @property
    def labelled(self) -> int:
        return self.documents - self.declined.total() - self.totals["untagged"]

    @property
    def mean_confidence(self) -> float | None:
        return self.totals["confidence"] / _MILLION / self.labelled if self.labelled else None

    def add(self, other: "Tally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def of_further_model(self, name: str) -> Counter[str]:
        return Counter({label: count for (model, label), count in self.also.items() if model == name})

    def by_month(self) -> tuple[Counter[str], dict[str, Month], bool]:
        """Return each month's number of documents, its label counts, and whether the day-month order was guessed."""
        month_of, is_guess = settled(self.months)
        sizes: Counter[str] = Counter()
        months: dict[str, Month] = defaultdict(lambda: defaultdict(Counter))
        for month, count in self.months.items():
            sizes[month_of[month]] += count
        for (month, model, label), count in self.dated.items():
            months[month_of[month]][model][label] += count
        return sizes, {month: months[month] for month in sorted(sizes)}, is_guess

    def lines(self, has_review: bool = False) -> list[str]:
        """Return the lines to print after a run.

        A label comes last in its line, so that Urdu can't disturb the columns.
        """
        rows = ranked(self.labels)
        if len(rows) > _MOST_LINES + 1:
            others = rows[_MOST_LINES:]
            rows[_MOST_LINES:] = [(f"({len(others)} other labels)", sum(count for _, count in others))]
        rows += [(f"({reason})", count) for reason, count in ranked(self.declined)]
        total = f"{self.documents:,}"
        untagged = f"{self.totals['untagged']:,} with no label, " if self.totals["untagged"] else ""
        opening = f"{total} document(s): {self.labelled:,} labelled, {untagged}{self.declined.total():,} declined."
        if has_review:
            opening += f" {self.totals['review']:,} need review."
        return [opening, *(f"{count:>{len(total) + 2},}  {name}" for name, count in rows)]

    def check_declined(self, most: float) -> None:
        if not self.documents:
            raise InputError(
                Message("There was no document.", "Check the input. With {max_declined}, that is an error.")
            )
        if (share := self.declined.total() / self.documents) > most:
            fact = f"{share:.1%} of the documents were declined, most often as {ranked(self.declined)[0][0]}."
            raise InputError(Message(fact, f"Check the input. {{max_declined}} allows {most:.1%}."))


def ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    """Sort by count, the largest first. Ties are sorted by name, so the order doesn't depend on the workers."""
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def with_zeros(counts: Counter[str], labels: list[str]) -> dict[str, int]:
    """Return the ranked counts, followed by a count of 0 for each label that has no document."""
    return dict(ranked(counts)) | {label: 0 for label in labels if label not in counts}
