"""Measure speed and memory, each beside a peer in the same run. Prints the figures of docs/performance.md.

Needs the bench and spacy extras, urduhack, and Linux.
"""

import argparse
import filecmp
import json
import os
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
from speed_tools import URDUTC, alternating, fresh, run, seconds

import urdutc
from urdutc.model.card import markdown_table

Arguments = argparse.Namespace


def _peer(name: str, arguments: Arguments) -> list[float]:
    from sklearn.metrics import f1_score

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    predict = speed_peers.PEERS[name](urdutc.read_corpus(arguments.pool))

    def articles() -> list[str]:  # read anew, so that no pass finds the strings' UTF-8 form already made
        return list(
            dict.fromkeys(d.full_text for p in (arguments.news4, arguments.transfer) for d in urdutc.read_corpus(p))
        )

    rates = [len(texts) / seconds(partial(predict, texts)) for texts in (articles() for _ in range(2))]
    test = [document for document in urdutc.read_corpus(arguments.transfer) if document.label in speed_peers.FOUR]
    for pairs in ([(d.full_text, d.label) for d in test], [(d.title, d.label) for d in test if d.title]):
        texts, truth = map(list, zip(*pairs, strict=True))
        rates.append(100 * f1_score(truth, list(map(str, predict(texts))), labels=speed_peers.FOUR, average="macro"))
    return rates


def predict(arguments: Arguments) -> None:
    rounds = [[fresh(_peer, name, arguments) for name in speed_peers.PEERS] for _ in range(3)]
    results = np.median(rounds, axis=0)
    rows = [
        [
            name,
            f"{cold:,.0f}",
            f"{cold / results[0, 0]:.2f}",
            f"{warm / results[0, 1]:.2f}",
            f"{f1:.1f}",
            f"{titles:.1f}",
        ]
        for name, (cold, warm, f1, titles) in zip(speed_peers.PEERS, results, strict=True)
    ]
    print(markdown_table(["Pipeline", "Articles/s", "Ratio, cold", "Ratio, warm", "F1, articles", "F1, titles"], rows))


def startup(arguments: Arguments) -> None:
    commands = [*URDUTC, "classify", "--text", "قومی ٹیم نےمیچ جیت لیا"], [sys.executable, "-c", "import numpy, click"]
    ours, peer = alternating(commands, 31)
    print(f"Start-up: {1000 * ours:.0f} ms, {ours / peer:.2f} times importing numpy and click ({1000 * peer:.0f} ms)")


def stream(arguments: Arguments) -> None:
    titles = [document.title for document in urdutc.read_corpus(arguments.pool) if document.title]
    with tempfile.TemporaryDirectory() as folder:
        for count in (100_000, 1_000_000):
            with Path(folder, f"{count}.jsonl").open("w", encoding="utf-8") as file:
                for number in range(count):  # the number makes each distinct, and keeps the cache filling
                    record = {"id": number, "text": f"{titles[number % len(titles)]} {number}"}
                    file.write(json.dumps(record, ensure_ascii=False) + "\n")

        def classify(count: int, jobs: int) -> list[Any]:
            source, output = Path(folder, f"{count}.jsonl"), Path(folder, f"out-{jobs}.jsonl")
            return [*URDUTC, "classify", source, "-o", output, "--jobs", str(jobs)]

        tenth, whole = (run(classify(count, 1))[1] for count in (100_000, 1_000_000))
        one, two = alternating([classify(1_000_000, jobs) for jobs in (1, 2)], 3)
        same = filecmp.cmp(Path(folder, "out-1.jsonl"), Path(folder, "out-2.jsonl"), shallow=False)
    print(f"A million headlines: {one:.1f} s, peak {whole:.0f} MB, {whole / tenth:.2f} times a tenth's")
    print(f"--jobs 2: {one / two:.2f} times as fast; same output: {same}")


def long_text(arguments: Arguments) -> None:
    text = " ".join(document.text for document in urdutc.read_corpus(arguments.news4))
    for name, whole in (("with spaces", text), ("without a space", "".join(text.split()))):
        parts = [whole.encode()[:size].decode(errors="ignore") for size in (500_000, 5_000_000)]
        small, large = (seconds(partial(urdutc.load().predict, [part])) for part in parts)
        print(f"5 MB {name}: {large:.2f} s, {large / small:.1f} times a tenth of it")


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


PARTS = {f.__name__: f for f in (predict, startup, stream, desk, long_text, train, scorers, grid, zia_memory, reading)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("news4", "transfer", "pool"):
        parser.add_argument(f"--{corpus}", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for name in arguments.only:
        PARTS[name](arguments)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
