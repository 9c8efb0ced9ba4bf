"""What a run's predictions show: each setting's score and interval, and paired tests between settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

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
        predictions = [self._results.predictions[setting][self._once] for setting in settings]
        resampled = bootstrap(self._results.truth[self._once], predictions, self.metric) @ weights
        return from_resamples(float(weights @ self.scores[settings]), resampled)

    def by_setting(self) -> dict[str, Any]:
        """Columns for the summary."""
        numbers, best = range(len(self.scores)), int(self.scores.argmax())
        intervals = [self.test([], [number]) for number in numbers]
        others = [number for number in numbers if number != best]
        p_values = np.ones(len(numbers))
        p_values[others] = holm([self.test([best], [number]).p_value for number in others])
        return {
            "score": self.scores,
            "ci_low": [max(interval.low, 0) for interval in intervals],
            "ci_high": [min(interval.high, 1) for interval in intervals],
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
