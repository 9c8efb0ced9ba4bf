"""The spaCy component. spaCy finds it through an entry point: `nlp.add_pipe("urdutc")`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import raise_error

from urdutc.errors import UrdutcError
from urdutc.model import storage
from urdutc.model.decisions import choose_labels
from urdutc.model.model import Model, load, parameters_of

_FILE = "model.urdutc"
ErrorHandler = Callable[[str, Any, list[Doc], Exception], None]


class Component:
    """Fills `doc.cats` with probabilities, and `doc._.urdutc_label`, `urdutc_labels` and `urdutc_reason`."""

    # Defaults on the class, because components pickled by release 1.0 lack these attributes.
    name = "urdutc"
    _error_handler: ErrorHandler | None = None

    def __init__(self, path: str | None, labels: list[str] | None, min_confidence: float, name: str = "urdutc") -> None:
        self._path, self._labels, self._min_confidence, self.name = path, labels, min_confidence, name
        # Loaded on first use: a saved pipeline brings its own copy, and `path` may be gone by then.
        self._loaded: Model | None = None
        _register_extensions()

    @property
    def _model(self) -> Model:
        self._loaded = self._loaded or load(self._path)
        return self._loaded

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's labels, or none if the model can't be loaded.

        spaCy asks for the labels before it has read the copy of the model in a saved pipeline.
        """
        try:
            known = self._model.labels
        except UrdutcError:
            return ()
        return tuple(known[place] for place in choose_labels(known, self._labels))

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            try:
                self._annotate(batch)
            except Exception as error:
                self.get_error_handler()(self.name, self, batch, error)
            else:
                yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        _register_extensions()  # a worker process starts without them
        predictions = self._model.predict([doc.text for doc in docs], self._labels, min_confidence=self._min_confidence)
        for doc, prediction in zip(docs, predictions, strict=True):
            doc.cats.update(prediction.scores)
            doc._.urdutc_label, doc._.urdutc_reason = prediction.label, prediction.reason
            doc._.urdutc_labels = prediction.labels

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Return spaCy's category scores.

        Precision and recall use the labels that the model actually gave. A text that got no label counts as a miss.
        """
        examples, labels = list(examples), self.labels
        given = {id(example.predicted): example.predicted._.urdutc_labels or [] for example in examples}

        def values(doc: Doc, attribute: str) -> dict[str, float]:
            return {label: doc.cats.get(label, 0.0) for label in labels}

        def choices(doc: Doc, attribute: str) -> dict[str, float]:
            return {label: float(label in given[id(doc)]) for label in labels} if id(doc) in given else values(doc, "")

        ranking = Scorer.score_cats(examples, "cats", getter=values, labels=labels)
        scores = Scorer.score_cats(examples, "cats", getter=choices, labels=labels)
        scores |= {name: value for name, value in ranking.items() if "auc" in name}
        return scores | {"cats_score": scores["cats_macro_f"], "cats_score_desc": "macro F"}

    def set_error_handler(self, handler: ErrorHandler) -> None:
        self._error_handler = handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler or raise_error

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._model.save(Path(path, _FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._loaded = load(Path(path, _FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(parameters_of(self._model), self._model.card)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._loaded = Model(*storage.from_bytes(data, "the pipeline's urdutc component"))
        return self


def _register_extensions() -> None:
    for name in ("urdutc_label", "urdutc_labels", "urdutc_reason"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


@Language.factory("urdutc", assigns=["doc.cats"], default_config={"model": None, "labels": None, "min_confidence": 0.0})
def make_component(
    nlp: Any, name: str, model: str | None, labels: list[str] | None, min_confidence: float
) -> Component:
    return Component(model, labels, min_confidence, name)
