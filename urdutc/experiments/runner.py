"""Runs recipes over folds: tokenize once, rank once per fold and scorer, share vectors and kernels."""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from urdutc.classifiers.catalog import CLASSIFIERS, SWEPT
from urdutc.documents import corpus_hash
from urdutc.experiments.journal import Journal
from urdutc.experiments.metrics import averages, confusion_matrix, weighted_auc
from urdutc.experiments.protocol import Protocol
from urdutc.parallel import ordered_map
from urdutc.training.dataset import Dataset
from urdutc.training.folds import Split
from urdutc.training.recipe import Recipe, recorded
from urdutc.training.training_part import TrainingPart
from urdutc.version import __version__

Progress = Callable[[int, int], None]
_NEVER = np.finfo(float).min  # the score of a class that the training part lacks


@dataclass(frozen=True)
class Setting:
    """Recipes of one `variant` must agree in all that `Dataset.build` reads, but for `vectors`."""

    recipe: Recipe
    variant: str = ""


@dataclass(frozen=True)
class _Job:
    variant: str
    split: Split
    cells: list[tuple[str, Recipe]]  # of one scorer, by key


@dataclass(frozen=True)
class Results:
    table: pd.DataFrame  # one row per setting and fold
    datasets: dict[str, Dataset]
    reused: int


def _run_job(datasets: dict[str, Dataset], job: _Job) -> list[dict[str, Any]]:
    dataset, split = datasets[job.variant], job.split
    part = TrainingPart(dataset, split.train, job.cells[0][1])
    truth, width = dataset.classes[split.test], len(dataset.labels)

    def space_of(cell: tuple[str, Recipe]) -> tuple[str, str, bool]:
        return str(cell[1].features), str(cell[1].weighting), cell[1].vectors

    finished = []
    with threadpool_limits(1):  # the cores go to folds, and sums don't depend on the machine's threads
        for _, group in groupby(sorted(job.cells, key=space_of), space_of):
            cells = list(group)
            space = part.feature_space(cells[0][1])
            vectors = part.fold_vectors(space, cells[0][1], split.test)
            for key, recipe in cells:
                started = time.perf_counter()
                predicted, seen = CLASSIFIERS[recipe.classifier or ""].run(vectors.under(recipe))
                seconds = time.perf_counter() - started
                scores = np.full((len(truth), width), _NEVER)
                scores[:, part.classes] = seen
                confusion = confusion_matrix(truth, part.classes[predicted], width)
                measures = averages(confusion) | {"auc": weighted_auc(truth, scores), "seconds": round(seconds, 4)}
                sizes = {"selected": len(space.columns), "vocabulary": part.table.vocabulary_size}
                finished.append({"key": key, **measures, **sizes, "confusion": confusion.tolist()})
    return finished


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def run_settings(
    protocol: Protocol,
    settings: Sequence[Setting],
    folder: Path | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Results:
    """Cells that the folder's journal holds for this very corpus, split and recipe aren't run again."""
    # A dataset that was built for word vectors serves the classifiers that take none too.
    variants = {setting.variant: setting.recipe for setting in sorted(settings, key=lambda s: s.recipe.vectors)}
    datasets = {
        name: Dataset.build(protocol.documents, recipe, protocol.sources, unlabelled=protocol.unlabelled)
        for name, recipe in variants.items()
    }
    corpus = _digest(__version__, corpus_hash(protocol.documents), protocol.sources, protocol.unlabelled)
    word_lists = {name: _digest(dataset.preprocessor.__getstate__()) for name, dataset in datasets.items()}
    journal = Journal(folder / "cells.jsonl" if folder else None)

    rows, pending = [], []
    for split in protocol.splits:
        fold = _digest(corpus, split.train.tolist(), split.test.tolist())
        missing = "; ".join(f"{part}: {', '.join(labels)}" for part, labels in protocol.missing_classes(split).items())
        waiting = defaultdict(list)
        for number, setting in enumerate(settings):
            key = _digest(fold, word_lists[setting.variant], asdict(setting.recipe))
            rows.append((number, key, _describe(setting) | {"fold": split.name}, missing))
            if key not in journal.cells:
                waiting[setting.variant, setting.recipe.scorer].append((key, setting.recipe))
        pending += [_Job(variant, split, cells) for (variant, _), cells in waiting.items()]

    done = reused = len(rows) - sum(len(job.cells) for job in pending)
    progress(done, len(rows))
    for cells in ordered_map(_run_job, datasets, pending, jobs if len(pending) > 1 else 1, scheduler):
        journal.add(cells)
        done += len(cells)
        progress(done, len(rows))
    rows.sort(key=lambda row: row[0])
    table = pd.DataFrame([about | journal.cells[key] | {"missing_classes": missing} for _, key, about, missing in rows])
    return Results(table.drop(columns="key").astype({"auc": float}), datasets, reused)


def _describe(setting: Setting) -> dict[str, Any]:
    recipe = setting.recipe
    own = CLASSIFIERS[recipe.classifier or ""].settings
    return {
        **({"variant": setting.variant} if setting.variant else {}),
        **{name: getattr(recipe, name) for name in ("scorer", "classifier", "features", "weighting")},
        **{name: f"{getattr(recipe, name) or 0:g}" if name in own else "" for name in SWEPT},
    }


def run_record(command: str, protocol: Protocol, base: Recipe, idle: set[str]) -> dict[str, Any]:
    """What it takes to repeat the run."""
    versions = {"urdutc": __version__} | {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}
    return {
        "command": command,
        "documents": len(protocol.documents),
        "corpus_sha256": corpus_hash(protocol.documents),
        "protocol": protocol.description,
        "seed": base.seed,
        "recipe": recorded(base, idle),
        "versions": versions,
        "warnings": protocol.warnings(),
    }
