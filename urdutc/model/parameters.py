"""The parameters of a trained model: everything that prediction depends on."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.features.terms import Terms
from urdutc.model.promise import Promise
from urdutc.text.preprocessor import Preprocessor

BEND_AT = math.log(0.2 / 0.8)


@dataclass(frozen=True)
class Calibration:
    """Probabilities are softmax(margins * sharpness * matches ^ length_exponent).

    `matches` is the number of distinct terms that the text shares with the model. It matters because the same margin
    means less on a headline than on an article. Calibration never changes the ranking of the labels.
    """

    sharpness: float = 1.0
    length_exponent: float = 0.0

    def factor(self, matches: NDArray[Any]) -> NDArray[np.float64]:
        return self.sharpness * np.maximum(matches, 1) ** self.length_exponent

    def logits(self, margins: NDArray[Any], matches: NDArray[Any]) -> NDArray[np.float64]:
        """Return the scaled margins, shifted so that each text's best label has 0."""
        return (margins - margins.max(axis=1, keepdims=True)) * self.factor(matches)[:, None]

    def probabilities(self, margins: NDArray[Any], matches: NDArray[Any]) -> NDArray[np.float64]:
        odds = np.exp(self.logits(margins, matches))
        return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class FurtherLabels:
    """A label is given in addition to the main one if its `strength` reaches its threshold.

    With a `rivalry` of 1, the strength is the log of the label's probability of being the main label. With 0, it is the
    label's lead over the average label. That lead can be high even when the main label is very clear.
    """

    rivalry: float
    thresholds: tuple[float, ...]

    def strength(self, logits: NDArray[np.float64]) -> NDArray[np.float64]:
        rivals = np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits - self.rivalry * rivals - (1 - self.rivalry) * logits.mean(axis=1, keepdims=True)

    def excess(self, logits: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.strength(logits) - self.thresholds

    def apply(self, logits: NDArray[np.float64]) -> NDArray[np.bool_]:
        return self.excess(logits) >= 0


@dataclass(frozen=True)
class Tagging:
    """The parameters that only a tagger has. A label is given if its own probability reaches `threshold`.

    A label's log-odds are margin * the calibration's factor + its offset + `length_offset` * log(matches), where
    `matches` is the number of terms that the text shares with the model.

    Below a probability of 0.2, the log-odds fall (1 + `bend`) times as fast. The reason is that a low margin rules a
    label out more surely than a straight line predicts. Every threshold is above 0.2.
    """

    threshold: float
    offsets: tuple[float, ...]
    length_offset: float
    weight_step: float  # every weight is a whole multiple of it, which makes the file small
    bend: float = 0.0

    def log_odds(self, margins: NDArray[Any], matches: NDArray[Any], calibration: Calibration) -> NDArray[np.float64]:
        """Return the log-odds before `bend` is applied."""
        log_odds = margins * calibration.factor(matches)[:, None]
        log_odds += self.offsets
        log_odds += self.length_offset * np.log(np.maximum(matches, 1))[:, None]
        return log_odds

    def probabilities(
        self, margins: NDArray[Any], matches: NDArray[Any], calibration: Calibration
    ) -> NDArray[np.float64]:
        # The arithmetic is in place. With a hundred labels, making each new array would cost as much as the arithmetic.
        values = self.log_odds(margins, matches, calibration)
        values += self.bend * (np.minimum(values, BEND_AT) - BEND_AT)
        with np.errstate(over="ignore"):
            np.exp(np.negative(values, out=values), out=values)
        values += 1
        return np.reciprocal(values, out=values)

    def in_steps(self, weights: NDArray[Any]) -> NDArray[np.float32]:
        """Round each weight to a multiple of `weight_step`."""
        return (np.rint(weights / self.weight_step) * self.weight_step).astype(np.float32)


@dataclass(frozen=True)
class Parameters:
    labels: list[str]
    preprocessor: Preprocessor
    language_rules: list[str]  # empty where the language isn't checked
    terms: Terms
    weighting: str
    scale: NDArray[np.float32]  # (terms,)
    weights: NDArray[np.float32]  # (labels, terms)
    bias: NDArray[np.float32]  # (labels,)
    calibration: Calibration
    further: FurtherLabels | None = None  # for a model that can give several labels
    tagging: Tagging | None = None
    promise: Promise | None = None
    # The common chunks, for a ready model only. They are not saved in the model file. Pickles of 1.1 have an older form
    # under another name, which is ignored.
    analyzed_chunks: bytes | None = field(default=None, repr=False)
