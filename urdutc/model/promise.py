"""The thresholds for a chosen precision: how sure a model must be, so that this share of its labels is right."""

import math
from dataclasses import dataclass

import numpy as np

from urdutc.errors import Message, SettingError
from urdutc.features.arrays import Floats
from urdutc.validation import check_number

# Pairs of a precision and the lowest score that reaches it, sorted by precision.
Thresholds = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Promise:
    """A model's thresholds, measured on held-out documents. A precision that was not reached on them has no entry."""

    confidence: Thresholds  # for the main label's probability; in a tagger, for any label's
    further: Thresholds = ()  # for a further label's strength above its usual threshold
    unmeasured: tuple[int, ...] = ()  # the indices of labels that were added later. They never count as sure enough

    @property
    def highest(self) -> float:
        return self.confidence[-1][0] if self.confidence else 0.0

    def least_confidence(self, precision: float) -> float:
        return least_score(self.confidence, precision)

    def least_confidences(self, precision: float, labels: int) -> Floats:
        return self._by_label(self.least_confidence(precision), labels)

    def least_further(self, precision: float, labels: int) -> Floats:
        return self._by_label(least_score(self.further, precision), labels)

    def _by_label(self, least: float, labels: int) -> Floats:
        by_label = np.full(labels, least)
        by_label[list(self.unmeasured)] = math.inf
        return by_label


def least_score(thresholds: Thresholds, precision: float) -> float:
    return next((least for reached, least in thresholds if reached >= precision), math.inf)


def promise_for(promise: Promise | None, precision: float, name: str = "The model") -> Promise:
    """Return the promise, or raise SettingError if the model can't reach the precision."""
    precision = check_number("precision", precision, 0.5, 1)
    if promise is None:
        fact = f"{name} has no thresholds for a precision. It is from an earlier release, or had too few examples."
        raise SettingError(Message(fact, "Train it again, or remove {precision}."))
    if precision > promise.highest:
        best = f"Its highest precision is {promise.highest:g}." if promise.confidence else "It didn't reach 0.5."
        fact = f"{name} couldn't reach a precision of {precision:g} on documents that it had not trained on. {best}"
        raise SettingError(Message(fact, "Lower {precision}, or train it on more examples."))
    return promise
