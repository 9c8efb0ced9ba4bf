"""A run's folds and predictions as tables, and predictions that were made elsewhere on those folds."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urdutc.errors import InputError, SettingError
from urdutc.experiments.label_sets import set_scores
from urdutc.experiments.metrics import averages, confusion_matrix, per_class
from urdutc.experiments.protocol import Protocol
from urdutc.experiments.runner import TUNABLE, Results, fold_table
from urdutc.features.arrays import Integers
from urdutc.files.guards import from_csv
from urdutc.labels import Vocabulary

_PREDICTION_COLUMNS = ("prediction", "predicted", "label")  # the first that the table has


def folds_table(protocol: Protocol, parts: Sequence[str] = ("train", "test")) -> pd.DataFrame:
    """Return a row for each document in each fold.

    `document` is its position, from 0, among those that the run used.
    """
    ids, labels = (np.array([getattr(d, name) for d in protocol.documents], object) for name in ("id", "label"))
    frames = [
        pd.DataFrame({"fold": split.name, "part": part, "document": rows, "id": ids[rows], "label": labels[rows]})
        for split in protocol.splits
        for part in parts
        for rows in [getattr(split, part)]
    ]
    return pd.concat(frames, ignore_index=True)


def predictions_table(protocol: Protocol, results: Results, names: Sequence[str]) -> pd.DataFrame:
    """Return a row for each tested document, with its true `label`, and a column of predictions for each setting."""
    columns = {
        name: pd.Categorical.from_codes(found, results.labels)
        for name, found in zip(names, results.predictions, strict=True)
    }
    return pd.concat([folds_table(protocol, ["test"]).drop(columns="part"), pd.DataFrame(columns)], axis=1)


def classes_table(names: Sequence[str], confusions: Sequence[Integers], labels: list[str]) -> pd.DataFrame:
    rows = [
        (name, *figures)
        for name, confusion in zip(names, confusions, strict=True)
        for figures in zip(labels, *per_class(confusion), confusion.sum(axis=1), strict=True)
    ]
    return pd.DataFrame(rows, columns=["setting", "label", "precision", "recall", "f1", "support"])


def read_predictions(given: Any, protocol: Protocol) -> dict[str, list[str]]:
    """Read predictions that were made outside the run. Call this before the run, so that errors are found early.

    For each name, return a label for each tested document, in the order of the folds.
    """
    if not isinstance(given, Mapping):
        raise SettingError("Give `predictions` as a mapping of names to tables or files.")
    return {str(name): _aligned(*_as_table(str(name), table), protocol) for name, table in given.items()}


def _as_table(name: str, table: Any) -> tuple[str, pd.DataFrame]:
    if isinstance(table, pd.DataFrame):
        return name, table.astype(str)
    if not isinstance(table, str | os.PathLike):
        raise SettingError(f"The predictions {name!r} should be a DataFrame, or the path of a CSV file.")
    try:
        found = pd.read_csv(table, dtype=str, keep_default_na=False, encoding="utf-8-sig", sep=None, engine="python")
    except Exception as error:  # pandas and `csv.Sniffer` raise many kinds of error
        raise InputError(f"{table}: can't be read ({error}). Give a CSV file in UTF-8.") from error
    return os.fspath(table), found.fillna("").map(from_csv)


def _aligned(place: str, table: pd.DataFrame, protocol: Protocol) -> list[str]:
    table = table.rename(columns=lambda name: str(name).strip().lower())
    table = table[table["part"] == "test"] if "part" in table else table
    column = next((name for name in _PREDICTION_COLUMNS if name in table), None)
    if column is None or not {"id", "document"} & set(table):
        raise InputError(f"{place}: it needs the columns `prediction` and `id` or `document`, as in folds.csv.")
    if column == "label" and "document" in table:
        raise InputError(
            f"{place}: its `label` column has the true labels, as in folds.csv. Add a column `prediction`."
        )
    tested = folds_table(protocol, ["test"]).astype(str)
    keys = [name for name in ("fold", "document", "id") if name in table]
    wanted, have = (list(frame[keys].map(str.strip).itertuples(index=False, name=None)) for frame in (tested, table))
    if len(set(wanted)) < len(wanted):
        raise InputError(
            f"{place}: {' and '.join(keys)} don't tell the tested documents apart. Add `fold` and `document`."
        )
    found = dict(zip(have, table[column], strict=True))
    faults = {
        "more than one prediction": [key for key, count in Counter(have).items() if count > 1],
        "no prediction": [key for key in wanted if key not in found],
    }
    for fault, at in faults.items():
        if at:
            example = ", ".join(map(" ".join, zip(keys, at[0], strict=True)))
            raise InputError(
                f"{place}: {len(at):,} document(s) have {fault}, such as {example}. Predict on this run's folds.csv."
            )
    labels = Vocabulary({label for document in protocol.documents for label in document.labels})
    for key in wanted:
        if found[key] not in labels:
            raise InputError(
                f"{place}: the corpus has no label {found[key]!r}. It has: {', '.join(sorted(labels.names))}."
            )
    return [labels.spelled(found[key]) for key in wanted]


def with_outside(results: Results, protocol: Protocol, outside: dict[str, list[str]]) -> Results:
    """Add each set of outside predictions to the results as one more setting. Its name is shown as the classifier."""
    if not outside:
        return results
    ends = np.cumsum([len(split.test) for split in protocol.splits])[:-1]
    predictions = [np.searchsorted(results.labels, labels) for labels in outside.values()]
    unknown = dict.fromkeys(("auc", "seconds", "selected", "vocabulary"), np.nan) | {"chosen": ""}
    cells = [
        [
            averages(confusion_matrix(truth, fold, len(results.labels))) | unknown
            for truth, fold in zip(np.split(results.truth, ends), np.split(predicted, ends), strict=True)
        ]
        for predicted in predictions
    ]
    given_sets = [np.eye(len(results.labels), dtype=bool)[predicted] for predicted in predictions]
    if results.true_sets is not None:
        for by_fold, given in zip(cells, given_sets, strict=True):
            for cell, truth, own in zip(by_fold, np.split(results.true_sets, ends), np.split(given, ends), strict=True):
                cell |= set_scores(truth, own)
        results = replace(results, given_sets=[*results.given_sets, *given_sets])
    described = [{"scorer": "", "classifier": name, "features": "", **dict.fromkeys(TUNABLE, "")} for name in outside]
    table = pd.concat([results.table, fold_table(protocol, described, cells)], ignore_index=True)
    return replace(results, table=table, predictions=[*results.predictions, *predictions])
