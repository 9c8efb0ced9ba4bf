"""Measure speed and memory, each beside a peer in the same run. Prints the figures of docs/performance.md.

Needs the bench and spacy extras, urduhack, and Linux.
"""

import argparse
import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import speed_desk
import speed_peers
import speed_predict
import speed_training
from speed_tools import URDUTC, run, seconds

import urdutc

Arguments = argparse.Namespace


def _train(name: str, arguments: Arguments) -> None:
    from ready_news import RECIPE, SOURCE_FIELD

    from urdutc.training.trainer import train_documents

    documents = urdutc.read_corpus(arguments.pool)
    if name == "urdutc":
        train_documents(documents, RECIPE, SOURCE_FIELD, print)
    else:
        speed_peers.scikit_learn(documents, ngram_range=(1, 2))


def train(arguments: Arguments) -> None:
    def command(name: str) -> list[str]:
        setup = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); import speed"
        return [sys.executable, "-c", f"{setup}; speed._train({name!r}, speed.Arguments(pool={str(arguments.pool)!r}))"]

    (ours, memory), (peer, _) = run(command("urdutc")), run(command("peer"))
    print(f"Training on the pool: {ours:.1f} s, {ours / peer:.2f} times scikit-learn with pairs; peak {memory:.0f} MB")


def scorers(arguments: Arguments) -> None:
    from sklearn.feature_selection import chi2

    from urdutc.features.scorers import SCORERS

    documents = urdutc.read_corpus(arguments.news4)
    matrix = urdutc.UrduVectorizer(weighting="binary").fit_transform([document.full_text for document in documents])
    classes = np.unique([document.label for document in documents], return_inverse=True)[1]
    ratios = {
        name: median(
            seconds(partial(urdutc.TermSelector(name).fit, matrix, classes)) / seconds(partial(chi2, matrix, classes))
            for _ in range(15)
        )
        for name in SCORERS
        if name != "cfs"
    }
    slowest = max(ratios, key=ratios.__getitem__)
    print(f"Scoring and ranking {matrix.shape[1]:,} terms: at most {ratios[slowest]:.2f} times chi2 ({slowest})")


def _plain_cell(texts: list[str], labels: np.ndarray, split: Any, features: int, classifier: Any) -> None:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.feature_selection import SelectKBest, chi2
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(CountVectorizer(binary=True, dtype=float), SelectKBest(chi2, k=features), classifier)
    pipeline.fit([texts[row] for row in split[0]], labels[split[0]]).predict([texts[row] for row in split[1]])


def grid(arguments: Arguments) -> None:
    """A slice of the zia preset. scikit-learn has no C4.5, so CART stands in for it."""
    from joblib import Parallel, delayed
    from sklearn.model_selection import StratifiedKFold
    from sklearn.naive_bayes import BernoulliNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC, LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    documents = urdutc.read_corpus(arguments.news4)
    texts, labels = [document.full_text for document in documents], np.array([d.label for d in documents])
    classifiers = [BernoulliNB(), KNeighborsClassifier(13), DecisionTreeClassifier(criterion="entropy"), LinearSVC()]
    classifiers += [SVC(kernel="poly", degree=1, gamma="auto"), SVC(gamma="auto")]
    cells = product(
        StratifiedKFold(4, shuffle=True).split(texts, labels), (100, 200, 500, 1000, 2000, 5000), classifiers
    )
    peer = seconds(lambda: Parallel(-1)(delayed(_plain_cell)(texts, labels, *cell) for cell in cells))
    with tempfile.TemporaryDirectory() as folder:
        options = ["--preset", "zia", "--scorers", "chi", "--folds", 4, "--out", folder]
        ours, _ = run([*URDUTC, "benchmark", arguments.news4, *options])
    print(f"144 cells of the grid, report included: {ours:.1f} s, {peer / ours:.1f} times as fast as a pipeline loop")


def zia_memory(arguments: Arguments) -> None:
    with tempfile.TemporaryDirectory() as folder:
        took, memory = run([*URDUTC, "benchmark", arguments.news4, "--preset", "zia", "--out", folder])
    print(f"The whole zia preset: {took:.0f} s, peak {memory:.0f} MB over all processes")


def reading(arguments: Arguments) -> None:
    from urdutc.corpus.duplicates import remove_duplicates
    from urdutc.files.writing import write_jsonl

    documents = [document for document in urdutc.read_corpus(arguments.pool) if len(document.text) < 300]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for step in (10, 1):
            write_jsonl(documents[::step], Path(folder, "part.jsonl"))
            times.append(seconds(lambda: remove_duplicates(urdutc.read_corpus(Path(folder, "part.jsonl")))))
    print(f"Reading and deduplicating {len(documents):,}: {times[1]:.1f} s, {times[1] / times[0]:.1f} times a tenth")


def desk(arguments: Arguments) -> None:
    speed_desk.measure("headlines with summaries", [d for d in urdutc.read_corpus(arguments.pool) if len(d.text) < 300])
    speed_desk.measure("articles", urdutc.read_corpus(arguments.news4))


_PREDICTING = "predict fasttext command startup stream taggers jobs long_text".split()
PARTS = {name: getattr(speed_predict, name) for name in _PREDICTING}
PARTS |= {part.__name__: part for part in (desk, train, scorers, grid, zia_memory, reading)}
PARTS |= {"presets": speed_training.presets, "classes": speed_training.classes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("news4", "transfer", "pool", "topics"):
        parser.add_argument(f"--{corpus}", type=Path, required=True)
    parser.add_argument("--earlier", type=Path, required=True, help="a checkout of an earlier release")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for name in arguments.only:
        PARTS[name](arguments)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
