"""`benchmark` and `ablate`: documents in, results out, and files only on request."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from urdutc.classifiers.catalog import SWEPT
from urdutc.documents import Document
from urdutc.errors import ignore, log_warning
from urdutc.experiments import ablation, report_tables
from urdutc.experiments.grid import PRESETS, Grid
from urdutc.experiments.protocol import Protocol, make_protocol
from urdutc.experiments.report_tables import Table
from urdutc.experiments.runner import Progress, Results, Setting, run_record, run_settings
from urdutc.training.preparation import set_unlabelled_aside
from urdutc.training.presets import PRESETS as RECIPE_PRESETS
from urdutc.training.recipe import Recipe, report_idle
from urdutc.training.word_prior import overlap_warning
from urdutc.validation import check_choice, check_count, listed, unusable


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """`results` has a row for each setting and fold, and `summary` one for each setting. `comparisons` has an
    ablation's verdicts. They are the tables of results.csv, summary.csv and comparisons.csv.
    Print it for the table that leads the report.
    """

    results: pd.DataFrame
    summary: pd.DataFrame
    comparisons: pd.DataFrame | None
    warnings: list[str]
    lead: Table = field(repr=False)

    def __str__(self) -> str:
        return self.lead.markdown()


@dataclass(frozen=True)
class RunOptions:
    """What `benchmark` and `ablate` take beside a recipe's settings. docs/comparing.md explains each."""

    folds: int = 10
    repeats: int = 1
    group_by: str | None = None
    sample: int | None = None
    shuffle_labels: bool = False
    source_field: str | None = None
    jobs: int = 1
    scheduler: str | None = None
    out: str | os.PathLike[str] | None = None


@dataclass(frozen=True)
class Observer:
    """How a door follows a run. `command` is what the report gives as the way to repeat it."""

    command: str
    note: Callable[[str], None] = ignore
    warn: Callable[[str], None] = log_warning
    progress: Progress = lambda done, total: None


def benchmark(
    documents: Iterable[Document],
    *,
    preset: str | None = None,
    scorers: Sequence[str] | None = None,
    classifiers: Sequence[str] | None = None,
    features: Sequence[int | str] | None = None,
    test: Iterable[Document] | None = None,
    **settings: Any,
) -> Experiment:
    """Every scorer, classifier and feature count on the same folds.

    `settings` are the other options of `urdutc benchmark`, with underscores: `folds=3`, `stem=True`,
    `neighbours=[1, 5]`. With `out`, the report is written to that folder, and a run can be resumed from it.
    """
    grid = {"preset": preset, "scorers": scorers, "classifiers": classifiers, "features": features}
    return run_benchmark(documents, test, grid | settings, Observer("urdutc.benchmark, in Python"))


def ablate(documents: Iterable[Document], *, steps: Sequence[str] | None = None, **settings: Any) -> Experiment:
    """What each preprocessing step is worth, by a paired test. `settings` are as for `benchmark`."""
    return run_ablation(documents, steps, settings, Observer("urdutc.ablate, in Python"))


def run_benchmark(
    documents: Iterable[Document], test: Iterable[Document] | None, given: dict[str, Any], observer: Observer
) -> Experiment:
    given = dict(given)
    grid = _take_grid(given)
    run = _Run(given, observer)
    settings = [Setting(recipe) for recipe in grid.recipes(run.base)]
    results, summary, record = run.measure(run.protocol(documents, test), settings)
    if run.folder:
        from urdutc.experiments.report import write_benchmark

        write_benchmark(run.folder, results, summary, record, run.base, grid.metric)
    return _experiment(results, summary, None, record, report_tables.best_table(summary, grid.metric))


