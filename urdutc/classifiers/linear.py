"""The classifiers that are one weight per term and class, and so can be saved as models."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.features.arrays import Floats


@dataclass(frozen=True)
class Linear:
    weights: Floats  # (terms, classes)
    bias: Floats  # (classes,)

    def margins(self, vectors: Any) -> Floats:
        return vectors @ self.weights + self.bias


def _svm(vectors: FoldVectors) -> Linear:
    # The tolerance is LIBLINEAR's own default for this solver; scikit-learn's is a thousand times finer.
    settings = vectors.settings
    svm = LinearSVC(C=settings.cost, dual=True, tol=0.1, fit_intercept=settings.intercept, random_state=settings.seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # unscaled counts reach the cap on iterations
        svm.fit(vectors.train, vectors.classes, sample_weight=vectors.weights)
    return _fitted(svm)


def _fitted(estimator: Any) -> Linear:
    bias = np.zeros(len(estimator.coef_)) + estimator.intercept_
    if len(estimator.classes_) == 2:
        return Linear(np.vstack([-estimator.coef_, estimator.coef_]).T, np.concatenate([-bias, bias]))
    return Linear(estimator.coef_.T, bias)


def _logistic(vectors: FoldVectors) -> Linear:
    regression = LogisticRegression(C=vectors.settings.cost, fit_intercept=vectors.settings.intercept, max_iter=300)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return _fitted(regression.fit(vectors.train, vectors.classes, sample_weight=vectors.weights))


def _complement(vectors: FoldVectors) -> Linear:
    weights = ComplementNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights).feature_log_prob_
    return Linear(weights.T, np.zeros(len(weights)))


def _prior(vectors: FoldVectors) -> Floats:
    """Laplace-smoothed, as in Weka."""
    sizes = np.bincount(vectors.classes, vectors.weights) + 1
    return sizes / sizes.sum()


def _multinomial(vectors: FoldVectors) -> Linear:
    bayes = MultinomialNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights)
    return Linear(bayes.feature_log_prob_.T, np.log(_prior(vectors)))


def _bernoulli(vectors: FoldVectors) -> Linear:
    """Linear in 0/1 vectors: the bias takes every term as absent, and a weight corrects for its presence."""
    present = BernoulliNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights).feature_log_prob_.T
    absent = np.log1p(-np.exp(present))
    return Linear(present - absent, np.log(_prior(vectors)) + absent.sum(axis=0))


LINEAR: dict[str, Callable[[FoldVectors], Linear]] = {
    "svm": _svm,
    "nb": _multinomial,
    "nb-bernoulli": _bernoulli,
    "nb-complement": _complement,
    "logistic": _logistic,
}
