"""The answer for one text."""

from dataclasses import dataclass, field

EMPTY = "empty"
NOT_URDU = "not_urdu"
NO_KNOWN_WORDS = "no_known_words"
LOW_CONFIDENCE = "low_confidence"
UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Prediction:
    """`scores` maps labels to probabilities, and `confidence` is the highest of them.

    When the model declines, `label` is None and `reason` says why. Only `low_confidence` keeps its scores.
    """

    label: str | None
    confidence: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)
    reason: str | None = None
