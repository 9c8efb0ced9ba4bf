"""The terms that a scorer ranks highest."""

from collections.abc import Callable, Iterable

import numpy as np

from urdutc.documents import Document
from urdutc.features.arrays import Integers
from urdutc.training.dataset import Dataset
from urdutc.training.preparation import usable
from urdutc.training.recipe import Recipe, report_idle
from urdutc.training.training_part import TrainingPart


def list_terms(documents: Iterable[Document], recipe: Recipe, count: int, warn: Callable[[str], None]) -> list[dict]:
    report_idle(recipe, [recipe.settled(0)], warn)
    return top_terms(Dataset.build(usable(documents, warn), recipe), recipe, count)


def top_terms(dataset: Dataset, recipe: Recipe, count: int, documents: Integers | None = None) -> list[dict]:
    """Return the best terms in `documents`, or in the whole dataset. Each has the class in which it is most common."""
    part = TrainingPart(dataset, np.arange(len(dataset.classes)) if documents is None else documents, recipe)
    favoured = part.table.favoured_class()
    return [
        {
            "rank": rank,
            "score": float(part.ranking.scores[column]),
            "documents": int(part.table.document_frequency[column]),
            "label": dataset.labels[part.classes[favoured[column]]],
            "term": dataset.terms.name(column),
        }
        for rank, column in enumerate(part.ranking.order[:count].tolist(), 1)
    ]
