"""All that prediction depends on."""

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

    `matches` is the number of distinct terms that the text shares with the model: the same margin means
    less on a headline than on an article. The order of the labels never changes.
    """

    sharpness: float = 1.0
    length_exponent: float = 0.0

    def factor(self, matches: NDArray[Any]) -> NDArray[np.float64]:
        return self.sharpness * np.maximum(matches, 1) ** self.length_exponent

    def logits(self, margins: NDArray[Any], matches: NDArray[Any]) -> NDArray[np.float64]:
        """The best label's is 0."""
        return (margins - margins.max(axis=1, keepdims=True)) * self.factor(matches)[:, None]

    def probabilities(self, margins: NDArray[Any], matches: NDArray[Any]) -> NDArray[np.float64]:
        odds = np.exp(self.logits(margins, matches))
        return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class FurtherLabels:
    """A label applies beside the main one where its `strength` reaches its threshold.

    With a `rivalry` of 1, the strength is the log of its probability of being the main label. With 0, it is its
    lead over the average label, which a very clear main label doesn't drown.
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
    """What makes a model a tagger. A label is given where its own probability reaches `threshold`.

    Its log-odds are its margin times the calibration's factor, plus its offset, plus `length_offset` times the log
    of the number of terms that the text shares with the model. Under a probability of 0.2, which is below every
    threshold, they fall faster by the share `bend`: a classifier's low margins are surer than a straight line allows.
    """

    threshold: float
    offsets: tuple[float, ...]
    length_offset: float
    weight_step: float  # every weight is a whole multiple of it, which makes the file small
    bend: float = 0.0

    def log_odds(self, margins: NDArray[Any], matches: NDArray[Any], calibration: Calibration) -> NDArray[np.float64]:
        """Without the bend."""
        log_odds = margins * calibration.factor(matches)[:, None]
        log_odds += self.offsets
        log_odds += self.length_offset * np.log(np.maximum(matches, 1))[:, None]
        return log_odds

    def probabilities(
        self, margins: NDArray[Any], matches: NDArray[Any], calibration: Calibration
    ) -> NDArray[np.float64]:
        # In place, since with a hundred labels each new array costs as much as the arithmetic.
        values = self.log_odds(margins, matches, calibration)
        values += self.bend * (np.minimum(values, BEND_AT) - BEND_AT)
        with np.errstate(over="ignore"):
            np.exp(np.negative(values, out=values), out=values)
        values += 1
        return np.reciprocal(values, out=values)

    def in_steps(self, weights: NDArray[Any]) -> NDArray[np.float32]:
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
    # Of a ready model, and not saved with it. Pickles of 1.1 have an older form under another name, which is ignored.
    analyzed_chunks: bytes | None = field(default=None, repr=False)
