"""The answer for one text."""

from dataclasses import dataclass, field
from typing import Any

from urdutc.text.language import ESCAPED_TEXT, LOST_LETTERS, NOT_URDU, REVERSED_TEXT

EMPTY = "empty"
NO_KNOWN_WORDS = "no_known_words"
LOW_CONFIDENCE = "low_confidence"
UNREADABLE = "unreadable"
# How pages and workbooks word each reason for editors.
REASON_WORDS = {
    EMPTY: "No text",
    NOT_URDU: "Not Urdu",
    REVERSED_TEXT: "Letters in reverse",
    LOST_LETTERS: "Letters missing",
    ESCAPED_TEXT: "Codes for letters",
    NO_KNOWN_WORDS: "No known words",
    LOW_CONFIDENCE: "Too doubtful",
    UNREADABLE: "Couldn't be read",
}


@dataclass(frozen=True, slots=True)
class Prediction:
    """`label` is the main label, and `labels` lists every label that applies, the main one first.

    `scores` maps labels to their probabilities of being the main one, and `confidence` is the highest of them.
    When the model declines, `label` is None and `reason` says why. `scores` is then empty, unless the reason is
    `low_confidence`.

    A tagger's scores are independent, and don't add up to 1. If no label applies, `label` and `reason` are both None.
    """

    label: str | None
    confidence: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)
    reason: str | None = None
    labels: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.labels and self.label is not None:
            object.__setattr__(self, "labels", [self.label])


def _restore(prediction: Prediction, state: list[Any]) -> None:
    """Restore a pickled prediction. Pickles of 1.0 lack the last field, which then gets its default."""
    Prediction.__init__(prediction, *state)


# This is set outside the class, because early releases of Python 3.11 replace a frozen dataclass's `__setstate__`.
Prediction.__setstate__ = _restore  # type: ignore[attr-defined]