def run_ablation(
    documents: Iterable[Document], steps: Sequence[str] | None, given: dict[str, Any], observer: Observer
) -> Experiment:
    run = _Run(given, observer)
    protocol = run.protocol(documents, None)
    base = run.base.settled(len(protocol.documents))
    chosen = listed(steps) if steps else ablation.DEFAULT_STEPS
    comparisons = ablation.comparisons(base, ablation.PREPROCESSING_STEPS if chosen == ("all",) else chosen)
    results, summary, record = run.measure(protocol, ablation.settings_of(comparisons), base)
    verdicts = ablation.judge(comparisons, results.table, protocol)
    if run.folder:
        from urdutc.experiments.report import write_ablation

        write_ablation(run.folder, results, summary, record, base, verdicts)
    return _experiment(results, summary, verdicts, record, report_tables.verdict_table(verdicts))


def _take_grid(given: dict[str, Any]) -> Grid:
    """Removes the grid's settings from `given`."""

    def take(names: Sequence[str]) -> dict[str, Any]:
        lists = {name: listed(value) for name in names if (value := given.pop(name, None)) is not None}
        for name, values in lists.items():
            if not values:
                raise unusable(name, list(values), "one value or more")
        return {name: tuple(v for n, v in enumerate(values) if v not in values[:n]) for name, values in lists.items()}

    preset = given.pop("preset", None)
    grid = Grid() if preset is None else PRESETS[check_choice("preset", preset, PRESETS)]
    if preset in RECIPE_PRESETS:
        given["preset"] = preset
    return replace(grid, **take(("scorers", "classifiers", "features")), sweeps=take(SWEPT))


class _Run:
    def __init__(self, given: dict[str, Any], observer: Observer) -> None:
        own = {name: value for name, value in given.items() if name in RunOptions.__annotations__}
        self.base = Recipe.of({name: value for name, value in given.items() if name not in own})
        self._options, self._observer = RunOptions(**own), observer
        check_count("jobs", self._options.jobs, 0)
        if not isinstance(self._options.out, str | os.PathLike | None):
            raise unusable("out", self._options.out, "the path of a folder")
        self.folder = None if self._options.out is None else Path(self._options.out)

    def protocol(self, documents: Iterable[Document], test: Iterable[Document] | None) -> Protocol:
        options = self._options
        documents, unlabelled = set_unlabelled_aside(documents, self.base, self._observer.warn)
        protocol = make_protocol(
            documents,
            seed=self.base.seed,
            folds=options.folds,
            repeats=options.repeats,
            test=test,
            group_by=options.group_by,
            sample=options.sample,
            shuffle_labels=options.shuffle_labels,
            source_field=options.source_field,
            note=self._observer.warn,
        )
        return replace(protocol, unlabelled=unlabelled)

    def measure(
        self, protocol: Protocol, settings: list[Setting], base: Recipe | None = None
    ) -> tuple[Results, pd.DataFrame, dict[str, Any]]:
        """The results, their summary, and the record of how they were made."""
        options, observer = self._options, self._observer
        idle = report_idle(self.base, [setting.recipe for setting in settings], observer.warn)
        record = run_record(observer.command, protocol, base or self.base, idle)
        if any(setting.recipe.vectors for setting in settings) and (overlap := overlap_warning(protocol.tested())):
            record["warnings"].append(overlap)
        for warning in record["warnings"]:
            observer.warn(warning)
        observer.note(f"{len(settings):,} setting(s) on {len(protocol.documents):,} documents, {protocol.description}.")
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
        results = run_settings(protocol, settings, self.folder, options.jobs, options.scheduler, observer.progress)
        if results.reused:
            observer.note(f"Resumed: {results.reused:,} of {len(results.table):,} cells were already done.")
        return results, report_tables.summarize(results.table), record


def _experiment(
    results: Results, summary: pd.DataFrame, verdicts: pd.DataFrame | None, record: dict[str, Any], lead: Table
) -> Experiment:
    return Experiment(
        results=results.table.drop(columns="confusion"),
        summary=summary.drop(columns="confusion"),
        comparisons=verdicts,
        warnings=record["warnings"],
        lead=lead,
    )
