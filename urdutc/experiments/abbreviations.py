"""The short names in a report, spelled out."""

from collections.abc import Iterable

from urdutc.features.scorers import X_FORMS

_ALWAYS = {
    "F1": "the harmonic mean of precision and recall; macro-F1 is its mean over the classes, and micro-F1 the accuracy",
    "AUC": "area under the receiver operating characteristic curve, one class against the rest",
}
_NAMES = {
    "ig": "information gain",
    "chi": "chi-square",
    "gr": "gain ratio",
    "su": "symmetrical uncertainty",
    "oner": "one rule",
    "fa": "filtered attribute evaluator",
    "cfs": "correlation-based feature selection",
    "chi-avg": "chi-square, averaged over the classes",
    "chi-max": "chi-square, the maximum over the classes",
    "ig-ovr": "information gain, one class against the rest",
    "chi-ovr": "chi-square, one class against the rest",
    "mi": "mutual information",
    "df": "document frequency",
    "gini": "improved Gini index",
    "dia": "Darmstadt indexing approach association factor",
    "cmfs": "comprehensive measurement feature selection",
    "ocfs": "orthogonal centroid feature selection",
    "dfpfs": "deviation from Poisson feature selection",
    "ece": "expected cross-entropy",
    "bns": "bi-normal separation",
    "dfs": "distinguishing feature selector",
    "ndm": "normalized difference measure",
    **{x_form: f"{plain}, divided by the class's prior" for plain, x_form in X_FORMS.items()},
    "svm": "linear support vector machine; C is its cost of an error",
    "svm-poly": "support vector machine with a polynomial kernel",
    "svm-rbf": "support vector machine with a radial basis function kernel",
    "nb": "multinomial naive Bayes",
    "nb-bernoulli": "Bernoulli naive Bayes",
    "nb-complement": "complement naive Bayes",
    "logistic": "logistic regression",
    "knn": "k nearest neighbours",
    "c45": "the C4.5 decision tree",
    "tfidf": "term frequency times inverse document frequency",
}


def spelled_out(used: Iterable[str]) -> dict[str, str]:
    return _ALWAYS | {name: _NAMES[name] for name in used if name in _NAMES}
