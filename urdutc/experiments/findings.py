"""The results of a run, for its caller and for its report."""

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
    """The results of `benchmark` or `ablate`. Print it to see the report's main tables.

    Each table has the same data as the CSV file of the same name. `results` has a row for each setting and fold, and
    `summary` a row for each setting. `comparisons` has the paired tests, if there are any. `folds` and `predictions`
    have rows for the documents, and `per_class` for the classes.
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
    record: dict[str, Any]  # the details that are needed to repeat the run

    def experiment(self, comparisons: pd.DataFrame | None, leading: list[Table]) -> Experiment:
        """Build the public result. The warnings become notes of the first table, so that they are copied with it."""
        warnings = self.record["warnings"]
        shown = warnings[:_MOST_SHOWN]
        if len(warnings) > _MOST_SHOWN:
            shown.append("settings.json has more warnings.")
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
