"""A trained linear model."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.bundled import bundled
from urdutc.corpus.document import label_key
from urdutc.errors import SettingError
from urdutc.features.weighting import weigh
from urdutc.model import storage
from urdutc.model.explanation import Explanation, locate
from urdutc.model.matching import Matcher, Matches
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import EMPTY, LOW_CONFIDENCE, NO_KNOWN_WORDS, NOT_URDU, Prediction
from urdutc.text.language import PLAINLY_URDU, LanguageCheck
from urdutc.text.preprocessor import as_texts

READY_MODEL = "news.urdutc"
_BATCH_CHARACTERS = 300_000  # keeps a batch's arrays in the processor's cache


class Model:
    """Made by `urdutc.load` or `urdutc.train`. It can be shared between threads, and pickled.

    `labels` lists its labels, and `card` says what it was trained on, how, and how well it did.
    """

    def __init__(self, parameters: Parameters, card: dict[str, Any]) -> None:
        self.labels = list(parameters.labels)
        self.card = card
        self._parameters = parameters
        self._language = LanguageCheck(parameters.language_rules)
        self._matcher = Matcher(parameters.preprocessor, parameters.terms, self._language.markers)
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"<urdutc.Model: {', '.join(self.labels)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._parameters, self.card)

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write_model(self._parameters, self.card, path)

    def predict(
        self, texts: Iterable[str | None], labels: Sequence[str] | None = None, *, min_confidence: float = 0.0
    ) -> list[Prediction]:
        """One prediction per text, chosen among `labels` if they are given. A missing value counts as empty."""
        if not 0 <= min_confidence <= 1:
            raise SettingError(f"The least confidence should be from 0 to 1, not {min_confidence}.")
        chosen = self._choose(labels)
        predictions: list[Prediction] = []
        for batch in _batches(as_texts(texts)):
            matches = self._match(batch)
            predictions += self._decide(batch, matches, self._vectors(matches), chosen, min_confidence)
        return predictions

    def explain(self, text: str | None, labels: Sequence[str] | None = None) -> Explanation:
        """The prediction, and the words that spoke for and against it."""
        parameters, chosen, texts = self._parameters, self._choose(labels), as_texts([text])
        matches = self._match(texts)
        _, columns, values = vectors = self._vectors(matches)
        [prediction] = self._decide(texts, matches, vectors, chosen, 0.0)
        if prediction.label is None or len(chosen) < 2:
            return Explanation(texts[0], prediction)
        best, rival = (chosen[place] for place in np.argsort(-self._margins(vectors, chosen, 1)[0], kind="stable")[:2])
        by_term = values * (parameters.weights[best, columns].astype(float) - parameters.weights[rival, columns])
        bias = float(parameters.bias[best]) - float(parameters.bias[rival])
        spans = locate(texts[0], matches, parameters.terms, by_term)
        return Explanation(texts[0], prediction, self.labels[rival], bias + float(by_term.sum()), bias, spans)

    def _choose(self, labels: Sequence[str] | None) -> list[int]:
        """The labels' rows in the weights, in the model's order."""
        if labels is None:
            return list(range(len(self.labels)))
        rows = {label_key(label): row for row, label in enumerate(self.labels)}
        wanted = labels.split(",") if isinstance(labels, str) else [str(label) for label in labels]
        unknown = [label for label in wanted if label_key(label) not in rows]
        if unknown or not wanted:
            raise SettingError(f"The model has no label {', '.join(unknown)!r}. It has: {', '.join(self.labels)}.")
        return sorted({rows[label_key(label)] for label in wanted})

    def _match(self, texts: list[str]) -> Matches:
        with self._lock:
            return self._matcher.match(texts)

    def _vectors(self, matches: Matches) -> tuple[NDArray[Any], ...]:
        """Rows, columns and values, sorted, so that no sum depends on the batch or the cache."""
        bits = len(self._parameters.terms).bit_length()
        cells = matches.encoded.text.take(matches.token) << bits | matches.column
        narrow = cells.max(initial=0) < 2**31  # and so twice as fast to sort
        cells, counts = np.unique(cells.astype(np.int32) if narrow else cells, return_counts=True)
        cells = cells.astype(np.int64)
        rows, columns = cells >> bits, cells & (1 << bits) - 1
        return rows, columns, weigh(self._parameters.weighting, rows, counts, self._parameters.scale[columns])

    def _margins(self, vectors: tuple[NDArray[Any], ...], chosen: list[int], count: int) -> NDArray[Any]:
        rows, columns, values = vectors
        sums = [np.bincount(rows, values * self._parameters.weights[label].take(columns), count) for label in chosen]
        return np.column_stack(sums) + self._parameters.bias[chosen]

    def _decide(
        self, texts: list[str], matches: Matches, vectors: tuple[NDArray[Any], ...], chosen: list[int], least: float
    ) -> list[Prediction]:
        known = np.bincount(vectors[0], minlength=len(texts))
        margins = self._margins(vectors, chosen, len(texts))
        names = [self.labels[label] for label in chosen]
        rows = self._parameters.calibration.probabilities(margins, known).tolist()
        predictions = [
            Prediction(names[best], row[best], dict(zip(names, row, strict=False)))
            if row[best] >= least
            else Prediction(None, row[best], dict(zip(names, row, strict=False)), LOW_CONFIDENCE)
            for best, row in zip(margins.argmax(axis=1).tolist(), rows, strict=True)
        ]
        for place in np.flatnonzero(known == 0).tolist():
            has_words = any(map(str.isalnum, texts[place]))
            predictions[place] = Prediction(None, reason=NO_KNOWN_WORDS if has_words else EMPTY)
        if self._language.rules:
            for place in np.flatnonzero(matches.marker_share < PLAINLY_URDU).tolist():
                if self._language.is_foreign(texts[place]):
                    predictions[place] = Prediction(None, reason=NOT_URDU)
        return predictions


def _batches(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file or, with no path, the ready model for Urdu news."""
    return Model(*storage.read_model(bundled("resources", READY_MODEL) if path is None else path))


_ready_model = cache(load)


def classify(text: str | None) -> Prediction:
    """The ready model's prediction for one text."""
    return _ready_model().predict([text])[0]
