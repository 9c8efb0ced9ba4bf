"""Explanations for a stream of documents, and the page that shows them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from urdutc.atomic import write_text
from urdutc.documents import Document, Item
from urdutc.model.explanation import Explanation, pieces
from urdutc.model.model import Model, is_tagger
from urdutc.model.prediction import REASON_WORDS, UNREADABLE, Prediction
from urdutc.pages import render


class Explained(NamedTuple):
    id: str | int
    explanation: Explanation

    @property
    def label(self) -> str | None:
        """The label that is explained. If a tagger gives no label, this is its most likely one."""
        prediction = self.explanation.prediction
        return prediction.label or max(prediction.scores, key=prediction.scores.__getitem__, default=None)


def explain_items(model: Model, items: Iterable[Item], labels: Sequence[str] | None) -> Iterator[Explained]:
    """Yield an explanation for each document. With a tagger, yield one for each label that a document gets."""
    for item in items:
        if not isinstance(item, Document):
            yield Explained(item.id, Explanation("", Prediction(None, reason=UNREADABLE)))
            continue
        whole = model.explain(item.full_text, labels)
        tags = whole.prediction.labels if is_tagger(model) else []
        for explanation in [model.explain(item.full_text, [tag]) for tag in tags] or [whole]:
            yield Explained(item.id, explanation)


def write_page(path: Path, explained: Iterable[Explained], model: Model) -> None:
    entries = [(each, list(pieces(each.explanation))) for each in explained]
    values = {"entries": entries, "reasons": REASON_WORDS, "is_tagger": is_tagger(model)}
    write_text(path, render("explain.html", title="Why these labels", **values))
