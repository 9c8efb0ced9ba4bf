"""Everything that is learned before the classifier, from the training documents alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from urdutc.classifiers.problem import Problem
from urdutc.corpus.document import label_key
from urdutc.errors import InputError, SettingError
from urdutc.features.chunks import Integers
from urdutc.features.scorers import Ranking, rank_terms
from urdutc.features.table import CountTable, Floats, divide, x_log_x
from urdutc.features.weighting import inverse_document_frequency, weigh_matrix
from urdutc.training.dataset import Dataset
from urdutc.training.recipe import Recipe

_SMALLEST_CELL = 0.004  # of the documents: a rarer class-and-source cell isn't weighted up any further
_LEAST_CONCENTRATION = 0.02


def document_weights(dataset: Dataset, documents: Integers, recipe: Recipe) -> Floats:
    """size ^ -balance for the document's class within its source, times its class weight; mean 1."""
    classes = dataset.classes[documents]
    cells = dataset.sources[documents] * len(dataset.labels) + classes
    weights = np.maximum(np.bincount(cells)[cells], _SMALLEST_CELL * len(documents)) ** -recipe.balance
    keys = list(map(label_key, dataset.labels))
    for label, weight in recipe.class_weights.items():
        if label_key(label) not in keys:
            raise SettingError(f"No class {label!r} to weight. The corpus has: {', '.join(dataset.labels)}.")
        weights[classes == keys.index(label_key(label))] *= weight
    return weights / weights.mean()


@dataclass(frozen=True)
class Space:
    """The selected columns, and how their counts become vectors."""

    columns: Integers
    scale: Floats
    weighting: str

    def vectors(self, dataset: Dataset, rows: Integers) -> Any:
        return weigh_matrix(self.weighting, dataset.counts[rows][:, self.columns], self.scale)


class Fit:
    """One set of training documents and one scorer. Any number of feature counts and classifiers share it."""

    def __init__(self, dataset: Dataset, documents: Integers, recipe: Recipe) -> None:
        self._dataset = dataset
        self._documents = documents
        self._recipe = recipe
        self._weights = document_weights(dataset, documents, recipe)
        self.table = CountTable.count(dataset.counts[documents], dataset.classes[documents])
        self.classes = np.unique(dataset.classes[documents])  # the dataset's number for each class seen here

    @cached_property
    def ranking(self) -> Ranking:
        ranking = rank_terms(self.table, self._recipe.scorer, self._recipe.scorer_options())
        if not len(ranking.order):
            raise InputError("The training documents have no terms to select. Check the text column and --language.")
        return ranking

    def space(self, recipe: Recipe) -> Space:
        columns = self.ranking.top(recipe.features or "all")
        scale = inverse_document_frequency(self.table.document_frequency[columns], self.table.documents)
        if recipe.concentration:
            scale *= self._concentration(columns) ** recipe.concentration
        return Space(columns, scale, recipe.weighting or "tfidf")

    def _concentration(self, columns: Integers) -> Floats:
        """1 minus the normalized entropy of a term's rates over the classes: near 0 if it is spread evenly."""
        table = CountTable.count(self.table.matrix, self.table.classes, self._weights)
        rates = divide(table.present[:, columns] + 1, table.mass)
        entropy = -x_log_x(rates / rates.sum(axis=0)).sum(axis=0)
        return 1 - entropy / np.log2(len(rates)) + _LEAST_CONCENTRATION

    def problem(self, space: Space, recipe: Recipe, test: Integers | None = None) -> Problem:
        rows, places = self._documents, np.arange(len(self._documents))
        if recipe.title_rows:
            rows, places = self._dataset.with_short_forms(rows)
        return Problem(
            space.vectors(self._dataset, rows),
            self.table.classes[places],
            self._weights[places],
            recipe,
            None if test is None else space.vectors(self._dataset, test),
        )
