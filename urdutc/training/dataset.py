"""Labelled documents as a matrix of counts, made once and shared by every fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.documents import Document
from urdutc.errors import Progress, ignore
from urdutc.features.arrays import Integers
from urdutc.features.counting import count_all_terms
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor
from urdutc.training.recipe import Recipe
from urdutc.training.word_prior import WordPrior, prior_words, word_prior

_LEAD_WORDS = 20
MOST_SELF_TRAINED_CLASSES = 60  # with more classes, self-training takes four times as long and loses about a point


def short_form(document: Document) -> str:
    """Return the document's title, or else the first words of a long text.

    Return "" if the document is already short.
    """
    if document.title:
        return document.title if document.text else ""
    words = document.text.split(maxsplit=2 * _LEAD_WORDS)
    return " ".join(words[:_LEAD_WORDS]) if len(words) > 2 * _LEAD_WORDS else ""


def _none_of(documents: Integers) -> Integers:
    return documents[:0]


@dataclass(frozen=True)
class Dataset:
    """The term counts and the labels of a corpus.

    Row i of `counts` is document i. The documents' short forms come next, and then the texts without a label.
    `short_row` has the row of each document's short form, or -1 if it has none.
    """

    labels: list[str]
    classes: Integers  # each document's main label
    membership: NDArray[np.bool_]  # (documents, labels): true for every label that a document has
    sources: Integers
    preprocessor: Preprocessor
    terms: Terms
    counts: Any
    short_row: Integers
    unlabelled_rows: Integers
    prior: WordPrior | None
    held_out_parts: list[str | None] | None = None  # each document's fold, if the caller chooses the folds
    # Given some documents, it returns those that the model's language check will decline.
    declined_among: Callable[[Integers], Integers] = _none_of
    progress: Progress = ignore

    @classmethod
    def build(
        cls,
        documents: Sequence[Document],
        recipe: Recipe,
        sources: Sequence[str] | None = None,
        short: bool = False,
        unlabelled: Sequence[str] = (),
    ) -> "Dataset":
        label_sets = [document.labels for document in documents]
        labels = sorted({label for labels in label_sets for label in labels})
        number = {label: place for place, label in enumerate(labels)}
        membership = np.zeros((len(documents), len(labels)), bool)
        for place, label_set in enumerate(label_sets):
            for label in label_set:
                membership[place, number[label]] = True
        shorts = [short_form(document) if short or recipe.title_rows else "" for document in documents]
        has_short = np.array(list(map(bool, shorts)))
        texts = [document.full_text for document in documents] + list(filter(None, shorts))
        unlabelled = unlabelled if len(labels) <= MOST_SELF_TRAINED_CLASSES else ()
        preprocessor = recipe.preprocessor()
        terms, counts = count_all_terms(
            [*texts, *unlabelled], preprocessor, recipe.pairs, recipe.subwords, recipe.drop_numbers, prior_words(recipe)
        )
        return cls(
            labels,
            np.array([number[main] for main, *_ in label_sets]),
            membership,
            np.unique(sources or [""] * len(documents), return_inverse=True)[1],
            preprocessor,
            terms,
            counts,
            np.where(has_short, len(documents) + np.cumsum(has_short) - 1, -1),
            len(texts) + np.arange(len(unlabelled)),
            word_prior(terms, recipe) if recipe.vectors else None,
        )

    @property
    def has_label_sets(self) -> bool:
        return bool(self.membership.sum() > len(self.classes))

    def with_terms(self, columns: Integers) -> "Dataset":
        """Return a dataset with only these columns, which must include every single word."""
        return replace(self, terms=self.terms.subset(columns), counts=self.counts[:, columns])

    def of_documents(self, documents: Integers) -> "Dataset":
        """Return a dataset with only these documents, and only the labels that they have. The terms don't change."""
        labels = np.flatnonzero(self.membership[documents].any(axis=0))
        shorts = self.short_row[documents]
        rows = np.r_[documents, shorts[shorts >= 0], self.unlabelled_rows]
        return replace(
            self,
            labels=[self.labels[place] for place in labels],
            classes=labels.searchsorted(self.classes[documents]),
            membership=self.membership[documents][:, labels],
            sources=np.unique(self.sources[documents], return_inverse=True)[1],
            counts=self.counts[rows],
            short_row=np.where(shorts >= 0, len(documents) + np.cumsum(shorts >= 0) - 1, -1),
            unlabelled_rows=np.arange(len(rows) - len(self.unlabelled_rows), len(rows)),
        )

    def examples(self, documents: Integers) -> tuple[Integers, Integers]:
        """Make an example for each label of each document, with the main labels first.

        Return each example's index in `documents`, and its class.
        """
        further = self.membership[documents]
        further[np.arange(len(documents)), self.classes[documents]] = False
        places, classes = np.nonzero(further)
        return np.r_[: len(documents), places], np.r_[self.classes[documents], classes]

    def with_short_forms(self, documents: Integers) -> tuple[Integers, Integers]:
        """Return the rows of the documents and of their short forms, and each row's index in `documents`."""
        places = np.flatnonzero(self.short_row[documents] >= 0)
        return np.concatenate([documents, self.short_row[documents[places]]]), np.r_[: len(documents), places]
