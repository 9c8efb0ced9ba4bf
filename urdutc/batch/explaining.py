"""Explanations for a stream of documents, and the page that shows them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from urdutc.atomic import write_text
from urdutc.documents import Document, Item
from urdutc.model.explanation import Explanation, pieces
from urdutc.model.model import Model
from urdutc.model.prediction import REASON_WORDS, UNREADABLE, Prediction
from urdutc.pages import render

Explained = tuple[str | int, Explanation]


def explain_items(model: Model, items: Iterable[Item], labels: Sequence[str] | None) -> Iterator[Explained]:
    for item in items:
        if isinstance(item, Document):
            yield item.id, model.explain(item.full_text, labels)
        else:
            yield item.id, Explanation("", Prediction(None, reason=UNREADABLE))


def write_page(path: Path, explained: Iterable[Explained]) -> None:
    entries = [(identifier, explanation, list(pieces(explanation))) for identifier, explanation in explained]
    write_text(path, render("explain.html", title="Why these labels", entries=entries, reasons=REASON_WORDS))
