"""A model's labels for a whole batch, as arrays."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from urdutc.desk.tags import Tags
from urdutc.model.decisions import Decisions
from urdutc.model.panel import Panel, with_unreadable


class Outcome(NamedTuple):
    """A story's labels, or the reason that it has none."""

    labels: tuple[str, ...]
    reason: str | None = None


@dataclass
class Guesses:
    """`outcomes` gives each distinct outcome a number, and `outcome` has that number for each story."""

    model: str
    outcomes: dict[Outcome, int] = field(default_factory=dict)
    outcome: bytearray = field(default_factory=bytearray)  # an array of little-endian int32
    confidence: bytearray = field(default_factory=bytearray)  # an array of little-endian float32
    tags: dict[str, Tags] = field(default_factory=dict)  # by tagger, if the panel has any

    def extend(self, panel: Panel, texts: list[str | None]) -> Decisions:
        """Label more stories and append the results. A text of None means that the story couldn't be read."""
        verdicts = with_unreadable(panel.decide(texts, panel.wishes()), texts)
        for tagger, label_sets in verdicts.also.items():
            self.tags.setdefault(tagger, Tags()).extend(label_sets)
        decisions = verdicts.main
        numbers = np.array([self._number(Outcome((name,))) for name in decisions.names], "<i4")[decisions.best]
        for place in decisions.further:
            numbers[place] = self._number(
                Outcome((decisions.names[decisions.best[place]], *decisions.further_labels(place)))
            )
        for place, reason in decisions.reasons.items():
            numbers[place] = self._number(Outcome((), reason))
        self.outcome += numbers.tobytes()
        self.confidence += decisions.confidence.astype("<f4").tobytes()
        return decisions

    def main_labels(self, spelled: Callable[[str], str]) -> list[str]:
        """Return each story's main label, or "" if it has none."""
        names = [spelled(outcome.labels[0]) if outcome.labels else "" for outcome in self.outcomes]
        return [names[number] for number in np.frombuffer(self.outcome, "<i4").tolist()]

    def _number(self, outcome: Outcome) -> int:
        return self.outcomes.setdefault(outcome, len(self.outcomes))

    def write(self, database: sqlite3.Connection, batch: int) -> None:
        row = batch, self.model, json.dumps(list(self.outcomes)), self.outcome, self.confidence
        database.execute("INSERT OR REPLACE INTO guesses VALUES (?, ?, ?, ?, ?)", row)
        for tagger, tags in self.tags.items():
            tags.write(database, batch, tagger)


def outcomes_from_json(stored: str) -> list[Outcome]:
    return [Outcome(tuple(labels), reason) for labels, reason in json.loads(stored)]


def rename_in_guesses(database: sqlite3.Connection, models: list[str], renamed: Callable[[str], str]) -> None:
    for batch, model, stored in database.execute("SELECT batch, model, outcomes FROM guesses").fetchall():
        if model in models:
            outcomes = [(list(map(renamed, labels)), reason) for labels, reason in outcomes_from_json(stored)]
            database.execute("UPDATE guesses SET outcomes = ? WHERE batch = ?", (json.dumps(outcomes), batch))
