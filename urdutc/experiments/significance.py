"""Confidence intervals and paired significance tests, over folds or over documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, stats

from urdutc.features.arrays import Floats, Integers
from urdutc.features.count_table import divide

ALPHA = 0.05
RESAMPLES = 2000


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    p_value: float


def corrected_t_test(differences: Floats, test_to_train: float) -> Difference:
    """Nadeau and Bengio's resampled t-test, with a 95% interval.

    Folds share training documents, so the plain variance of the mean, s^2 / n, is too small. This uses
    s^2 (1 / n + test size / training size).
    """
    count, mean = len(differences), float(np.mean(differences))
    error = float(np.sqrt(np.var(differences, ddof=1) * (1 / count + test_to_train)))
    if error < 1e-12:
        p_value = 1.0 if abs(mean) < 1e-12 else 0.0
        return Difference(mean, mean, mean, p_value)
    reach = float(stats.t.ppf(1 - ALPHA / 2, count - 1)) * error
    return Difference(mean, mean - reach, mean + reach, float(2 * stats.t.sf(abs(mean) / error, count - 1)))


def bootstrap(truth: Integers, predictions: Sequence[Integers], metric: str) -> Floats:
    """Score each set of predictions on the same resamples of the documents. The shape is (resamples, predictions).

    Documents that have the same true label and the same predictions are of one kind, and are interchangeable. So a
    resample only has to draw the number of documents of each kind.
    """
    kinds, sizes = np.unique(np.column_stack([truth, *predictions]), axis=0, return_counts=True)
    draws = np.random.RandomState(0).multinomial(len(truth), sizes / len(truth), RESAMPLES).T.astype(np.float64, "C")

    def by_class(classes: Integers, counted: Any = 1.0) -> Floats:
        """Count the drawn documents of each class, for the `counted` kinds only. The shape is (resamples, classes)."""
        cells = np.ones(len(kinds)) * counted, (classes, np.arange(len(kinds)))
        return (sparse.csr_matrix(cells, (kinds.max() + 1, len(kinds))) @ draws).T

    true, *others = kinds.T
    support, scores = by_class(true), []
    for predicted in others:
        right = by_class(true, true == predicted)
        if metric == "macro_f1":
            scores.append(divide(2 * right, support + by_class(predicted)).sum(axis=1) / (support > 0).sum(axis=1))
        else:
            scores.append(right.sum(axis=1) / len(truth))
    return np.column_stack(scores)


def from_resamples(observed: float, resampled: Floats) -> Difference:
    """Return a percentile interval, and the two-sided p-value that agrees with it.

    Counting resamples can't give a p-value under 0.001, and Holm's correction for 50 tests would raise that to 0.05.
    So if all the resamples are on one side of 0, the p-value comes from a normal distribution with their spread.
    """
    low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    rarer_side = min(np.sum(resampled <= 1e-12), np.sum(resampled >= -1e-12))
    p_value = min(2 * float(rarer_side + 1) / (len(resampled) + 1), 1.0)
    if not rarer_side:
        p_value = min(p_value, float(2 * stats.norm.sf(abs(resampled.mean()) / max(resampled.std(), 1e-12))))
    return Difference(observed, low, high, p_value)


def mcnemar(only_first: int, only_second: int) -> float:
    """Return the p-value of McNemar's exact test, from the numbers of documents that only one model got right."""
    return min(2 * float(stats.binom.cdf(min(only_first, only_second), only_first + only_second, 0.5)), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for multiple comparisons."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def verdict(difference: float, p_value: float) -> str:
    if not p_value < ALPHA:
        return "no measurable difference"
    return "helps" if difference > 0 else "hurts"


def show_p(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
