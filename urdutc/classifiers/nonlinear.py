"""The classifiers that can be benchmarked, but not saved as models. Each gives the test rows' classes and scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.classifiers.fold_vectors import MOST_KERNEL_ROWS, FoldVectors, dot_products, squared_distances
from urdutc.features.arrays import Floats
from urdutc.plugins import Plugin

Outcome = tuple[NDArray[Any], Floats]  # each test row's class, and its score for each class
_TEST_ROWS_AT_ONCE = 1000


def by_score(scores: Floats) -> Outcome:
    return scores.argmax(axis=1), scores


def _with_a_column_per_class(scores: Floats) -> Floats:
    """With two classes, scikit-learn gives only the score of the second. The first class gets its negative."""
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def nearest_neighbours(vectors: FoldVectors) -> Outcome:
    """Run k-NN with Euclidean distance. As in Weka's IBk, every row that ties with the k-th nearest votes too."""
    ballots = np.eye(vectors.classes.max() + 1)[vectors.classes] * vectors.weights[:, None]
    last = min(vectors.settings.neighbours, len(ballots)) - 1
    votes = []
    for start in range(0, vectors.test.shape[0], _TEST_ROWS_AT_ONCE):
        rows = vectors.test[start : start + _TEST_ROWS_AT_ONCE]
        whole = rows.shape == vectors.test.shape
        products = vectors.products("test") if whole else dot_products(rows, vectors.train)
        distances = squared_distances(products, rows, vectors.train)
        voters = distances <= np.partition(distances, last, axis=1)[:, [last]] + 1e-9
        strength = voters / (np.sqrt(distances) + 0.001) if vectors.settings.distance_weighted else voters
        votes.append(strength @ ballots)
    tally = np.vstack(votes)
    return by_score(tally / tally.sum(axis=1, keepdims=True))


def kernel_svm(kernel: str, vectors: FoldVectors) -> Outcome:
    """Run LIBSVM's C-SVC. As in LIBSVM, the default gamma is 1 / terms."""
    from sklearn import config_context
    from sklearn.svm import SVC

    settings = vectors.settings
    gamma = settings.gamma or 1 / vectors.train.shape[1]

    def kernel_matrix(name: str) -> Floats:
        if kernel == "poly":
            matrix = vectors.products(name) * gamma
            return matrix if settings.degree == 1 else np.power(matrix, settings.degree, out=matrix)
        matrix = squared_distances(vectors.products(name), getattr(vectors, name), vectors.train)
        return np.exp(np.multiply(matrix, -gamma, out=matrix), out=matrix)

    if max(vectors.train.shape[0], vectors.test.shape[0]) <= MOST_KERNEL_ROWS:
        svm = SVC(C=settings.cost, kernel="precomputed")
        train, test = kernel_matrix("train"), kernel_matrix("test")
    else:
        svm = SVC(C=settings.cost, kernel=kernel, gamma=gamma, degree=settings.degree)
        train, test = vectors.train, vectors.test
    with config_context(assume_finite=True):
        scores = svm.fit(train, vectors.classes, sample_weight=vectors.weights).decision_function(test)
        return svm.predict(test), _with_a_column_per_class(scores)


def tree(vectors: FoldVectors) -> Outcome:
    from urdutc.classifiers.c45 import C45Classifier

    return by_score(C45Classifier().fit(vectors.train, vectors.classes).predict_proba(vectors.test))


def own_classifier(plugin: Plugin, vectors: FoldVectors) -> Outcome:
    """Run the user's classifier. It may be a scikit-learn classifier, its class, or a function that makes one."""
    from sklearn import clone

    with plugin.blamed("classifier"):
        is_made = hasattr(plugin.target, "fit") and not isinstance(plugin.target, type)
        estimator = clone(plugin.target, safe=False) if is_made else plugin.target()
        settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
        if unseeded := [name for name, value in settings.items() if name.endswith("random_state") and value is None]:
            estimator.set_params(**dict.fromkeys(unseeded, vectors.settings.seed))
        weights = {} if np.ptp(vectors.weights) == 0 else {"sample_weight": vectors.weights}
        test = vectors.test
        try:
            estimator.fit(vectors.train, vectors.classes, **weights)
        except TypeError as error:
            if "dense" not in str(error):
                raise
            test = test.toarray()
            estimator.fit(vectors.train.toarray(), vectors.classes, **weights)
        predicted = np.asarray(estimator.predict(test)).astype(np.int64).reshape(test.shape[0])
        scores = np.eye(vectors.classes.max() + 1)[predicted]
        if scoring := getattr(estimator, "predict_proba", None) or getattr(estimator, "decision_function", None):
            scores = scoring(test)
        return predicted, _with_a_column_per_class(scores)
