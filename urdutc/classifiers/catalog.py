"""Every classifier by name. Each takes a `FoldVectors` and gives the test rows' classes and scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn import clone, config_context
from sklearn.svm import SVC

from urdutc.classifiers.c45 import C45Classifier
from urdutc.classifiers.fold_vectors import MOST_KERNEL_ROWS, FoldVectors, dot_products, squared_distances
from urdutc.classifiers.linear import LINEAR
from urdutc.features.arrays import Floats
from urdutc.plugins import Plugin, as_plugin, is_reference
from urdutc.validation import check_choice, unusable

Outcome = tuple[NDArray[Any], Floats]
_TEST_ROWS_AT_ONCE = 1000


def _by_score(scores: Floats) -> Outcome:
    return scores.argmax(axis=1), scores


def _linear(name: str, vectors: FoldVectors) -> Outcome:
    margins = LINEAR[name](vectors).margins(vectors.test)
    # Naive Bayes' joint likelihoods fall with a document's length; only posteriors rank documents for AUC.
    return _by_score(margins if name == "svm" else log_softmax(margins, axis=1))


def _nearest_neighbours(vectors: FoldVectors) -> Outcome:
    """Euclidean. As in Weka's IBk, every row that ties with the k-th nearest votes too."""
    ballots = np.eye(vectors.classes.max() + 1)[vectors.classes] * vectors.weights[:, None]
    last = min(vectors.settings.neighbours, len(ballots)) - 1
    votes = []
    for start in range(0, vectors.test.shape[0], _TEST_ROWS_AT_ONCE):
        rows = vectors.test[start : start + _TEST_ROWS_AT_ONCE]
        whole = rows.shape == vectors.test.shape
        products = vectors.products("test") if whole else dot_products(rows, vectors.train)
        distances = squared_distances(products, rows, vectors.train)
        voters = distances <= np.partition(distances, last, axis=1)[:, [last]] + 1e-9
        votes.append(
            (voters / (np.sqrt(distances) + 0.001) if vectors.settings.distance_weighted else voters) @ ballots
        )
    tally = np.vstack(votes)
    return _by_score(tally / tally.sum(axis=1, keepdims=True))


def _kernel_svm(kernel: str, vectors: FoldVectors) -> Outcome:
    """LIBSVM's C-SVC, with its default gamma of 1 / terms."""
    settings = vectors.settings
    gamma = settings.gamma or 1 / vectors.train.shape[1]

    def kernel_matrix(name: str) -> Floats:
        if kernel == "poly":
            matrix = vectors.products(name) * gamma
            return matrix if settings.degree == 1 else np.power(matrix, settings.degree, out=matrix)
        matrix = squared_distances(vectors.products(name), getattr(vectors, name), vectors.train)
        return np.exp(np.multiply(matrix, -gamma, out=matrix), out=matrix)

    if max(vectors.train.shape[0], vectors.test.shape[0]) <= MOST_KERNEL_ROWS:
        svm, train, test = (SVC(C=settings.cost, kernel="precomputed"), kernel_matrix("train"), kernel_matrix("test"))
    else:
        svm = SVC(C=settings.cost, kernel=kernel, gamma=gamma, degree=settings.degree)
        train, test = vectors.train, vectors.test
    with config_context(assume_finite=True):
        scores = svm.fit(train, vectors.classes, sample_weight=vectors.weights).decision_function(test)
        return svm.predict(test), np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _tree(vectors: FoldVectors) -> Outcome:
    return _by_score(C45Classifier().fit(vectors.train, vectors.classes).predict_proba(vectors.test))


def _own(plugin: Plugin, vectors: FoldVectors) -> Outcome:
    """Any scikit-learn classifier, or its class, or a function that makes one."""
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
        return predicted, np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


@dataclass(frozen=True)
class Classifier:
    run: Callable[[FoldVectors], Outcome]
    weighting: str  # used unless the recipe names one
    settings: tuple[str, ...] = ()  # the recipe's fields that it reads, of those that not every classifier does


SWEPT = ("neighbours", "degree", "gamma")  # a benchmark takes several values of each
_WEIGHTS = ("balance", "class_weights")
_VECTORS = ("vectors", "vector_weight", "topic_hints")  # NB takes no negative feature, and C4.5 only 0 and 1
CLASSIFIERS = {
    "svm": Classifier(partial(_linear, "svm"), "tfidf", ("cost", "intercept", *_WEIGHTS, *_VECTORS)),
    "svm-poly": Classifier(partial(_kernel_svm, "poly"), "tfidf", ("cost", "degree", "gamma", *_WEIGHTS, *_VECTORS)),
    "svm-rbf": Classifier(partial(_kernel_svm, "rbf"), "tfidf", ("cost", "gamma", *_WEIGHTS, *_VECTORS)),
    "nb": Classifier(partial(_linear, "nb"), "counts", _WEIGHTS),
    "nb-bernoulli": Classifier(partial(_linear, "nb-bernoulli"), "binary", _WEIGHTS),
    "nb-complement": Classifier(partial(_linear, "nb-complement"), "counts", _WEIGHTS),
    "logistic": Classifier(partial(_linear, "logistic"), "tfidf", ("cost", "intercept", *_WEIGHTS, *_VECTORS)),
    "knn": Classifier(_nearest_neighbours, "tfidf", ("neighbours", "distance_weighted", *_WEIGHTS, *_VECTORS)),
    "c45": Classifier(_tree, "binary"),
}


def classifier_name(setting: str, value: Any) -> str:
    """A built-in classifier's name or, for an estimator or `module:name`, a `Plugin`."""
    if not (hasattr(value, "fit") or is_reference(value) or isinstance(value, Plugin)):
        return check_choice(setting, value, CLASSIFIERS)
    plugin = as_plugin(setting, value)
    if not (hasattr(plugin.target, "fit") or callable(plugin.target)):
        raise unusable(setting, str(plugin), "a scikit-learn classifier")
    return plugin


def classifier_named(name: str | None) -> Classifier:
    if isinstance(name, Plugin):
        return Classifier(partial(_own, name), "tfidf", (*_WEIGHTS, *_VECTORS))
    return CLASSIFIERS[name or "svm"]
