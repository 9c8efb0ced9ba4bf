"""Runs recipes over folds.

To save time, it tokenizes once, ranks the terms once per fold and scorer, and shares vectors and kernels.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from urdutc.classifiers.catalog import SWEPT, classifier_named
from urdutc.documents import corpus_hash
from urdutc.experiments.finished_cells import FinishedCells, code_digest, digest, recipe_digest
from urdutc.experiments.label_sets import SET_METRICS, Marks, classifiers_sets, marks_of, set_scores, taggers_answers
from urdutc.experiments.metrics import averages, confusion_matrix, weighted_auc
from urdutc.experiments.protocol import Protocol
from urdutc.features.arrays import Integers
from urdutc.labels import NO_LABEL
from urdutc.parallel import ordered_map
from urdutc.training.dataset import Dataset
from urdutc.training.folds import Split, groups_of, stratified_splits
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart

Progress = Callable[[int, int], None]
TUNABLE = ("weighting", *SWEPT, "cost")
_NEVER = np.finfo(float).min  # the score of a class that is missing from the training part
_INNER_FOLDS = 3


@dataclass(frozen=True)
class Setting:
    """One row of an experiment: a recipe to run on every fold.

    Settings with the same `variant` share a dataset. So their recipes must agree in every field that `Dataset.build`
    reads, except `vectors`. If there are `rivals`, each fold uses the best of them and `recipe`, judged within its
    training part.
    """

    recipe: Recipe
    variant: str = ""
    rivals: tuple[Recipe, ...] = ()


@dataclass(frozen=True)
class _Job:
    variant: str
    split: Split
    cells: list[tuple[str, Setting]]  # each cell's key and setting. They all use the same scorer
    groups: Integers | None  # each document's group. Needed only with rivals or label sets
    is_tagger: bool = False


@dataclass(frozen=True)
class Results:
    table: pd.DataFrame  # a row for each setting and fold, ordered by setting
    labels: list[str]
    truth: Integers  # the true classes of the tested documents, ordered by fold
    predictions: list[Integers]  # each setting's predicted classes, in the same order
    datasets: dict[str, Dataset]
    reused: int
    true_sets: Marks | None = None  # only if some document has several labels, or the models are taggers
    given_sets: Sequence[Marks] = ()  # for each setting


def _measure(
    dataset: Dataset, split: Split, recipes: Sequence[Recipe], groups: Integers | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each recipe's index in `recipes`, and its scores. With `groups`, include the scores over label sets."""
    part = TrainingPart(dataset, split.train, recipes[0])
    truth, width = dataset.classes[split.test], len(dataset.labels)

    def space_of(place: int) -> tuple[str, str, bool]:
        return str(recipes[place].features), str(recipes[place].weighting), recipes[place].vectors

    for _, group in groupby(sorted(range(len(recipes)), key=space_of), space_of):
        places = list(group)
        space = part.feature_space(recipes[places[0]])
        vectors = part.fold_vectors(space, recipes[places[0]], split.test)
        for place in places:
            started = time.perf_counter()
            predicted, seen = classifier_named(recipes[place].classifier).run(vectors.under(recipes[place]))
            seconds = time.perf_counter() - started
            scores = np.full((len(truth), width), _NEVER)
            scores[:, part.classes] = seen
            figures: dict[str, Any] = averages(confusion_matrix(truth, part.classes[predicted], width))
            timed = {"auc": weighted_auc(truth, scores), "seconds": round(seconds, 4)}
            sizes = {"selected": len(space.columns), "vocabulary": part.table.vocabulary_size}
            if groups is not None:
                known_terms = space.term_vectors(dataset, split.test).getnnz(axis=1)
                given = np.eye(width, dtype=bool)[part.classes[predicted]]
                given[:, part.classes] |= classifiers_sets(dataset, split, groups, recipes[place], seen, known_terms)
                figures |= _over_sets(dataset, split, given)
            yield place, {**figures, **timed, **sizes, "predicted": part.classes[predicted].tolist()}


def _true_sets(dataset: Dataset, documents: Integers) -> Marks:
    return dataset.membership[documents] & np.not_equal(dataset.labels, NO_LABEL)


