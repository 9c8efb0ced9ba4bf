"""Labelled documents as a matrix of counts, made once and shared by every fold."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from urdutc.corpus.document import Document, label_key
from urdutc.errors import InputError, SettingError
from urdutc.features.chunks import Integers
from urdutc.features.counting import count_terms
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor
from urdutc.training.recipe import Recipe

_LEAD_WORDS = 20
_LEAST_DOCUMENTS = 4


def usable(documents: Sequence[Document], note: Callable[[str], None], for_training: bool = True) -> list[Document]:
    """Those with a label and a text. Says how many lack one, and stops if too little is left to learn from."""
    labelled = [document for document in documents if document.label]
    if not labelled:
        raise InputError(
            "No document has a label. Give a table with a label column (see --label-column), or a folder per class."
        )
    kept = [document for document in labelled if document.full_text.strip()]
    for lack, left in (
        ("label", [document for document in documents if not document.label]),
        ("text", [document for document in labelled if not document.full_text.strip()]),
    ):
        if left:
            note(f"Left out {len(left):,} document(s) with no {lack}, such as {left[0].id}.")
    labels = Counter(document.label for document in kept)
    if for_training and len(labels) == 1:
        raise InputError(f"There is a single class, {kept[0].label!r}. Add documents of at least one more class.")
    if len(kept) < (_LEAST_DOCUMENTS if for_training else 1):
        raise InputError(f"Too few documents: {len(kept)}. Give at least {_LEAST_DOCUMENTS}, and better 50 per class.")
    return kept


def field_values(documents: Sequence[Document], field: str) -> list[str]:
    names = sorted({name for document in documents for name in document.meta})
    matches = [name for name in names if label_key(name) == label_key(field)]
    if not matches:
        raise SettingError(f"The corpus has no field {field!r}. It has: {', '.join(names) or 'none'}.")
    return [str(document.meta.get(matches[0]) or "(none)") for document in documents]


def short_form(document: Document) -> str:
    """The title, or else the opening of a long text; empty where the document is short itself."""
    if document.title:
        return document.title if document.text else ""
    words = document.text.split(maxsplit=2 * _LEAD_WORDS)
    return " ".join(words[:_LEAD_WORDS]) if len(words) > 2 * _LEAD_WORDS else ""


@dataclass(frozen=True)
class Dataset:
    """Row i is document i. Any further rows are short forms, and `short_row` gives each document's, or -1."""

    labels: list[str]
    classes: Integers
    sources: Integers
    preprocessor: Preprocessor
    terms: Terms
    counts: Any
    short_row: Integers

    @classmethod
    def build(
        cls, documents: Sequence[Document], recipe: Recipe, sources: Sequence[str] | None = None, short: bool = False
    ) -> "Dataset":
        labels, classes = np.unique([document.label or "" for document in documents], return_inverse=True)
        shorts = [short_form(document) if short or recipe.title_rows else "" for document in documents]
        has_short = np.array(list(map(bool, shorts)))
        texts = [document.full_text for document in documents] + list(filter(None, shorts))
        preprocessor = recipe.preprocessor()
        terms, counts = count_terms(texts, preprocessor, recipe.pairs, recipe.subwords, recipe.drop_numbers)
        return cls(
            labels.tolist(),
            classes,
            np.unique(sources or [""] * len(documents), return_inverse=True)[1],
            preprocessor,
            terms,
            counts,
            np.where(has_short, len(documents) + np.cumsum(has_short) - 1, -1),
        )

    def with_short_forms(self, documents: Integers) -> tuple[Integers, Integers]:
        """The documents' rows and their short forms' rows, and for each row its place in `documents`."""
        places = np.flatnonzero(self.short_row[documents] >= 0)
        return np.concatenate([documents, self.short_row[documents[places]]]), np.r_[: len(documents), places]
