"""What a run's predictions show: each setting's score and interval, and paired tests between settings."""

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
    """Each side is the mean over some settings, by their numbers. Holm's correction is within a `family`."""

    change: str
    before: Sequence[int]
    after: Sequence[int]
    family: str = ""


class Evidence:
    """The score is the mean over the folds. Where there is one fold, or some fold lacks a class, a mean would say
    little or mislead, and it is pooled over the documents instead.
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
        self._resampled: dict[int, Floats] = {}  # by setting, for a score over sets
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
                "those, which leaves out how much another training set, or another group, would differ."
            )
        return "Scores are means over the folds. Intervals and tests are by Nadeau and Bengio's corrected t-test."

    def test(self, before: Sequence[int], after: Sequence[int]) -> Difference:
        """With no `before`, this is the interval of `after`."""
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
            self._resampled[number] = resampled_scores(results.true_sets[once], results.given_sets[number][once])[
                self.metric
            ]
        return np.column_stack([self._resampled[number] for number in settings])

    def intervals(self) -> tuple[list[float], list[float]]:
        """The lower ends and the upper ends, by setting."""
        found = [self.test([], [number]) for number in range(len(self.scores))]
        return [max(each.low, 0) for each in found], [min(each.high, 1) for each in found]

    def weakness(self, summary: pd.DataFrame) -> Message | None:
        """A warning if the folds are too few to tell even very different scores apart."""
        lowest, folds = summary.score[summary.as_good_as_best].min(), self._by_fold.shape[1]
        is_blind = summary.score.max() - lowest >= _LARGE_DIFFERENCE
        if self.is_pooled or len(summary) < 2 or not (folds < _FEW_FOLDS or (is_blind and folds < _USUAL_FOLDS)):
            return None
        example = f" Here {100 * lowest:.1f} ties with {100 * summary.score.max():.1f}." if is_blind else ""
        fact = f"With only {folds} folds, the tests can hardly tell methods apart.{example}"
        return Message(fact, "Raise {folds} to 10, or add {repeats}.")

    def by_setting(self) -> dict[str, Any]:
        """Columns for the summary."""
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
        """A row for each. The verdict follows the p-value after Holm's correction."""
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
