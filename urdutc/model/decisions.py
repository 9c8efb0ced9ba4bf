"""The last step of prediction: it turns scores into probabilities, labels and reasons, which are still arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from urdutc.errors import Message, SettingError
from urdutc.features.arrays import Floats, Integers
from urdutc.labels import Vocabulary
from urdutc.model.prediction import LOW_CONFIDENCE, Prediction
from urdutc.model.predictor import Scores
from urdutc.validation import listed


def choose_labels(known: Sequence[str], wanted: Sequence[str] | None) -> list[int]:
    """Return the indices of the wanted labels in `known`, in increasing order. None means all the labels."""
    if wanted is None or wanted == known:
        return list(range(len(known)))
    vocabulary = Vocabulary(known)
    names = wanted.split(",") if isinstance(wanted, str) else [str(label) for label in listed(wanted)]
    unknown = [name for name in names if name not in vocabulary]
    if unknown or not names:
        fact = f"The model has no label {', '.join(unknown)!r}. It has: {', '.join(known)}."
        raise SettingError(Message(fact, "Choose {labels} among those."))
    return sorted(set(map(vocabulary.place, names)))


@dataclass(frozen=True)
class Choice:
    """The caller's settings for one model's decisions."""

    places: list[int]  # the indices of the labels to choose among
    min_confidence: float = 0.0
    precision: float | None = None  # already checked: the model can reach it


@dataclass(frozen=True)
class Decisions:
    names: list[str]  # the labels that were chosen among
    probabilities: Floats  # (texts, names); a row of zeros for a text that couldn't be scored
    best: Integers  # for each text, the index of its best label in `names`
    reasons: dict[int, str]  # maps a declined text's index to the reason
    further: dict[int, list[int]]  # maps a text's index to its further labels, the most likely first
    untagged: list[int] = field(default_factory=list)  # texts to which a tagger gives no label
    review: NDArray[np.bool_] | None = None  # with a precision: the texts that a person should check

    @property
    def confidence(self) -> Floats:
        return self.probabilities[np.arange(len(self.best)), self.best]

    def main_labels(self) -> list[str | None]:
        labels: list[str | None] = list(map(self.names.__getitem__, self.best.tolist()))
        for place in (*self.reasons, *self.untagged):
            labels[place] = None
        return labels

    def further_labels(self, place: int) -> list[str]:
        return [self.names[label] for label in self.further.get(place, ())]

    def label_sets(self) -> list[list[str]]:
        sets = [[] if label is None else [label] for label in self.main_labels()]
        for place, further in self.further.items():
            sets[place] += map(self.names.__getitem__, further)
        return sets

    def is_scored(self, place: int) -> bool:
        """True if the text has scores. A declined text has them only if the reason is low confidence."""
        return self.reasons.get(place, LOW_CONFIDENCE) == LOW_CONFIDENCE

    def ranked(self, count: int | None) -> tuple[Integers, Floats]:
        """For each text, return the indices of its `count` most likely labels, and their probabilities."""
        order = np.argsort(-self.probabilities, axis=1, kind="stable")[:, :count]
        return order, np.take_along_axis(self.probabilities, order, axis=1)

    def predictions(self) -> list[Prediction]:
        scores = [dict(zip(self.names, row, strict=False)) for row in self.probabilities.tolist()]
        for place in self.reasons:
            if not self.is_scored(place):
                scores[place] = {}
        reasons = map(self.reasons.get, range(len(scores)))
        return list(map(Prediction, self.main_labels(), self.confidence.tolist(), scores, reasons, self.label_sets()))


class Decider(Protocol):
    """Turns margins into labels. This is the only step in which classifiers and taggers differ."""

    def decide(self, scores: Scores, choice: Choice) -> Decisions: ...

    def contest(self, decisions: Decisions, margins: Floats, choice: Choice) -> tuple[int, int | None] | None:
        """For one text, return the label to explain and its rival, if any.

        Return None if there is nothing to explain.
        """


def further_labels(applies: NDArray[np.bool_], best: Integers, ranking: Floats) -> dict[int, list[int]]:
    """For each text, return the labels that apply in addition to its `best`, the highest in `ranking` first."""
    texts, labels = np.divmod(np.flatnonzero(applies), applies.shape[1])
    texts, labels = texts[labels != best[texts]], labels[labels != best[texts]]
    order = np.argsort(-ranking[texts, labels], kind="stable")
    further: dict[int, list[int]] = {}
    for text, label in zip(texts[order].tolist(), labels[order].tolist(), strict=True):
        further.setdefault(text, []).append(label)
    return further
