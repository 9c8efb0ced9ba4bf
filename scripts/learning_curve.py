"""Macro-F1 on SIB-200's test part against examples per class: the table and figure of docs/training.md.

Needs the bench extra, and the recipe `sib200` built into a file.
"""

import argparse
import logging
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import urdutc
from urdutc import Document
from urdutc.model.card import markdown_table

SIZES = (5, 10, 20, 40, None)  # None is all of the training part; its smallest class has 58
DRAWS = 5
Method = Callable[[list[Document], list[Document], list[str]], list[Any]]


def ours(preset: str, with_rest: bool, examples: list[Document], rest: list[Document], test: list[str]) -> list[Any]:
    texts = [document.text for document in examples + (rest if with_rest else [])]
    labels = [document.label for document in examples] + [None] * (len(texts) - len(examples))
    return [str(prediction.label) for prediction in urdutc.train(texts, labels, preset=preset).predict(test)]


def scikit_learn(examples: list[Document], rest: list[Document], test: list[str]) -> list[Any]:
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
    return list(pipeline.fit([d.text for d in examples], [d.label for d in examples]).predict(test))


def fast_text(examples: list[Document], rest: list[Document], test: list[str]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        shuffled = sorted(examples, key=lambda document: document.text[::-1])  # it learns in file order
        path.write_text("".join(f"__label__{d.label} {d.text}\n" for d in shuffled), encoding="utf-8")
        # With fewer than ten threads, fastText leaves part of its matrix uninitialized.
        model = fasttext.train_supervised(str(path), epoch=100, lr=0.5, thread=10, verbose=0)
    return [labels[0].removeprefix("__label__") for labels in model.predict(test)[0]]


METHODS: dict[str, Method] = {
    "few, with the other rows unlabelled": partial(ours, "few", True),
    "few": partial(ours, "few", False),
    "paper": partial(ours, "paper", False),
    "scikit-learn TF-IDF + LinearSVC": scikit_learn,
    "fastText, 100 epochs": fast_text,
}


def draw(training: list[Document], size: int | None, seed: int) -> tuple[list[Document], list[Document]]:
    labels, random = np.array([document.label for document in training]), np.random.RandomState(seed)
    chosen = {row for label in np.unique(labels) for row in random.permutation(np.flatnonzero(labels == label))[:size]}
    return [training[row] for row in sorted(chosen)], [d for row, d in enumerate(training) if row not in chosen]


def plot(scores: dict[str, list[list[float]]], per_class: list[float], path: Path) -> None:
    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (name, by_size), marker in zip(scores.items(), "osD^v", strict=True):
        [line] = axes.plot(per_class, list(map(np.mean, by_size)), marker=marker, label=name)
        axes.fill_between(
            per_class, list(map(min, by_size)), list(map(max, by_size)), color=line.get_color(), alpha=0.12, lw=0
        )
    axes.set(xscale="log", xlabel="Examples per class", ylabel="Macro-F1 (%)", ylim=(0, 90))
    axes.set_xticks(per_class, [str(size or "all (100)") for size in SIZES])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sib200", type=Path)
    parser.add_argument("--figure", type=Path, help="draw the curves into this file")
    arguments = parser.parse_args()
    logging.getLogger("urdutc").setLevel(logging.ERROR)
    documents = urdutc.read_corpus(arguments.sib200)
    training, test = ([d for d in documents if d.meta["file"].endswith(f"{part}.tsv")] for part in ("train", "test"))

    def score(method: Method, size: int | None, seed: int) -> float:
        predicted, truth = method(*draw(training, size, seed), [d.text for d in test]), [d.label for d in test]
        return 100 * f1_score(truth, predicted, labels=np.unique(truth), average="macro")

    scores = {
        name: [[score(method, size, seed) for seed in range(DRAWS if size else 1)] for size in SIZES]
        for name, method in METHODS.items()
    }
    rows = [[name, *(f"{np.mean(draws):.1f}" for draws in by_size)] for name, by_size in scores.items()]
    print(markdown_table(["Examples per class", *(str(size or "All") for size in SIZES)], rows))
    if arguments.figure:
        plot(scores, [size or len(training) / len({d.label for d in training}) for size in SIZES], arguments.figure)


if __name__ == "__main__":
    main()
