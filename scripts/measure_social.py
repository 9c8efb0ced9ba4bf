"""The preset `social` beside scikit-learn's TF-IDF over character 1- to 5-grams with LinearSVC, on the same splits.

python scripts/measure_social.py FOLDER    # it has sentiment.tsv, emotions-*.csv and roman-abuse-*.tsv
"""

import argparse
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import urdutc
from urdutc import Document

Documents = list[Document]
Method = Callable[[Documents, list[str], bool], list[list[str]]]
_FOLDS, _FEWEST_OF_A_CLASS = 5, 50


def ours(**settings: Any) -> Method:
    def predict(training: Documents, texts: list[str], is_tagger: bool) -> list[list[str]]:
        given = [d.text for d in training], [d.labels for d in training]
        model = urdutc.train(*given, preset="social", independent=is_tagger, **settings)
        return [prediction.labels for prediction in model.predict(texts)]

    return predict


def peer(analyzer: str, sublinear: bool) -> Method:
    def predict(training: Documents, texts: list[str], is_tagger: bool) -> list[list[str]]:
        vectorizer = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 5), sublinear_tf=sublinear)
        vectors = vectorizer.fit_transform(d.text for d in training)
        if not is_tagger:
            model = LinearSVC().fit(vectors, [d.label for d in training])
            return [[label] for label in model.predict(vectorizer.transform(texts))]
        binarizer = MultiLabelBinarizer()
        model = OneVsRestClassifier(LinearSVC()).fit(vectors, binarizer.fit_transform([d.labels for d in training]))
        return list(map(list, binarizer.inverse_transform(model.predict(vectorizer.transform(texts)))))

    return predict


def folds(documents: Documents) -> Iterator[tuple[Documents, Documents]]:
    for train, test in KFold(_FOLDS, shuffle=True, random_state=0).split(documents):
        yield [documents[place] for place in train], [documents[place] for place in test]


def read_sets(folder: Path) -> dict[str, tuple[list[tuple[Documents, Documents]], bool]]:
    """By name: the splits, and whether a tagger is trained."""

    def both(name: str) -> list[tuple[Documents, Documents]]:
        return [(urdutc.read_corpus(folder / name.format("train")), urdutc.read_corpus(folder / name.format("test")))]

    sentiment = urdutc.read_corpus(folder / "sentiment.tsv")
    sizes = Counter(d.label for d in sentiment if d.label)
    return {
        "sentiment": (list(folds([d for d in sentiment if sizes[d.label] >= _FEWEST_OF_A_CLASS])), False),
        "emotions": (both("emotions-{}.csv"), True),
        "roman-abuse": (both("roman-abuse-{}.tsv"), False),
    }


def scores(method: Method, splits: list[tuple[Documents, Documents]], is_tagger: bool) -> str:
    truths = [document.labels for _, test in splits for document in test]
    given = [labels for train, test in splits for labels in method(train, [d.text for d in test], is_tagger)]
    binarizer = MultiLabelBinarizer().fit(truths)
    found = [f1_score(binarizer.transform(truths), binarizer.transform(given), average=a) for a in ("macro", "micro")]
    return "macro-F1 {:.1f}, micro-F1 {:.1f}".format(*100 * np.array(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    logging.getLogger("urdutc").setLevel(logging.ERROR)
    methods = {"urdutc": ours()} | {
        f"scikit-learn, {analyzer}{', sublinear' * sublinear}": peer(analyzer, sublinear)
        for analyzer in ("char", "char_wb")
        for sublinear in (False, True)
    }
    for name, (splits, is_tagger) in read_sets(parser.parse_args().folder).items():
        for method_name, method in methods.items():
            print(f"{name}, {method_name}: {scores(method, splits, is_tagger)}", flush=True)


if __name__ == "__main__":
    main()
