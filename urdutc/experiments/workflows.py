"""`benchmark` and `ablate`. They take documents and return results, and write files only if `out` is given."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from urdutc.classifiers.catalog import SWEPT, linear_names
from urdutc.documents import Document, corpus_hash
from urdutc.errors import Message, SettingError, ignore, log_warning
from urdutc.experiments import ablation, report_tables
from urdutc.experiments.evidence import Evidence
from urdutc.experiments.findings import Experiment, Findings
from urdutc.experiments.finished_cells import versions
from urdutc.experiments.grid import PRESETS, Grid, contrasts
from urdutc.experiments.label_sets import SET_METRICS
from urdutc.experiments.predictions import read_predictions, with_outside
from urdutc.experiments.protocol import Protocol, make_protocol
from urdutc.experiments.runner import Progress, Setting, run_settings
from urdutc.experiments.summary import (
    best_per_classifier,
    summarize,
    vocabulary_warning,
    with_set_scores,
    with_terms_and_weighting,
)
from urdutc.training.preparation import language_warning, set_unlabelled_aside
from urdutc.training.presets import PRESETS as RECIPE_PRESETS
from urdutc.training.recipe import Recipe, for_a_tagger, recorded, report_idle
from urdutc.training.word_prior import overlap_warning
from urdutc.validation import check_choice, check_count, check_switch, check_text, listed, unusable

Documents = Iterable[Document]


@dataclass(frozen=True)
class RunOptions:
    """The options of `benchmark` and `ablate` that are not recipe settings. docs/comparing.md explains each."""

    folds: int = 10
    repeats: int = 1
    group_by: str | None = None
    sample: int | None = None
    shuffle_labels: bool = False
    source_field: str | None = None
    corrections: bool = True
    independent: bool = False
    jobs: int = 1
    scheduler: str | None = None
    out: str | os.PathLike[str] | None = None


@dataclass(frozen=True)
class Observer:
    """Callbacks for a run's progress and messages. The report shows `command` as the way to repeat the run."""

    command: str
    note: Callable[[str], None] = ignore
    warn: Callable[[str], None] = log_warning
    progress: Progress = lambda done, total: None
    corpus: str = "The corpus"  # its name, for captions


