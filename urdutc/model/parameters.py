"""All that prediction depends on."""

from dataclasses import dataclass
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

    def probabilities(self, margins: NDArray[Any], matches: NDArray[Any]) -> NDArray[np.float64]:
        scale = self.sharpness * np.maximum(matches, 1) ** self.length_exponent
        odds = np.exp((margins - margins.max(axis=1, keepdims=True)) * scale[:, None])
        return odds / odds.sum(axis=1, keepdims=True)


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