def _over_sets(dataset: Dataset, split: Split, given: Marks) -> dict[str, Any]:
    return set_scores(_true_sets(dataset, split.test), given) | {
        "sets": [np.flatnonzero(own).tolist() for own in given]
    }


def _measure_taggers(
    dataset: Dataset, split: Split, recipes: Sequence[Recipe], groups: Any
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Like `_measure`, for taggers. As in `evaluate`, all the scores are over label sets.

    The most likely label is recorded as the prediction.
    """
    for place, recipe in enumerate(recipes):
        started = time.perf_counter()
        probabilities, given, selected = taggers_answers(dataset, split, groups, recipe)
        figures = _over_sets(dataset, split, given)
        yield (
            place,
            {
                "macro_f1": figures["set_macro_f1"],
                "micro_f1": figures["set_micro_f1"],
                "accuracy": float((given == _true_sets(dataset, split.test)).all(axis=1).mean()),
                **figures,
                "auc": None,
                "seconds": round(time.perf_counter() - started, 4),
                "selected": selected,
                "vocabulary": int(np.count_nonzero(dataset.counts[split.train].getnnz(axis=0))),
                "predicted": probabilities.argmax(axis=1).tolist(),
            },
        )


def _choose(dataset: Dataset, job: _Job) -> list[Recipe]:
    """For each cell, return the recipe with the best macro-F1 in a cross-validation inside the training part."""
    choices = [[setting.recipe, *setting.rivals] for _, setting in job.cells]
    flat = [recipe for recipes in choices if len(recipes) > 1 for recipe in recipes]
    merits, train = np.zeros(len(flat)), job.split.train
    if flat and job.groups is not None:
        groups = np.unique(job.groups[train], return_inverse=True)[1]
        for inner in stratified_splits(dataset.classes[train], groups, _INNER_FOLDS, flat[0].seed):
            if len(np.unique(dataset.classes[train[inner.train]])) > 1:
                for place, figures in _measure(dataset, Split("", train[inner.train], train[inner.test]), flat):
                    merits[place] += figures["macro_f1"]
    merit_of = dict(zip(map(id, flat), merits, strict=True))
    return [max(recipes, key=lambda recipe: merit_of.get(id(recipe), 0)) for recipes in choices]


def _run_job(datasets: dict[str, Dataset], job: _Job) -> list[dict[str, Any]]:
    finished = []
    with threadpool_limits(1):  # the folds already run in parallel, and one thread makes the sums reproducible
        recipes = _choose(datasets[job.variant], job)
        dataset, measure = datasets[job.variant], _measure_taggers if job.is_tagger else _measure
        groups = job.groups if job.is_tagger or dataset.has_label_sets else None
        for place, figures in measure(dataset, job.split, recipes, groups):
            key, setting = job.cells[place]
            chosen = " ".join(f"{name}={getattr(recipes[place], name)}" for name in _tuned(setting))
            finished.append({"key": key, **figures, "chosen": chosen})
    return finished


def run_settings(
    protocol: Protocol,
    settings: Sequence[Setting],
    folder: Path | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Results:
    """Run every setting on every fold.

    Reuse the cells that `folder` has for the same corpus, split, recipe and code.
    """
    # A dataset that was built for word vectors also works for the classifiers that don't use them.
    variants = {setting.variant: setting.recipe for setting in sorted(settings, key=lambda s: s.recipe.vectors)}
    datasets = {
        name: Dataset.build(protocol.documents, recipe, protocol.sources, unlabelled=protocol.unlabelled)
        for name, recipe in variants.items()
    }
    finished = FinishedCells(folder / "cells.jsonl" if folder else None)
    keys = _cell_keys(protocol, settings, datasets) if folder else _numbered(len(settings), len(protocol.splits))
    dataset = next(iter(datasets.values()))
    has_sets = protocol.is_tagger or dataset.has_label_sets
    groups = groups_of(protocol.documents) if has_sets or any(setting.rivals for setting in settings) else None

    pending = []
    for fold, split in enumerate(protocol.splits):
        waiting = defaultdict(list)
        for setting, by_fold in zip(settings, keys, strict=True):
            if by_fold[fold] not in finished.cells:
                waiting[setting.variant, setting.recipe.scorer].append((by_fold[fold], setting))
        pending += [_Job(variant, split, cells, groups, protocol.is_tagger) for (variant, _), cells in waiting.items()]

    total = len(settings) * len(protocol.splits)
    done = reused = total - sum(len(job.cells) for job in pending)
    progress(done, total)
    for cells in ordered_map(_run_job, datasets, pending, jobs if len(pending) > 1 else 1, scheduler):
        finished.add(cells)
        done += len(cells)
        progress(done, total)
    tested = np.concatenate([split.test for split in protocol.splits])
    cells_by_setting = [[finished.cells[key] for key in by_fold] for by_fold in keys]
    given_sets = []
    if has_sets:
        given_sets = [
            marks_of([own for cell in cells for own in cell["sets"]], len(dataset.labels)) for cells in cells_by_setting
        ]
    return Results(
        fold_table(protocol, list(map(_describe, settings)), cells_by_setting),
        dataset.labels,
        dataset.classes[tested],
        [np.concatenate([cell["predicted"] for cell in cells]) for cells in cells_by_setting],
        datasets,
        reused,
        _true_sets(dataset, tested) if has_sets else None,
        given_sets,
    )


def _numbered(settings: int, folds: int) -> list[list[str]]:
    return [[f"{setting} {fold}" for fold in range(folds)] for setting in range(settings)]


def _cell_keys(protocol: Protocol, settings: Sequence[Setting], datasets: dict[str, Dataset]) -> list[list[str]]:
    """Return a key for each setting and fold. It is a hash of everything that the cell depends on."""
    corpus = digest(
        code_digest(), corpus_hash(protocol.documents), protocol.sources, protocol.unlabelled, protocol.is_tagger
    )
    groups = [document.meta.get("group") for document in protocol.documents]
    folds = [digest(corpus, groups, split.train.tolist(), split.test.tolist()) for split in protocol.splits]
    word_lists = {name: digest(dataset.preprocessor.__getstate__()) for name, dataset in datasets.items()}
    known: dict[int, str] = {}
    recipes = [[recipe_digest(recipe, known) for recipe in (setting.recipe, *setting.rivals)] for setting in settings]
    return [
        [digest(fold, word_lists[s.variant], own) for fold in folds] for s, own in zip(settings, recipes, strict=True)
    ]


def fold_table(protocol: Protocol, described: list[dict[str, Any]], cells: list[list[dict[str, Any]]]) -> pd.DataFrame:
    missing = [
        "; ".join(f"{part}: {', '.join(labels)}" for part, labels in protocol.missing_classes(split).items())
        for split in protocol.splits
    ]
    rows = [
        about | {"fold": split.name} | cell | {"missing_classes": lacking}
        for about, by_fold in zip(described, cells, strict=True)
        for split, cell, lacking in zip(protocol.splits, by_fold, missing, strict=True)
    ]
    table = pd.DataFrame(rows).drop(columns=["key", "predicted", "sets"], errors="ignore").astype({"auc": float})
    newer = [name for name in ("cost", "chosen", *SET_METRICS) if name in table]
    return table[[*table.columns.drop(newer), *newer]]


def _tuned(setting: Setting) -> list[str]:
    return [name for name in TUNABLE if any(getattr(r, name) != getattr(setting.recipe, name) for r in setting.rivals)]


def _describe(setting: Setting) -> dict[str, Any]:
    recipe = setting.recipe
    own = classifier_named(recipe.classifier).settings
    return {
        **({"variant": setting.variant} if setting.variant else {}),
        "scorer": str(recipe.scorer),
        "classifier": str(recipe.classifier),
        "features": recipe.features,
        "weighting": recipe.weighting,
        **{name: f"{getattr(recipe, name) or 0:g}" if name in own else "" for name in (*SWEPT, "cost")},
        **dict.fromkeys(_tuned(setting), "tuned"),
    }
