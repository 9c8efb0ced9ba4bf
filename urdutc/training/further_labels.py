"""Fits the rule that decides when a text gets a further label in addition to its main one."""

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats
from urdutc.model.parameters import FurtherLabels

_TYPICAL_PROBABILITY = 0.15
_RIVALRIES = (1.0, 0.75, 0.5, 0.25, 0.0)
# Each candidate threshold gives one of these shares of the labels that aren't a row's main one.
_SHARES_GIVEN = np.geomspace(1e-4, 1, 120)
_STANDARD_ERRORS = 2.0


def typical_rule(labels: int) -> FurtherLabels:
    return FurtherLabels(1.0, (round(float(np.log(_TYPICAL_PROBABILITY)), 4),) * labels)


def given_labels(rule: FurtherLabels, logits: Floats) -> NDArray[np.bool_]:
    return _is_main(logits) | rule.apply(logits)


def fit_rule(logits: Floats, membership: NDArray[np.bool_]) -> FurtherLabels:
    """Return the rule with the best micro-F1 on these held-out rows."""
    rules = [_fit_thresholds(rivalry, logits, membership) for rivalry in _RIVALRIES]

    def micro_f1(rule: FurtherLabels) -> float:
        given = given_labels(rule, logits)
        return float(2 * (given & membership).sum() / (given.sum() + membership.sum()))

    return max(rules, key=micro_f1)


def _fit_thresholds(rivalry: float, logits: Floats, membership: NDArray[np.bool_]) -> FurtherLabels:
    """Fit one threshold for all the labels. A label gets its own threshold only if that is clearly better."""
    strength, is_main = FurtherLabels(rivalry, ()).strength(logits), _is_main(logits)
    others = strength[~is_main]
    candidates = np.r_[others.max() + 1, np.quantile(others, 1 - _SHARES_GIVEN)]
    given_at = (is_main | (strength >= candidate) for candidate in candidates)
    counts = np.array([(given.sum(axis=0), (given & membership).sum(axis=0)) for given in given_at])
    given, right = counts[:, 0], counts[:, 1]  # (candidates, labels)
    f1 = 2 * right.sum(axis=1) / (given.sum(axis=1) + membership.sum())
    shared = middle_of_best(f1)

    # Giving a label raises micro-F1 if its chance of being right is more than half of that F1.
    break_even = f1[shared] / 2
    gain = (right - right[shared]) - break_even * (given - given[shared])
    noise = np.sqrt(np.abs(given - given[shared]) * break_even * (1 - break_even))
    chosen = [
        own if gain[own, label] > _STANDARD_ERRORS * noise[own, label] else shared
        for label, own in enumerate(map(middle_of_best, gain.T))
    ]
    return FurtherLabels(rivalry, tuple(candidates[chosen].round(4).tolist()))


def _is_main(logits: Floats) -> NDArray[np.bool_]:
    return np.eye(logits.shape[1], dtype=bool)[logits.argmax(axis=1)]


def middle_of_best(merits: Floats) -> int:
    """Return the index of the best candidate.

    If several tie, take the middle one, which is farthest from any held-out row.
    """
    best = np.flatnonzero(merits == merits.max())
    return int(best[len(best) // 2])
