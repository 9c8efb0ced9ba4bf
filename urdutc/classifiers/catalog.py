"""Every classifier by name. Each takes a `Problem` and gives the test rows' classes and scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn import config_context
from sklearn.svm import SVC

from urdutc.classifiers.c45 import C45Classifier
from urdutc.classifiers.linear import LINEAR
from urdutc.classifiers.problem import MOST_KERNEL_ROWS, Problem, dot_products, squared_distances
from urdutc.features.table import Floats

Outcome = tuple[NDArray[Any], Floats]
_TEST_ROWS_AT_ONCE = 1000


def _by_score(scores: Floats) -> Outcome:
    return scores.argmax(axis=1), scores


def _linear(name: str, problem: Problem) -> Outcome:
    margins = LINEAR[name](problem).margins(problem.test)
    # Naive Bayes' joint likelihoods fall with a document's length; only posteriors rank documents for AUC.
    return _by_score(margins if name == "svm" else log_softmax(margins, axis=1))


def _nearest_neighbours(problem: Problem) -> Outcome:
    """Euclidean. As in Weka's IBk, every row that ties with the k-th nearest votes too."""
    ballots = np.eye(problem.classes.max() + 1)[problem.classes] * problem.weights[:, None]
    last = min(problem.settings.neighbours, len(ballots)) - 1
    votes = []
    for start in range(0, problem.test.shape[0], _TEST_ROWS_AT_ONCE):
        rows = problem.test[start : start + _TEST_ROWS_AT_ONCE]
        whole = rows.shape == problem.test.shape
        products = problem.products("test") if whole else dot_products(rows, problem.train)
        distances = squared_distances(products, rows, problem.train)
        voters = distances <= np.partition(distances, last, axis=1)[:, [last]] + 1e-9
        votes.append(
            (voters / (np.sqrt(distances) + 0.001) if problem.settings.distance_weighted else voters) @ ballots
        )
    tally = np.vstack(votes)
    return _by_score(tally / tally.sum(axis=1, keepdims=True))


def _kernel_svm(kernel: str, problem: Problem) -> Outcome:
    """LIBSVM's C-SVC, with its default gamma of 1 / terms."""
    settings = problem.settings
    gamma = settings.gamma or 1 / problem.train.shape[1]

    def kernel_matrix(name: str) -> Floats:
        if kernel == "poly":
            matrix = problem.products(name) * gamma
            return matrix if settings.degree == 1 else np.power(matrix, settings.degree, out=matrix)
        matrix = squared_distances(problem.products(name), getattr(problem, name), problem.train)
        return np.exp(np.multiply(matrix, -gamma, out=matrix), out=matrix)

    if max(problem.train.shape[0], problem.test.shape[0]) <= MOST_KERNEL_ROWS:
        svm, train, test = (SVC(C=settings.cost, kernel="precomputed"), kernel_matrix("train"), kernel_matrix("test"))
    else:
        svm = SVC(C=settings.cost, kernel=kernel, gamma=gamma, degree=settings.degree)
        train, test = problem.train, problem.test
    with config_context(assume_finite=True):
        scores = svm.fit(train, problem.classes, sample_weight=problem.weights).decision_function(test)
        return svm.predict(test), np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _tree(problem: Problem) -> Outcome:
    return _by_score(C45Classifier().fit(problem.train, problem.classes).predict_proba(problem.test))


@dataclass(frozen=True)
class Classifier:
    run: Callable[[Problem], Outcome]
    weighting: str  # used unless the recipe names one
    settings: tuple[str, ...] = ()  # the recipe's fields that a benchmark can sweep for it


SWEPT = ("neighbours", "degree", "gamma")
CLASSIFIERS = {
    "svm": Classifier(partial(_linear, "svm"), "tfidf"),
    "svm-poly": Classifier(partial(_kernel_svm, "poly"), "tfidf", ("degree", "gamma")),
    "svm-rbf": Classifier(partial(_kernel_svm, "rbf"), "tfidf", ("gamma",)),
    "nb": Classifier(partial(_linear, "nb"), "counts"),
    "nb-bernoulli": Classifier(partial(_linear, "nb-bernoulli"), "binary"),
    "knn": Classifier(_nearest_neighbours, "tfidf", ("neighbours",)),
    "c45": Classifier(_tree, "binary"),
}
