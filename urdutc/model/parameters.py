"""All that prediction depends on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor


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

    def apply(self, logits: NDArray[np.float64]) -> NDArray[np.bool_]:
        return self.strength(logits) >= self.thresholds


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
    common_chunks: bytes | None = field(default=None, repr=False)  # of a ready model; not saved with it
