"""The experiments behind docs/papers.md, and paired tests between any of their settings."""

import argparse
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import urdutc
from urdutc.corpus.artefacts import ARTEFACTS
from urdutc.experiments.significance import Difference, corrected_t_test

ZIA_CLASSIFIERS = ["svm", "nb", "nb-bernoulli", "svm-rbf", "svm-poly", "c45", "knn"]
UNKERNELLED = ["svm", "nb", "nb-bernoulli", "c45", "knn"]
ZIA = {"preset": "zia", "classifiers": ZIA_CLASSIFIERS}
SWEEP = {"preset": "zia", "scorers": ["ig"], "features": [1000]}
ONE_CELL = {"scorers": ["ig"], "classifiers": ["svm"], "features": [5000]}
TWO_COUNTS = ONE_CELL | {"features": [100, 5000]}
STEPS = {"classifiers": ["svm", "nb", "nb-bernoulli"], "features": 5000, "repeats": 3}
# A floor on frequency, or MI and DIA rank terms that occur once. A story under two topics is no correction here.
YANG = {"preset": "yang", "language": "en", "min_df": 5, "corrections": False, "classifiers": ["nb"]}
YANG_SVM = YANG | {"classifiers": ["svm"], "weighting": "tfidf", "features": [400, 2000], "folds": 5}
ENGLISH = ("newsgroups", "reuters", "webkb")


@dataclass(frozen=True)
class Run:
    corpus: str
    settings: dict[str, Any]
    workflow: str = "benchmark"
    without: tuple[str, ...] = ()  # artefacts that are taken out of the texts first


RUNS = {
    "steps-news4": Run("news4", STEPS, "ablate"),
    "steps-sib200": Run("sib200", STEPS, "ablate"),
    "zia-300": Run("news4", ZIA | {"scorers": ["ig"], "sample": 300}),
    "zia-sib200": Run("sib200", ZIA | {"scorers": ["ig"]}),
    "train-300": Run("news4", {"scorers": ["ig"], "features": [500, 5000], "sample": 300}),
    "train-sib200": Run("sib200", {"scorers": ["ig"], "features": [500, 5000]}),
    "shuffled": Run("news4", ONE_CELL | {"shuffle_labels": True}),
    "tfidf": Run("news4", TWO_COUNTS),
    "tfidf-clean": Run("news4_clean", TWO_COUNTS),
    "tfidf-no-repeats": Run("news4_clean", TWO_COUNTS, without=("repeated_opening",)),
    "tfidf-no-bylines": Run("news4_clean", TWO_COUNTS, without=("latin_byline",)),
    "zia-k": Run("news4", SWEEP | {"classifiers": ["knn"], "neighbours": [1, 3, 5, 9, 13, 19, 35, 70]}),
    "zia-kernels": Run(
        "news4", SWEEP | {"classifiers": ["svm-poly", "svm-rbf"], "degree": [1, 2, 3], "gamma": [0, 0.01]}
    ),
    "zia-cfs": Run("news4", {"preset": "zia", "scorers": ["cfs"], "features": [1000], "classifiers": ZIA_CLASSIFIERS}),
    **{f"yang-nb-{corpus}": Run(corpus, YANG) for corpus in ENGLISH},
    **{f"yang-svm-{corpus}": Run(corpus, YANG_SVM) for corpus in ENGLISH},
    "yang-frequency": Run("newsgroups", YANG | {"prior": "frequency"}),
    "zia-floor": Run("news4", {"preset": "zia", "scorers": ["ig", "gr"], "classifiers": UNKERNELLED, "min_df": 5}),
    "zia": Run("news4", ZIA),
}


def perform(name: str, arguments: argparse.Namespace) -> urdutc.Experiment:
    run = RUNS[name]
    documents = urdutc.read_corpus(getattr(arguments, run.corpus))
    for artefact in run.without:
        documents = [replace(document, text=ARTEFACTS[artefact](document.text)) for document in documents]
    return getattr(urdutc, run.workflow)(documents, out=arguments.out / name, jobs=0, **run.settings)


def settings_of(*names: str) -> str:
    """As they were given to the runs, for the line under a table. Those that only some of the runs have are named."""
    given = {name: RUNS[name].settings for name in names}
    shared = {key: value for key, value in given[names[0]].items() if all(g.get(key) == value for g in given.values())}

    def written(settings: dict[str, Any]) -> str:
        return ", ".join(f"{key}={value}".replace("'", "") for key, value in settings.items())

    lines = [f"Settings: `{written(shared)}`."] if shared else ["Settings:"]
    for name, each in given.items():
        if own := {key: value for key, value in each.items() if key not in shared}:
            lines.append(f"The run `{name}` also has `{written(own)}`.")
    return "\n".join(lines)


def by_fold(found: urdutc.Experiment, metric: str = "macro_f1", **chosen: Any) -> pd.Series:
    """For each fold, the mean over the settings that have the chosen values."""
    rows = found.results
    for column, value in chosen.items():
        rows = rows[rows[column].astype(str) == str(value)]
    assert len(rows), chosen
    return rows.groupby("fold", sort=False)[metric].mean()


def paired(first: pd.Series, second: pd.Series, folds: int | None = None) -> Difference:
    """The lead of the first over the second, which must have had the same folds."""
    assert list(first.index) == list(second.index)
    return corrected_t_test(np.asarray(first - second), 1 / ((folds or len(first)) - 1))
