"""The parts of scripts/speed.py that time `train`, `evaluate` and `compare`, with few classes and with many."""

import sys
import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from random import Random

from speed_tools import URDUTC, alternating, in_checkout, run

import urdutc
from urdutc.files.writing import write_jsonl

_SCIKIT_LEARN = """
import json, sys
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
vectors = TfidfVectorizer(ngram_range=(1, 2)).fit_transform(f"{row['title']} {row['text']}" for row in rows)
LinearSVC().fit(vectors, [row["label"] for row in rows])
"""


def in_classes(documents: list[urdutc.Document], rows: int, classes: int) -> list[urdutc.Document]:
    """A sample, with classes of equal size. Each class has stories with the same ready tags, as far as it can."""
    sample = Random(0).sample(documents, rows)
    tags = [prediction.labels for prediction in urdutc.load("tags").predict(d.full_text for d in sample)]
    rank = {place: rank for rank, place in enumerate(sorted(range(rows), key=tags.__getitem__))}
    return [replace(d, labels=[f"c{rank[place] * classes // rows}"], meta={}) for place, d in enumerate(sample)]


def presets(arguments: Namespace) -> None:
    """`--preset news` on 6,000 rows, beside the earlier checkout."""
    articles = [*urdutc.read_corpus(arguments.news4), *urdutc.read_corpus(arguments.transfer)]
    pool = urdutc.read_corpus(arguments.pool)
    long_rows = articles + [document for document in pool if len(document.text) > 600]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "in.jsonl")
        for kind, documents in (("rows of pool", pool), ("articles", long_rows)):
            write_jsonl([replace(d, meta={}) for d in Random(0).sample(documents, 6000)], corpus)
            command = ["train", corpus, "--preset", "news", "-o", Path(folder, "model")]
            now, earlier = alternating([[*URDUTC, *command], [*in_checkout(arguments.earlier), *command]], 5)
            print(f"6,000 {kind}: {now:.1f} s, {earlier / now:.2f} times as fast as the earlier checkout")


def classes(arguments: Namespace) -> None:
    """3,000 rows in 10 to 300 classes, beside scikit-learn's TF-IDF over word pairs with LinearSVC."""
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder, "in.jsonl"), Path(folder, "model")
        for kind, path in (("articles", arguments.news4), ("rows of pool", arguments.pool)):
            for count in (10, 100, 300):
                write_jsonl(in_classes(urdutc.read_corpus(path), 3000, count), corpus)
                peer, _ = run([sys.executable, "-c", _SCIKIT_LEARN, corpus])
                for preset in ("few", "news"):
                    took, peak = run([*URDUTC, "train", corpus, "--preset", preset, "-o", f"{model}-{preset}"])
                    print(f"{kind}, {count}, {preset}: {took:.1f} s, {took / peer:.1f} times the peer; {peak:.0f} MB")
                evaluating, _ = run([*URDUTC, "evaluate", corpus, "--model", f"{model}-news"])
                comparing, _ = run([*URDUTC, "compare", corpus, "--model", f"{model}-news", "--model", f"{model}-few"])
                print(f"{kind}, {count}: evaluate {evaluating:.1f} s, compare {comparing:.1f} s", flush=True)