def benchmark(
    documents: Documents,
    *,
    preset: str | None = None,
    scorers: Sequence[Any] | None = None,
    classifiers: Sequence[Any] | None = None,
    features: Sequence[int | str] | None = None,
    test: Documents | None = None,
    predictions: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Experiment:
    """Compare every combination of scorer, classifier and feature count on the same folds.

    A scorer may be a function f(X, y), and a classifier may be any scikit-learn estimator. `predictions` maps names to
    tables of predictions that were made elsewhere. `settings` are the other options of `urdutc benchmark`, with
    underscores: `folds=3`, `cost=[0.1, 1]`, `tune=True`. With `out`, the report is written to that folder, and a run
    can be resumed from it.
    """
    grid = {"preset": preset, "scorers": scorers, "classifiers": classifiers, "features": features}
    given = grid | {"predictions": predictions} | settings
    return run_benchmark(documents, test, given, Observer("urdutc.benchmark, in Python"))


def ablate(
    documents: Documents,
    *,
    steps: Sequence[str] | None = None,
    classifiers: Sequence[Any] | None = None,
    stop_lists: Sequence[Any] | None = None,
    test: Documents | None = None,
    **settings: Any,
) -> Experiment:
    """Measure the effect of each preprocessing step with a paired test. `settings` are the same as for `benchmark`."""
    given = {"steps": steps, "classifiers": classifiers, "stop_lists": stop_lists} | settings
    return run_ablation(documents, test, given, Observer("urdutc.ablate, in Python"))


def run_benchmark(
    documents: Documents, test: Documents | None, given: dict[str, Any], observer: Observer
) -> Experiment:
    given = dict(for_a_tagger(given) if given.get("independent") else given)
    if given.get("independent") and not given.get("preset"):  # English, which has no preset for taggers
        given.setdefault("classifiers", [given.pop("classifier")])
    baseline = given.pop("baseline", None)
    grid = _take_grid(given)
    tune = check_switch("tune", given.pop("tune", False))
    outside = given.pop("predictions", None)
    run = _Run(given, observer)
    settings, protocol = grid.settings(run.base, tune), run.protocol(documents, test)
    outside = {} if outside is None else read_predictions(outside, protocol)
    if taken := outside.keys() & {setting.recipe.classifier for setting in settings}:
        raise SettingError(
            Message(f"{taken.pop()} is a classifier of this run.", "Give the {predictions} another name.")
        )
    names = {*outside, *(name for setting in settings for name in (setting.recipe.scorer, setting.recipe.classifier))}
    if baseline is not None:
        first_word = check_text("baseline", baseline).split(" ")[0].rstrip(",")  # a setting starts with its classifier
        if baseline not in names and first_word not in names:
            raise unusable("baseline", baseline, f"one of {', '.join(sorted(map(str, names)))}, or a setting")
    findings = run.measure(protocol, settings, run.base, grid.metric, outside)
    summary, evidence = findings.summary, findings.evidence
    leading, verdicts = [report_tables.best_table(summary, evidence)], None
    leading += report_tables.sets_tables(best_per_classifier(summary), evidence)
    if wanted := contrasts(summary, len(settings), baseline):
        verdicts = with_terms_and_weighting(evidence.judge(wanted), wanted, summary)
        leading.append(report_tables.verdict_table(verdicts, evidence))
    experiment = findings.experiment(verdicts, leading)
    if run.folder:
        from urdutc.experiments.report import write_benchmark

        write_benchmark(run.folder, experiment, findings, settings)
    return experiment


def run_ablation(documents: Documents, test: Documents | None, given: dict[str, Any], observer: Observer) -> Experiment:
    given = dict(for_a_tagger(given) if given.get("independent") else given)
    lists = _take_lists(given, ("steps", "classifiers", "stop_lists"))
    run = _Run(given, observer)
    protocol = run.protocol(documents, test)
    steps = lists.get("steps", ablation.DEFAULT_STEPS)
    size = len(protocol.splits[0].train if test else protocol.documents)
    steps = ablation.PREPROCESSING_STEPS if steps == ("all",) else steps
    changes = ablation.step_changes(run.base, steps, lists.get("classifiers", ()), lists.get("stop_lists", ()), size)
    settings = ablation.settings_of(changes)
    findings = run.measure(
        protocol, settings, run.base if "classifiers" in lists else run.base.settled(size), "macro_f1", {}
    )
    verdicts = ablation.judge(changes, findings.summary, findings.evidence)
    experiment = findings.experiment(verdicts, [report_tables.verdict_table(verdicts, findings.evidence)])
    if run.folder:
        from urdutc.experiments.report import write_ablation

        write_ablation(run.folder, experiment, findings, settings)
    return experiment


def _take_lists(given: dict[str, Any], names: Sequence[str]) -> dict[str, tuple[Any, ...]]:
    """Remove these settings from `given`, and return each as a tuple without repeats.

    A scikit-learn ensemble is iterable, but it counts as one classifier.
    """
    taken = {name: value for name in names if (value := given.pop(name, None)) is not None}
    lists = {name: (value,) if hasattr(value, "fit") else listed(value) for name, value in taken.items()}
    for name, values in lists.items():
        if not values:
            raise unusable(name, list(values), "one value or more")
    return {name: tuple(v for n, v in enumerate(values) if v not in values[:n]) for name, values in lists.items()}


def _take_grid(given: dict[str, Any]) -> Grid:
    """Remove the grid's settings from `given`, and return the grid. A single cost or weighting stays for the recipe."""
    preset = given.pop("preset", None)
    grid = Grid() if preset is None else PRESETS[check_choice("preset", preset, PRESETS)]
    if preset in RECIPE_PRESETS:
        given["preset"] = preset
    sweeps = _take_lists(given, (*SWEPT, "cost", "weighting"))
    given |= {name: sweeps.pop(name)[0] for name in ("cost", "weighting") if len(sweeps.get(name, ())) == 1}
    lists: dict[str, Any] = _take_lists(given, ("scorers", "classifiers", "features"))
    return replace(grid, **lists, sweeps=sweeps)


class _Run:
    def __init__(self, given: dict[str, Any], observer: Observer) -> None:
        own = {name: value for name, value in given.items() if name in RunOptions.__annotations__}
        self.base = Recipe.of({name: value for name, value in given.items() if name not in own})
        self._options, self._observer = RunOptions(**own), observer
        check_count("jobs", self._options.jobs, 0)
        if not isinstance(self._options.out, str | os.PathLike | None):
            raise unusable("out", self._options.out, "the path of a folder")
        self.folder = None if self._options.out is None else Path(self._options.out)

    def protocol(self, documents: Documents, test: Documents | None) -> Protocol:
        options = self._options
        unlabelled: list[str] = []
        if self.base.self_training and not options.independent:
            documents, unlabelled = set_unlabelled_aside(documents, self.base.seed, self._observer.warn)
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
            corrections=options.corrections,
            is_tagger=check_switch("independent", options.independent),
            note=self._observer.warn,
        )
        return replace(protocol, unlabelled=unlabelled)

    def measure(
        self, protocol: Protocol, settings: list[Setting], base: Recipe, metric: str, outside: dict[str, list[str]]
    ) -> Findings:
        options, observer = self._options, self._observer
        recipes = [recipe for setting in settings for recipe in (setting.recipe, *setting.rivals)]
        idle, warnings = report_idle(self.base, recipes, observer.warn), protocol.warnings()
        if any(recipe.vectors for recipe in recipes) and (overlap := overlap_warning(protocol.tested())):
            warnings.insert(0, overlap)
        if not_urdu := language_warning(protocol.documents, base):
            warnings.insert(0, Message(f"{not_urdu.fact} These scores don't take that into account.", not_urdu.advice))
        if protocol.is_tagger and (others := {str(recipe.classifier) for recipe in recipes} - set(linear_names())):
            fact = f"{others.pop()} can't be a tagger."
            raise SettingError(Message(fact, f"Remove {{independent}}, or choose among {', '.join(linear_names())}."))
        for warning in warnings:
            observer.warn(warning)
        observer.note(f"{len(settings):,} setting(s) on {len(protocol.documents):,} documents, {protocol.description}.")
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
        results = run_settings(protocol, settings, self.folder, options.jobs, options.scheduler, observer.progress)
        if results.reused:
            observer.note(f"Resumed: {results.reused:,} of {len(results.table):,} cells were already done.")
        results = with_outside(results, protocol, outside)
        evidence = Evidence(protocol, results, "set_micro_f1" if protocol.is_tagger else metric)
        summary = summarize(results.table, evidence)
        if evidence.has_sets:
            summary = with_set_scores(summary, [Evidence(protocol, results, name) for name in SET_METRICS])
        for late in filter(None, [evidence.weakness(summary), vocabulary_warning(summary)]):
            observer.warn(late)
            warnings.insert(0, late)
        record = {
            "command": observer.command,
            "corpus": observer.corpus,
            "documents": len(protocol.documents),
            "corpus_sha256": corpus_hash(protocol.documents),
            "protocol": protocol.description,
            "seed": base.seed,
            "recipe": recorded(base, idle),
            "versions": versions(),
            "warnings": warnings,
        }
        return Findings(protocol, results, evidence, summary, record)
