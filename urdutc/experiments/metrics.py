"""Scores from a confusion matrix (true class by predicted class) or from per-class scores."""

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats, Integers
from urdutc.features.count_table import divide

_CALIBRATION_BINS = 10


def confusion_matrix(truth: Integers, predicted: Integers, size: int) -> Integers:
    return np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)


def per_class(confusion: Integers) -> tuple[Floats, Floats, Floats]:
    """Return each class's precision, recall and F1."""
    right, predicted, actual = confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1)
    return divide(right, predicted), divide(right, actual), divide(2 * right, predicted + actual)


def averages(confusion: Integers) -> dict[str, float]:
    """Macro-F1 is over the classes that occur. With one label per document, micro-F1 is the accuracy."""
    accuracy = float(confusion.trace() / confusion.sum())
    macro = float(per_class(confusion)[2][confusion.any(axis=1)].mean())
    return {"macro_f1": macro, "micro_f1": accuracy, "accuracy": accuracy}


def weighted_auc(truth: Integers, scores: Floats) -> float | None:
    """One-vs-rest AUCs weighted by prevalence (Provost and Domingos). None with a single class."""
    present = np.unique(truth)
    if len(present) < 2:
        return None
    total = 0.0
    for label in present:
        inside, outside = scores[truth == label, label], np.sort(scores[truth != label, label])
        beaten = (outside.searchsorted(inside, "left") + outside.searchsorted(inside, "right")) / 2
        total += beaten.sum() / len(outside)
    return float(total / len(truth))


def calibration_error(confidence: Floats, right: NDArray[np.bool_]) -> float:
    """The expected calibration error of the top label, over ten bins of equal width."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / max(len(right), 1))
