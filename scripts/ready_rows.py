"""How the models that learn from `topics-train` use its rows."""

from collections.abc import Sequence
from dataclasses import replace

from urdutc import Document

HELD_OUT_FIELD = "group of sources"
MODEL_WRITTEN = {"collection": "model-written"}
_OPENING_WORDS, _LONG_WORDS = 60, 70

PROVENANCE = """\
**Every label, in training and in the test set alike, was given by a language model, and no person has checked them.**
It read each item's title and opening. So the figures here measure agreement with that model, not with an editor.
The labels' Urdu names are model-written too."""
TEST_SET = """\
Measured on the recipe `topics-test`, from four collections that it wasn't trained on: Ax-to-Grind, UNBD,
COUNTER and Bend the Truth. A third of it was picked by keyword, to have some of every topic. The figures of each
label above are from it too, and rest on few items for the rare ones."""


def opening_of(document: Document) -> Document:
    return replace(document, title="", text=" ".join(document.full_text.split()[:_OPENING_WORDS]))


def with_openings(documents: Sequence[Document], groups: Sequence[Sequence[str]]) -> list[Document]:
    """A long text was labelled by its opening, so that is a row too.

    For the probabilities and thresholds, each of the `groups` of collections is left out in turn.
    Each row names its group.
    """
    rows = [*documents, *(opening_of(d) for d in documents if len(d.full_text.split()) > _LONG_WORDS)]
    group_of = {collection: " ".join(group) for group in groups for collection in group}
    return [replace(row, meta=row.meta | {HELD_OUT_FIELD: group_of.get(row.meta["collection"])}) for row in rows]
