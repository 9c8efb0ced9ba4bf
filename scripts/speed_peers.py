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


def on_one_line(text: str) -> str:
    return text.replace("\n", " ")


def train_fasttext(training: list[Document], prepare: Callable[[str], str]) -> Any:
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        shuffled = sorted(training, key=lambda document: document.full_text[::-1])  # it learns in file order
        lines = (f"__label__{str(d.label).replace(' ', '_')} {prepare(d.full_text)}\n" for d in shuffled)
        path.write_text("".join(lines), encoding="utf-8")
        return fasttext.train_supervised(str(path), epoch=10, lr=0.3, thread=1, verbose=0)


def load_fasttext(path: Path) -> Predict:
    """It gives the best label and its score, and no more."""
    import fasttext

    model = fasttext.load_model(str(path))
    return lambda texts: list(model.predict(list(map(on_one_line, texts))))


def _fasttext(training: list[Document], prepare: Callable[[str], str]) -> Predict:
    model = train_fasttext(training, prepare)

    def predict(texts: list[str]) -> list[str]:
        best_two = model.predict([prepare(text) for text in texts], k=2)[0]
        return [next(label[9:] for label in labels if label[9:] in FOUR) for labels in best_two]

    return predict


def fasttext_raw(training: list[Document]) -> Predict:
    return _fasttext(training, on_one_line)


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
