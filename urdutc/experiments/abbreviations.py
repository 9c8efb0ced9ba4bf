"""The full names of the abbreviations that a report uses."""

from collections.abc import Iterable

from urdutc.classifiers.catalog import CLASSIFIERS, Classifier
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
    "tfidf": "term frequency times inverse document frequency",
}


def spelled_out(used: Iterable[str]) -> dict[str, str]:
    names = _NAMES | {name: _about(classifier) for name, classifier in CLASSIFIERS.items()}
    return _ALWAYS | {name: names[name] for name in used if name in names}


def _about(classifier: Classifier) -> str:
    title = classifier.title.replace("SVM", "support vector machine")
    return f"{title}; C is its cost of an error" if "cost" in classifier.settings else title
