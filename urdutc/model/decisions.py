"""The last step of prediction: from scores to probabilities, labels and reasons, still as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from urdutc.errors import Message, SettingError
from urdutc.features.arrays import Floats, Integers
from urdutc.labels import Vocabulary
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import LOW_CONFIDENCE, Prediction, predictions_of
from urdutc.model.scoring import Scores
from urdutc.validation import listed


def choose_labels(known: Sequence[str], wanted: Sequence[str] | None) -> list[int]:
    """The places of the wanted labels among a model's, in the model's order. None is all of them."""
    if wanted is None:
        return list(range(len(known)))
    vocabulary = Vocabulary(known)
    names = wanted.split(",") if isinstance(wanted, str) else [str(label) for label in listed(wanted)]
    unknown = [name for name in names if name not in vocabulary]
    if unknown or not names:
        fact = f"The model has no label {', '.join(unknown)!r}. It has: {', '.join(known)}."
        raise SettingError(Message(fact, "Choose {labels} among those."))
    return sorted(set(map(vocabulary.place, names)))


@dataclass(frozen=True)
class Decisions:
    names: list[str]  # the labels that were chosen among
    probabilities: Floats  # (texts, names); a row of zeros for a text that couldn't be scored
    best: Integers  # a place in `names`
    reasons: dict[int, str]  # a declined text's place, to the reason
    further: dict[int, list[str]]  # a text's place, to its labels beyond the main one, the likeliest first

    @property
    def confidence(self) -> Floats:
        return self.probabilities[np.arange(len(self.best)), self.best]

    def main_labels(self) -> list[str | None]:
        labels: list[str | None] = list(map(self.names.__getitem__, self.best.tolist()))
        for place in self.reasons:
            labels[place] = None
        return labels

    def label_sets(self) -> list[list[str]]:
        sets = [[] if label is None else [label] for label in self.main_labels()]
        for place, further in self.further.items():
            sets[place] += further
        return sets

    def is_scored(self, place: int) -> bool:
        return self.reasons.get(place, LOW_CONFIDENCE) == LOW_CONFIDENCE

    def predictions(self) -> list[Prediction]:
        names, values = self.names, iter(self.probabilities.ravel().tolist())
        scores: list[dict[str, float]] = list(map(dict, map(zip, repeat(names, len(self.best)), repeat(values))))
        for place in self.reasons:
            if not self.is_scored(place):
                scores[place] = {}
        reasons = list(map(self.reasons.get, range(len(scores))))
        return predictions_of(self.main_labels(), self.confidence.tolist(), scores, reasons, self.label_sets())


def decide(scores: Scores, parameters: Parameters, chosen: list[int], min_confidence: float = 0.0) -> Decisions:
    names = [parameters.labels[place] for place in chosen]
    margins = scores.margins.take(chosen, axis=1)  # by rows, so that a row adds up alike in any batch
    probabilities = parameters.calibration.probabilities(margins, scores.known_terms)
    best = margins.argmax(axis=1)
    doubtful = np.flatnonzero(probabilities[np.arange(len(best)), best] < min_confidence).tolist()
    reasons = dict.fromkeys(doubtful, LOW_CONFIDENCE) | scores.declined
    probabilities[list(scores.declined)] = 0

    further: dict[int, list[str]] = {}
    if parameters.further:
        # Among all the model's labels, so that narrowing the choice never adds one.
        applies = parameters.further.apply(parameters.calibration.logits(scores.margins, scores.known_terms))[:, chosen]
        applies[np.arange(len(best)), best] = False
        applies[list(reasons)] = False
        texts, labels = np.nonzero(applies)
        order = np.argsort(-margins[texts, labels], kind="stable")
        for text, label in zip(texts[order].tolist(), labels[order].tolist(), strict=True):
            further.setdefault(text, []).append(names[label])
    return Decisions(names, probabilities, best, reasons, further)
