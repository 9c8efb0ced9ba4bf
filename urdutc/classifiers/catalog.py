"""The table of all the classifiers.

Their functions import scikit-learn only when they run, so that the command line's help can read this table quickly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from scipy.special import log_softmax

from urdutc.classifiers import linear, nonlinear
from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import Linear
from urdutc.classifiers.nonlinear import Outcome
from urdutc.plugins import Plugin, as_plugin, is_reference
from urdutc.validation import check_choice, unusable

SWEPT = ("neighbours", "degree", "gamma")  # a benchmark takes several values of each
_WEIGHTS = ("balance", "class_weights")
_VECTORS = ("vectors", "vector_weight", "topic_hints")  # NB can't use negative features, and C4.5 uses only 0 and 1


@dataclass(frozen=True)
class Classifier:
    """`function` returns a `Linear` if the classifier `is_linear`, and otherwise an `Outcome` for the test rows."""

    title: str
    function: Callable[[FoldVectors], Any]
    settings: tuple[str, ...] = ()  # the fields of `Recipe` that it uses, except those that every classifier uses
    is_linear: bool = False  # only then can it be saved as a model
    weighting: str = "tfidf"  # the default, if the recipe names no weighting
    has_fixed_weighting: bool = False
    features: int = 5000  # the default, if the recipe gives no feature count
    margins_are_logs: bool = False  # the margins are logs of probabilities, apart from a constant for each row
    typical_calibration: tuple[float, float] = (1.0, 0.0)  # the `Calibration` to use if none can be fitted

    def fit(self, vectors: FoldVectors) -> Linear:
        assert self.is_linear
        return self.function(vectors)

    def run(self, vectors: FoldVectors) -> Outcome:
        if not self.is_linear:
            return self.function(vectors)
        margins = self.fit(vectors).margins(vectors.test)
        # Naive Bayes' likelihoods fall with a document's length. So AUC needs the posteriors to rank the documents.
        return nonlinear.by_score(log_softmax(margins, axis=1) if self.margins_are_logs else margins)


_naive_bayes = partial(
    Classifier,
    settings=_WEIGHTS,
    is_linear=True,
    weighting="counts",
    features=500,
    margins_are_logs=True,
    typical_calibration=(1.0, -0.5),
)
_WITH_COST = ("cost", *_WEIGHTS, *_VECTORS)

CLASSIFIERS = {
    "svm": Classifier(
        "Linear SVM", linear.svm, ("intercept", *_WITH_COST), is_linear=True, typical_calibration=(2.0, 0.0)
    ),
    "svm-poly": Classifier(
        "SVM with a polynomial kernel", partial(nonlinear.kernel_svm, "poly"), ("degree", "gamma", *_WITH_COST)
    ),
    "svm-rbf": Classifier(
        "SVM with a radial basis function kernel", partial(nonlinear.kernel_svm, "rbf"), ("gamma", *_WITH_COST)
    ),
    "nb": _naive_bayes("Multinomial naive Bayes (NB)", linear.multinomial),
    "nb-bernoulli": _naive_bayes(
        "Bernoulli naive Bayes (NB)", linear.bernoulli, weighting="binary", has_fixed_weighting=True
    ),
    "nb-complement": _naive_bayes("Complement naive Bayes (NB)", linear.complement),
    "logistic": Classifier(
        "Logistic regression", linear.logistic, ("intercept", *_WITH_COST), is_linear=True, margins_are_logs=True
    ),
    "knn": Classifier(
        "k nearest neighbours", nonlinear.nearest_neighbours, ("neighbours", "distance_weighted", *_WEIGHTS, *_VECTORS)
    ),
    "c45": Classifier("C4.5 decision tree", nonlinear.tree, weighting="binary"),
}


def linear_names() -> list[str]:
    return [name for name, classifier in CLASSIFIERS.items() if classifier.is_linear]


def classifier_name(setting: str, value: Any) -> str:
    """Check a classifier. Return its name if it is built in, or a `Plugin` for an estimator or `module:name`."""
    if not (hasattr(value, "fit") or is_reference(value) or isinstance(value, Plugin)):
        return check_choice(setting, value, CLASSIFIERS)
    plugin = as_plugin(setting, value)
    if not (hasattr(plugin.target, "fit") or callable(plugin.target)):
        raise unusable(setting, str(plugin), "a scikit-learn classifier")
    return plugin


def classifier_named(name: str | None) -> Classifier:
    if isinstance(name, Plugin):
        return Classifier(str(name), partial(nonlinear.own_classifier, name), (*_WEIGHTS, *_VECTORS))
    return CLASSIFIERS[name or "svm"]
