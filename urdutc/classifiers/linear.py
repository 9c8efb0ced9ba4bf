"""The classifiers that have one weight for each term and class. Only these can be saved as models."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.many_classes import MANY_CLASSES, fit_all_classes
from urdutc.features.arrays import Floats

_TOLERANCE = 0.1  # LIBLINEAR's own default. scikit-learn's is a thousand times smaller


@dataclass(frozen=True)
class Linear:
    weights: Floats  # (terms, classes)
    bias: Floats  # (classes,)

    def margins(self, vectors: Any) -> Floats:
        return vectors @ self.weights + self.bias


def svm(vectors: FoldVectors) -> Linear:
    """Train a linear SVM for each class against the rest, with the squared hinge loss."""
    if vectors.classes.max() >= MANY_CLASSES:
        return Linear(*fit_all_classes(vectors, _TOLERANCE))
    from sklearn.svm import LinearSVC

    settings = vectors.settings
    return _fitted(
        LinearSVC(
            C=settings.cost, dual=True, tol=_TOLERANCE, fit_intercept=settings.intercept, random_state=settings.seed
        ),
        vectors,
    )


def _fitted(estimator: Any, vectors: FoldVectors) -> Linear:
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        # With unscaled counts, the solver reaches its limit on iterations.
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator.fit(vectors.train, vectors.classes, sample_weight=vectors.weights)
    bias = np.zeros(len(estimator.coef_)) + estimator.intercept_
    if len(estimator.classes_) == 2:
        return Linear(np.vstack([-estimator.coef_, estimator.coef_]).T, np.concatenate([-bias, bias]))
    return Linear(estimator.coef_.T, bias)


def logistic(vectors: FoldVectors) -> Linear:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(fit_intercept=vectors.settings.intercept, max_iter=300)
    if "alpha" in regression.get_params():  # scikit-learn 1.10 replaces C with its inverse
        regression.set_params(alpha=1 / vectors.settings.cost)
    else:
        regression.set_params(C=vectors.settings.cost)
    return _fitted(regression, vectors)


def complement(vectors: FoldVectors) -> Linear:
    from sklearn.naive_bayes import ComplementNB

    weights = ComplementNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights).feature_log_prob_
    return Linear(weights.T, np.zeros(len(weights)))


def _prior(vectors: FoldVectors) -> Floats:
    """Return the class priors, with Laplace smoothing as in Weka."""
    sizes = np.bincount(vectors.classes, vectors.weights) + 1
    return sizes / sizes.sum()


def multinomial(vectors: FoldVectors) -> Linear:
    from sklearn.naive_bayes import MultinomialNB

    bayes = MultinomialNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights)
    return Linear(bayes.feature_log_prob_.T, np.log(_prior(vectors)))


def bernoulli(vectors: FoldVectors) -> Linear:
    """Train Bernoulli naive Bayes, which is linear in 0/1 vectors.

    The bias assumes that every term is absent. A term's weight corrects that when the term is present.
    """
    from sklearn.naive_bayes import BernoulliNB

    present = BernoulliNB().fit(vectors.train, vectors.classes, sample_weight=vectors.weights).feature_log_prob_.T
    absent = np.log1p(-np.exp(present))
    return Linear(present - absent, np.log(_prior(vectors)) + absent.sum(axis=0))
