"""Paired comparisons on shared folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from urdutc.features.arrays import Floats

ALPHA = 0.05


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
        return Difference(mean, mean, mean, float(abs(mean) < 1e-12))
    reach = float(stats.t.ppf(1 - ALPHA / 2, count - 1)) * error
    return Difference(mean, mean - reach, mean + reach, float(2 * stats.t.sf(abs(mean) / error, count - 1)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for multiple comparisons."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
