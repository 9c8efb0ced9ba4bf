"""All that a run found, for its caller and for its report."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from urdutc.experiments.evidence import Evidence
from urdutc.experiments.predictions import classes_table, folds_table, predictions_table
from urdutc.experiments.protocol import Protocol
from urdutc.experiments.runner import Results
from urdutc.experiments.typesetting import Table

_MOST_SHOWN = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """Each table is that of the CSV file of its name. `results` has a row for each setting and fold, `summary` one
    for each setting, and `comparisons` the paired tests, if there are any. `folds`, `predictions` and `per_class`
    have the documents and the classes. Print it for the tables that lead the report.
    """

    results: pd.DataFrame
    summary: pd.DataFrame
    comparisons: pd.DataFrame | None
    folds: pd.DataFrame = field(repr=False)
    predictions: pd.DataFrame = field(repr=False)
    per_class: pd.DataFrame = field(repr=False)
    warnings: list[str]
    _leading: list[Table] = field(repr=False)

    def __str__(self) -> str:
        return "\n".join(table.markdown() for table in self._leading)


def leading_tables(experiment: Experiment) -> list[Table]:
    return experiment._leading


@dataclass(frozen=True)
class Findings:
    protocol: Protocol
    results: Results
    evidence: Evidence
    summary: pd.DataFrame
    record: dict[str, Any]  # what it takes to repeat the run

    def experiment(self, comparisons: pd.DataFrame | None, leading: list[Table]) -> Experiment:
        """The warnings go under the first table, so that they travel with it."""
        warnings = self.record["warnings"]
        shown = (
            warnings if len(warnings) <= _MOST_SHOWN else [*warnings[:_MOST_SHOWN], "settings.json has more warnings."]
        )
        first = replace(leading[0], notes=[*(f"Warning: {warning}" for warning in shown), *leading[0].notes])
        return Experiment(
            results=self.results.table,
            summary=self.summary,
            comparisons=comparisons,
            folds=folds_table(self.protocol),
            predictions=predictions_table(self.protocol, self.results, self.summary.setting),
            per_class=classes_table(self.summary.setting, self.evidence.confusions, self.results.labels),
            warnings=warnings,
            _leading=[first, *leading[1:]],
        )
