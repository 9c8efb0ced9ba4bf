"""A trained linear model. It turns texts into term vectors, those into scores, and the scores into decisions."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from urdutc.features.arrays import Floats
from urdutc.labels import Vocabulary
from urdutc.model import storage
from urdutc.model.deciders import decider_of
from urdutc.model.decisions import Choice, Decisions, choose_labels
from urdutc.model.explanation import Explanation, explain
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import Prediction
from urdutc.model.predictor import Predictor
from urdutc.model.promise import promise_for
from urdutc.model.ready import READY_MODELS, common_chunks_path, model_path, ready_path
from urdutc.text.values import as_text, as_texts
from urdutc.validation import check_number, unusable


class Model:
    """Made by `urdutc.load` or `urdutc.train`. It can be shared between threads, and pickled.

    `labels` lists its labels, and `card` says what it was trained on, how, and how well it did.
    """

    def __init__(self, parameters: Parameters, card: dict[str, Any]) -> None:
        self.labels = list(parameters.labels)
        self.card = card
        self._predictor = Predictor(parameters)

    def __repr__(self) -> str:
        return f"<urdutc.Model: {', '.join(self.labels)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._predictor.parameters, self.card)

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write_model(self._predictor.parameters, self.card, path)

    def predict(
        self,
        texts: Iterable[str | None],
        labels: Sequence[str] | None = None,
        *,
        min_confidence: float = 0.0,
        precision: float | None = None,
    ) -> list[Prediction]:
        """Return one prediction for each text. A missing value counts as an empty text.

        With `labels`, the model chooses among those labels only. With a `precision`, further labels and a tagger's
        labels are given only if they are sure enough.
        """
        return decisions_of(self, texts, labels, min_confidence, precision).predictions()

    def needs_review(self, texts: Iterable[str | None], precision: float) -> list[bool]:
        """For each text, return whether a person should check its main label. The other texts reach this precision."""
        review = decisions_of(self, texts, precision=check_number("precision", precision, 0.5, 1)).review
        return [] if review is None else review.tolist()

    def predict_proba(self, texts: Iterable[str | None]) -> Floats:
        """Return the probabilities, with a row for each text and a column for each of `labels`.

        They are the `scores` of each prediction. A declined text has a row of zeros.
        """
        return decisions_of(self, texts).probabilities

    def explain(self, text: str | None, labels: Sequence[str] | None = None) -> Explanation:
        """Return the prediction, with the words that count for and against it.

        To explain one label of a tagger, give only that label in `labels`.
        """
        return explain(self._predictor, as_text(text), choose_labels(self.labels, labels))


def predictor_of(model: Model) -> Predictor:
    """Give the other parts of the package access to the model's predictor. This is not public."""
    return model._predictor


def parameters_of(model: Model) -> Parameters:
    return model._predictor.parameters


def vocabulary_of(model: Model) -> Vocabulary:
    return Vocabulary.of_card(model.labels, model.card)


def is_tagger(model: Model) -> bool:
    return parameters_of(model).tagging is not None


def gives_several_labels(model: Model) -> bool:
    return parameters_of(model).further is not None or is_tagger(model)


def choice_for(
    model: Model,
    labels: Sequence[str] | None = None,
    min_confidence: float = 0.0,
    precision: float | None = None,
    name: str = "The model",
) -> Choice:
    least = check_number("min_confidence", min_confidence, 0, 1)
    if precision is not None:
        promise_for(parameters_of(model).promise, precision, name)
    return Choice(choose_labels(model.labels, labels), least, precision)


def decisions_of(
    model: Model,
    texts: Iterable[str | None],
    labels: Sequence[str] | None = None,
    min_confidence: float = 0.0,
    precision: float | None = None,
) -> Decisions:
    """Return the same answers as `predict`, but as arrays instead of an object for each text."""
    choice = choice_for(model, labels, min_confidence, precision)
    return decider_of(parameters_of(model)).decide(model._predictor.score(as_texts(texts)), choice)


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """Load a model from a file, or a ready model by its name. The default is "news"."""
    if not isinstance(path, str | bytes | os.PathLike | None):
        raise unusable("path", path, f"a model file, or one of: {', '.join(READY_MODELS)}")
    found = model_path(path)
    parameters, card = storage.read_model(found)
    if any(found == ready_path(name) for name in READY_MODELS):
        parameters = replace(parameters, analyzed_chunks=_common_chunks())
    return Model(parameters, card)


@cache
def _common_chunks() -> bytes:
    return common_chunks_path().read_bytes()


_default_model = cache(load)


def classify(text: str | None) -> Prediction:
    """Classify one text with the ready model "news"."""
    return _default_model().predict([text])[0]
