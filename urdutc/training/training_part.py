"""Everything that is learned before the classifier, from the training documents alone."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from urdutc.classifiers.catalog import classifier_named
from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import Linear
from urdutc.errors import InputError, Message, SettingError
from urdutc.features.arrays import Floats, Integers, distinct
from urdutc.features.count_table import CountTable, divide, x_log_x
from urdutc.features.scorers import Ranking, rank_terms
from urdutc.features.weighting import inverse_document_frequency
from urdutc.labels import Vocabulary
from urdutc.training.dataset import Dataset
from urdutc.training.feature_space import FeatureSpace
from urdutc.training.recipe import Recipe
from urdutc.training.self_training import with_unlabelled

FURTHER_LABEL_WEIGHT = 0.35
# A cell is one class within one source. A cell with less than this share of the documents is weighted as if it had this
# share.
_SMALLEST_CELL = 0.004
_LEAST_CONCENTRATION = 0.02
_LEAST_UNLABELLED_ROWS = 3  # A word that is in no labelled row becomes a term if this many unlabelled rows have it.


def document_weights(dataset: Dataset, documents: Integers, recipe: Recipe) -> Floats:
    """Return each document's weight, scaled to a mean of 1.

    The weight is size ^ -balance times the class weight, where size counts the document's class within its source.
    """
    classes = dataset.classes[documents]
    cells = dataset.sources[documents] * len(dataset.labels) + classes
    weights = np.maximum(np.bincount(cells)[cells], _SMALLEST_CELL * len(documents)) ** -recipe.balance
    weights *= label_weights(dataset, recipe)[classes]
    return weights / weights.mean()


def label_weights(dataset: Dataset, recipe: Recipe) -> Floats:
    """The recipe's class weight for each of the dataset's labels."""
    vocabulary, weights = Vocabulary(dataset.labels), np.ones(len(dataset.labels))
    for label, weight in recipe.class_weights.items():
        if label not in vocabulary:
            fact = f"No class {label!r} to weight. The corpus has: {', '.join(dataset.labels)}."
            raise SettingError(Message(fact, "Change {class_weights}."))
        weights[vocabulary.place(label)] *= weight
    return weights


def _entropy_of_rates(table: CountTable) -> Floats:
    rates = divide(table.present + 1, table.mass)
    return -x_log_x(rates / rates.sum(axis=0)).sum(axis=0)


class TrainingPart:
    """One set of training documents, with its terms ranked by one scorer. Feature counts and classifiers can share it.

    A document with several labels is an example of each. Its further labels get less weight than its main one.
    """

    def __init__(self, dataset: Dataset, documents: Integers, recipe: Recipe) -> None:
        self._dataset = dataset
        self._recipe = recipe
        places, classes = dataset.examples(documents)
        share = np.where(np.arange(len(places)) < len(documents), 1, FURTHER_LABEL_WEIGHT)
        self._rows = documents[places]
        self._weights = document_weights(dataset, documents, recipe)[places] * share
        self.table = CountTable.count(dataset.counts[self._rows], classes, share)
        self.classes = np.unique(classes)  # the dataset's number for each class seen here

    @cached_property
    def ranking(self) -> Ranking:
        ranking = rank_terms(self.table, self._recipe.scorer, self._recipe.scorer_options())
        if not len(ranking.order):
            advice = "Check {text_column} and {language}."
            if self._recipe.min_df > 1:
                advice = "Check {text_column} and {language}, and lower {min_df}."
            raise InputError(Message("The training documents have no terms to select.", advice))
        return ranking

    def feature_space(self, recipe: Recipe) -> FeatureSpace:
        dataset = self._dataset
        prior = dataset.prior if recipe.vectors else None
        columns = self.ranking.top(recipe.features or "all")
        if recipe.self_training:
            columns = distinct(np.r_[columns, self._unlabelled_words()])
        if prior:
            columns = distinct(np.r_[columns, prior.columns])
        scale = inverse_document_frequency(self.table.document_frequency[columns], self.table.documents)
        if prior:
            # A word without a vector counts as being as rare as the rarest word that has one, unless the examples show
            # that it is common.
            rarest = inverse_document_frequency(np.array(1), self.table.documents)
            scale[columns < len(dataset.terms.singles)] *= prior.unknown_scale / rarest
            scale[columns.searchsorted(prior.columns)] = prior.scale
        if recipe.concentration:
            scale *= self._concentration(columns) ** recipe.concentration
        space = FeatureSpace(columns, scale, recipe.weighting or "tfidf")
        return (
            space.with_prior(prior, space.term_vectors(dataset, self._rows), recipe.vector_weight) if prior else space
        )

    def _unlabelled_words(self) -> Integers:
        counts = self._dataset.counts[self._dataset.unlabelled_rows][:, : len(self._dataset.terms.singles)]
        return np.flatnonzero(counts.getnnz(axis=0) >= _LEAST_UNLABELLED_ROWS)

    def _concentration(self, columns: Integers) -> Floats:
        """1 minus the normalized entropy of a term's rates over the classes: near 0 if it is spread evenly."""
        table = CountTable.count(self.table.matrix, self.table.classes, self._weights)
        return 1 - table.for_each_term(_entropy_of_rates)[columns] / np.log2(len(self.classes)) + _LEAST_CONCENTRATION

    def fold_vectors(self, space: FeatureSpace, recipe: Recipe, test: Integers | None = None) -> FoldVectors:
        rows, places = self._rows, np.arange(len(self._rows))
        if recipe.title_rows:
            rows, places = self._dataset.with_short_forms(rows)
        vectors = FoldVectors(
            space.vectors(self._dataset, rows),
            self.table.classes[places],
            self._weights[places],
            recipe,
            None if test is None else space.vectors(self._dataset, test),
        )
        if recipe.self_training and len(self._dataset.unlabelled_rows):
            return with_unlabelled(vectors, space.vectors(self._dataset, self._dataset.unlabelled_rows))
        return vectors

    def fit_linear(self, recipe: Recipe) -> tuple[FeatureSpace, Linear]:
        """Train a linear classifier.

        Its weights are folded onto the term vectors, so the large projection is dropped.
        """
        space = self.feature_space(recipe)
        linear = space.folded(classifier_named(recipe.classifier).fit(self.fold_vectors(space, recipe)))
        return replace(space, projection=None), linear


def fit_classifier(dataset: Dataset, documents: Integers, recipe: Recipe) -> tuple[FeatureSpace, Linear]:
    return TrainingPart(dataset, documents, recipe).fit_linear(recipe)
