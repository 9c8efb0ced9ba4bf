"""The pipelines that scripts/speed.py compares. Each trains on documents and gives a function that predicts."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from urdutc import Document

Predict = Callable[[list[str]], list[Any]]
FOUR = ["politics", "commerce", "sports", "entertainment"]


def urdutc_ready(training: list[Document]) -> Predict:
    import urdutc

    model = urdutc.load()
    return lambda texts: [prediction.label for prediction in model.predict(texts, FOUR)]


def scikit_learn(training: list[Document], **vectorizer: Any) -> Predict:
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pipeline = make_pipeline(TfidfVectorizer(**vectorizer), LinearSVC())
    pipeline.fit([document.full_text for document in training], [document.label for document in training])
    four = np.isin(pipeline.classes_, FOUR)
    return lambda texts: pipeline.classes_[four][pipeline.decision_function(texts)[:, four].argmax(axis=1)].tolist()


def urduhack_spacy(training: list[Document]) -> Predict:
    import spacy

    from urdutc.text import backends

    normalize, tokenize = backends._urduhack("normalization.character").normalize, spacy.blank("ur").tokenizer
    stopwords = set(backends.urduhack_stopwords())

    def analyze(text: str) -> list[str]:
        return [token.text for token in tokenize(normalize(text)) if token.is_alpha and token.text not in stopwords]

    return scikit_learn(training, analyzer=analyze)


def _fasttext(training: list[Document], prepare: Callable[[str], str]) -> Predict:
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        shuffled = sorted(training, key=lambda document: document.full_text[::-1])  # it learns in file order
        path.write_text("".join(f"__label__{d.label} {prepare(d.full_text)}\n" for d in shuffled), encoding="utf-8")
        model = fasttext.train_supervised(str(path), epoch=10, lr=0.3, thread=1, verbose=0)

    def predict(texts: list[str]) -> list[str]:
        best_two = model.predict([prepare(text) for text in texts], k=2)[0]
        return [next(label[9:] for label in labels if label[9:] in FOUR) for labels in best_two]

    return predict


def fasttext_raw(training: list[Document]) -> Predict:
    return _fasttext(training, lambda text: text.replace("\n", " "))


def fasttext_normalized(training: list[Document]) -> Predict:
    from urdutc.text.normalize import normalize, strip_diacritics

    return _fasttext(training, lambda text: " ".join(re.findall(r"\w+", strip_diacritics(normalize(text)))))


PEERS: dict[str, Callable[[list[Document]], Predict]] = {
    "scikit-learn TF-IDF + LinearSVC": scikit_learn,
    "urdutc": urdutc_ready,
    "fastText, raw text": fasttext_raw,
    "fastText, normalized in Python": fasttext_normalized,
    "urduhack + spaCy + scikit-learn": urduhack_spacy,
}
