"""The statistics of a run: each setting's score and confidence interval, and paired tests between settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from urdutc.errors import Message
from urdutc.experiments.label_sets import SET_METRICS, resampled_scores, set_scores
from urdutc.experiments.metrics import averages, confusion_matrix
from urdutc.experiments.protocol import Protocol
from urdutc.experiments.runner import Results
from urdutc.experiments.significance import (
    ALPHA,
    Difference,
    bootstrap,
    corrected_t_test,
    from_resamples,
    holm,
    verdict,
)
from urdutc.features.arrays import Floats

_FEW_FOLDS, _USUAL_FOLDS, _LARGE_DIFFERENCE = 5, 10, 0.1
_COLUMNS = ["change", "before", "after", "difference", "ci_low", "ci_high", "p_value"]


@dataclass(frozen=True)
class Contrast:
    """A comparison of two groups of settings, given by their numbers. Each side's score is the mean of its group.

    Holm's correction is applied to the contrasts of each `family` separately.
    """

    change: str
    before: Sequence[int]
    after: Sequence[int]
    family: str = ""


class Evidence:
    """Computes scores, intervals and tests from a run's results.

    The score is usually the mean over the folds. If there is only one fold, or some fold lacks a class, that mean would
    mislead. The score is then computed from all the tested documents together ("pooled").
    """

    def __init__(self, protocol: Protocol, results: Results, metric: str) -> None:
        self.metric, self._results = metric, results
        self.lacks_classes = any(map(protocol.missing_classes, protocol.splits))
        self.is_pooled = self.lacks_classes or len(protocol.splits) == 1
        self._ratio = float(np.mean([len(split.test) / len(split.train) for split in protocol.splits]))
        self._by_fold = results.table[metric].to_numpy().reshape(len(results.predictions), -1)
        width = len(results.labels)
        self.confusions = [confusion_matrix(results.truth, predicted, width) for predicted in results.predictions]
        self.is_tagger, self.has_sets = protocol.is_tagger, results.true_sets is not None
        self._resampled: dict[int, Floats] = {}  # each setting's bootstrap scores, if the metric is over label sets
        if results.true_sets is not None and metric in SET_METRICS:
            pooled = np.array([set_scores(results.true_sets, given)[metric] for given in results.given_sets])
        else:
            pooled = np.array([averages(confusion)[metric] for confusion in self.confusions])
        self.scores = pooled if self.is_pooled else self._by_fold.mean(axis=1)
        # A document counts once in a resample, however often the folds are repeated.
        self._once = np.unique(np.concatenate([split.test for split in protocol.splits]), return_index=True)[1]

    @property
    def method(self) -> str:
        if self.is_pooled:
            return (
                "Scores are pooled over all the tested documents. Intervals and tests are from a paired bootstrap over "
                "those documents. They don't show how much the scores would vary with another training set or group."
            )
        return "Scores are means over the folds. Intervals and tests use Nadeau and Bengio's corrected t-test."

    def test(self, before: Sequence[int], after: Sequence[int]) -> Difference:
        """Test the difference between two groups of settings. If `before` is empty, return the interval of `after`."""
        settings = [*before, *after]
        weights = np.r_[np.full(len(before), -1 / max(len(before), 1)), np.full(len(after), 1 / len(after))]
        if not self.is_pooled:
            return corrected_t_test(weights @ self._by_fold[settings], self._ratio)
        return from_resamples(float(weights @ self.scores[settings]), self._bootstrap(settings) @ weights)

    def _bootstrap(self, settings: list[int]) -> Floats:
        results, once = self._results, self._once
        if results.true_sets is None or self.metric not in SET_METRICS:
            return bootstrap(
                results.truth[once], [results.predictions[number][once] for number in settings], self.metric
            )
        for number in set(settings) - self._resampled.keys():
            scores = resampled_scores(results.true_sets[once], results.given_sets[number][once])
            self._resampled[number] = scores[self.metric]
        return np.column_stack([self._resampled[number] for number in settings])

    def intervals(self) -> tuple[list[float], list[float]]:
        """Return the lower ends and the upper ends of the settings' confidence intervals."""
        found = [self.test([], [number]) for number in range(len(self.scores))]
        return [max(each.low, 0) for each in found], [min(each.high, 1) for each in found]

    def weakness(self, summary: pd.DataFrame) -> Message | None:
        """Return a warning if there are too few folds for the tests to detect even a large difference."""
        lowest, folds = summary.score[summary.as_good_as_best].min(), self._by_fold.shape[1]
        highest = summary.score.max()
        misses_large_gap = highest - lowest >= _LARGE_DIFFERENCE
        enough_folds = _USUAL_FOLDS if misses_large_gap else _FEW_FOLDS
        if self.is_pooled or len(summary) < 2 or folds >= enough_folds:
            return None
        fact = f"With only {folds} folds, the tests can hardly tell methods apart."
        if misses_large_gap:
            fact += f" Here, even {100 * lowest:.1f} and {100 * highest:.1f} are not significantly different."
        return Message(fact, "Raise {folds} to 10, or add {repeats}.")

    def by_setting(self) -> dict[str, Any]:
        """Return the summary's columns for the score, its interval, and its test against the best setting."""
        numbers, best = range(len(self.scores)), int(self.scores.argmax())
        low, high = self.intervals()
        others = [number for number in numbers if number != best]
        p_values = np.ones(len(numbers))
        p_values[others] = holm([self.test([best], [number]).p_value for number in others])
        return {
            "score": self.scores,
            "ci_low": low,
            "ci_high": high,
            "p_against_best": p_values,
            "as_good_as_best": p_values >= ALPHA,
        }

    def judge(self, contrasts: Sequence[Contrast], further: Sequence[dict[str, Any]] = ()) -> pd.DataFrame:
        """Return a table with a row for each contrast. The verdict uses the p-value after Holm's correction."""
        rows = []
        for contrast in contrasts:
            found = self.test(contrast.before, contrast.after)
            before, after = (self.scores[list(side)].mean() for side in (contrast.before, contrast.after))
            rows.append([contrast.change, before, after, found.mean, found.low, found.high, found.p_value])
        table = pd.DataFrame(rows, columns=_COLUMNS).join(pd.DataFrame(further))
        families = pd.Series([contrast.family for contrast in contrasts])
        table["p_holm"] = table.p_value.groupby(families).transform(lambda p_values: holm(p_values.tolist()))
        table["verdict"] = list(map(verdict, table.difference, table.p_holm))
        return table.assign(classifier=families)
