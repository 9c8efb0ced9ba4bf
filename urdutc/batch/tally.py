"""How a run's documents were labelled: counts by label, by reason and by month."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Self

from urdutc.batch.months import settled
from urdutc.errors import InputError, Message
from urdutc.model.decisions import Decisions


@dataclass
class Tally:
    labels: Counter[str] = field(default_factory=Counter)  # main labels
    declined: Counter[str] = field(default_factory=Counter)
    dated: Counter[tuple[str, str | None]] = field(default_factory=Counter)  # by `month_of` and label

    @classmethod
    def of(cls, decisions: Decisions, months: list[str | None]) -> Self:
        labels = decisions.main_labels()
        dated = Counter((month, label) for month, label in zip(months, labels, strict=False) if month)
        return cls(Counter(filter(None, labels)), Counter(decisions.reasons.values()), dated)

    @classmethod
    def from_lists(cls, stored: list[Any]) -> Self:
        labels, declined, dated = stored
        return cls(Counter(labels), Counter(declined), Counter({tuple(key): count for key, count in dated}))

    def to_lists(self) -> list[Any]:
        return [self.labels, self.declined, list(self.dated.items())]

    @property
    def documents(self) -> int:
        return self.labels.total() + self.declined.total()

    def add(self, other: "Tally") -> None:
        self.labels.update(other.labels)
        self.declined.update(other.declined)
        self.dated.update(other.dated)

    def by_month(self) -> tuple[dict[str, Counter[str | None]], bool]:
        """In order, with None for the declined; and whether the order of day and month had to be guessed."""
        month_of, is_guess = settled({month for month, _ in self.dated})
        months: dict[str, Counter[str | None]] = defaultdict(Counter)
        for (month, label), count in self.dated.items():
            months[month_of[month]][label] += count
        return dict(sorted(months.items())), is_guess

    def lines(self) -> list[str]:
        """Each label comes last in its line, where Urdu disturbs no column."""
        rows = [*ranked(self.labels), *((f"({reason})", count) for reason, count in ranked(self.declined))]
        total = f"{self.documents:,}"
        opening = f"{total} document(s): {self.labels.total():,} labelled, {self.declined.total():,} declined."
        return [opening, *(f"{count:>{len(total) + 2},}  {name}" for name, count in rows)]

    def check_declined(self, most: float) -> None:
        if not self.documents:
            raise InputError(Message("There was no document.", "Check the input; {max_declined} makes this a failure."))
        if (share := self.declined.total() / self.documents) > most:
            fact = f"{share:.1%} of the documents were declined, most often as {ranked(self.declined)[0][0]}."
            raise InputError(Message(fact, f"Check the input; {{max_declined}} allows {most:.1%}."))


def ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    """The largest first, and ties by name, however the work was shared."""
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
