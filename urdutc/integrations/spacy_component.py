"""The spaCy component. spaCy finds it through an entry point: `nlp.add_pipe("urdutc")`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from urdutc.model import storage
from urdutc.model.model import Model, load, scorer_of

_FILE = "model.urdutc"


class Component:
    """Fills `doc.cats` with probabilities, and `doc._.urdutc_label`, `urdutc_labels` and `urdutc_reason`."""

    def __init__(self, path: str | None, labels: list[str] | None, min_confidence: float) -> None:
        self._path, self._labels, self._min_confidence = path, labels, min_confidence
        # Loaded on first use: a saved pipeline brings its own copy, and `path` may be gone by then.
        self._loaded: Model | None = None
        _register_extensions()

    @property
    def _model(self) -> Model:
        self._loaded = self._loaded or load(self._path)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        _register_extensions()  # a worker process starts without them
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            predictions = self._model.predict(
                [doc.text for doc in batch], self._labels, min_confidence=self._min_confidence
            )
            for doc, prediction in zip(batch, predictions, strict=True):
                doc.cats.update(prediction.scores)
                doc._.urdutc_label, doc._.urdutc_reason = prediction.label, prediction.reason
                doc._.urdutc_labels = prediction.labels
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._model.save(Path(path, _FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._loaded = load(Path(path, _FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(scorer_of(self._model).parameters, self._model.card)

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
    return Component(model, labels, min_confidence)
