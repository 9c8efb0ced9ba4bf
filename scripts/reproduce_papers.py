"""Run the experiments behind docs/papers.md, and print its figures. Resumes, like `urdutc benchmark`."""

import argparse
import logging
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

import urdutc

ZIA_CLASSIFIERS = ["nb", "nb-bernoulli", "knn", "c45", "svm", "svm-poly", "svm-rbf"]
ONE_CELL = {"scorers": ["ig"], "classifiers": ["svm"], "features": [5000]}
# A floor on frequency, or MI and DIA rank terms that occur once; and an SVM that fits, which the default RBF doesn't.
YANG = {"preset": "yang", "language": "en", "min_df": 5}
YANG_SVM = YANG | {"classifiers": ["svm"], "weighting": "tfidf", "features": [400, 2000], "folds": 5}


class Papers:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments

    def corpus(self, name: str) -> list[urdutc.Document]:
        return urdutc.read_corpus(getattr(self._arguments, name))

    def run(self, name: str, corpus: str, workflow: Any = urdutc.benchmark, **settings: Any) -> urdutc.Experiment:
        print(f"\n### {name}", flush=True)
        return workflow(self.corpus(corpus), out=self._arguments.out / name, jobs=0, **settings)


def show(frame: pd.DataFrame) -> None:
    print((100 * frame).round(1).to_string(), end="\n\n")


def zia(papers: Papers) -> None:
    for name, corpus, more in (("news4", "news4", {}), ("300", "news4", {"sample": 300}), ("sib200", "sib200", {})):
        scorers = {} if name == "news4" else {"scorers": ["ig"]}
        summary = papers.run(
            f"zia-{name}", corpus, preset="zia", classifiers=ZIA_CLASSIFIERS, **scorers, **more
        ).summary
        show(summary[summary.scorer == "ig"].pivot_table("macro_f1", "classifier", "features"))
        show(summary.pivot_table("macro_f1", "classifier", "scorer"))
        if name != "news4":  # with the weightings that `train` gives them
            summary = papers.run(f"train-{name}", corpus, scorers=["ig"], features=[500, 5000], **more).summary
            show(summary.pivot_table("macro_f1", "classifier", "features"))
    floored = papers.run(
        "zia-gr",
        "news4",
        preset="zia",
        scorers=["ig", "gr"],
        classifiers=["nb", "nb-bernoulli", "c45", "svm"],
        min_df=5,
    )
    show(floored.summary.pivot_table("macro_f1", "classifier", "scorer"))
    values = {"neighbours": [1, 3, 5, 9, 13, 19, 35, 70], "degree": [1, 2, 3], "gamma": [0, 0.01, 0.1]}
    grid = {"preset": "zia", "scorers": ["ig"], "features": [1000], "classifiers": ["knn", "svm-poly", "svm-rbf"]}
    show(
        papers.run("zia-sweeps", "news4", **grid, **values)
        .per_class.groupby("setting", sort=False)[["precision", "recall", "f1"]]
        .mean()
    )


def controls(papers: Papers) -> None:
    print(papers.run("shuffled", "news4", **ONE_CELL, shuffle_labels=True))
    for corpus in ("news4", "news4_clean"):
        grid = ONE_CELL | {"scorers": ["ig", "chi"], "classifiers": ["svm", "nb"], "features": [100, 5000]}
        show(papers.run(f"tfidf-{corpus}", corpus, **grid).summary.set_index("setting")[["score"]])
        print(papers.run(f"outlets-{corpus}", corpus, **ONE_CELL, group_by="outlet"))


def steps(papers: Papers) -> None:
    for corpus in ("news4", "sib200"):
        classifiers = ["svm", "nb", "nb-bernoulli"]
        print(papers.run(f"steps-{corpus}", corpus, urdutc.ablate, classifiers=classifiers, repeats=3))


def yang(papers: Papers) -> None:
    runs = {f"nb-{corpus}": (corpus, YANG | {"classifiers": ["nb"]}) for corpus in ("newsgroups", "reuters", "webkb")}
    runs |= {f"svm-{corpus}": (corpus, YANG_SVM) for corpus in ("newsgroups", "reuters", "webkb")}
    runs["nb-newsgroups-frequency"] = "newsgroups", YANG | {"classifiers": ["nb"], "prior": "frequency"}
    columns = {}
    for name, (corpus, settings) in runs.items():
        found = papers.run(f"yang-{name}", corpus, **settings)
        means = found.summary.groupby("scorer")[["score", "auc"]].mean()
        columns[name] = {"ece": f"{100 * means.score['ece']:.1f}"}
        for row in found.comparisons.itertuples():
            x_form, plain = row.change.split(" for ")
            star = "" if row.verdict == "no measurable difference" else "*"
            auc = 100 * (means.auc[x_form] - means.auc[plain])
            columns[name][plain] = f"{100 * row.before:.1f} {100 * row.difference:+.1f}{star} (AUC {auc:+.1f})"
    print(pd.DataFrame(columns).to_string())

    tokens, masses = urdutc.Preprocessor(language="en"), {"mass": Counter(), "frequency": Counter()}
    for document in papers.corpus("newsgroups"):
        terms = tokens(document.full_text)
        masses["mass"][document.label] += len(set(terms))
        masses["frequency"][document.label] += len(terms)
    for prior, sizes in masses.items():
        print(f"20-Newsgroups by {prior}: most {sizes.most_common()[0]}, least {sizes.most_common()[-1]}")


PARTS = {part.__name__: part for part in (zia, controls, steps, yang)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("news4", "news4-clean", "sib200", "newsgroups", "reuters", "webkb"):
        parser.add_argument(f"--{corpus}", required=True, metavar="CORPUS")
    parser.add_argument("--out", type=Path, default=Path("runs/papers"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    logging.getLogger("urdutc").setLevel(logging.ERROR)  # each run's report has its warnings
    for name in arguments.only:
        PARTS[name](Papers(arguments))


if __name__ == "__main__":
    main()
