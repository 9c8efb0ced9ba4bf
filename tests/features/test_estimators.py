import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from tests.support import invented
from urdutc import C45Classifier, Preprocessor, TermSelector, UrduVectorizer

TEXTS, LABELS = [d.text for d in invented()], [d.label for d in invented()]


@estimator_checks.parametrize_with_checks([TermSelector(k=2), C45Classifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
        "estimator_repr",
    ],
)
def test_the_checks_that_apply_to_a_vectorizer(check):
    getattr(estimator_checks, f"check_{check}")("UrduVectorizer", UrduVectorizer())


def test_vectors_equal_scikit_learns_sublinear_tfidf():
    ours, theirs = (
        UrduVectorizer().fit(TEXTS[:5]),
        TfidfVectorizer(analyzer=Preprocessor(), sublinear_tf=True).fit(TEXTS[:5]),
    )
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
    restored = pickle.loads(pickle.dumps(ours))
    assert np.allclose(restored.transform([*TEXTS, None]).toarray(), theirs.transform([*TEXTS, ""]).toarray())


def test_pairs_subwords_and_counts():
    vectorizer = UrduVectorizer(weighting="counts", pairs=True, subwords=True)
    counts = vectorizer.fit_transform(["گول کا گول", "میچ"]).toarray()
    first = {term: count for term, count in zip(vectorizer.get_feature_names_out(), counts[0], strict=True) if count}
    grams = "_گ گو ول ل_ _گو گول ول_ _گول گول_ _گول_".split()
    assert first == {"گول": 2, "گول گول": 1} | {f"[{gram}]": 2 for gram in grams}


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(UrduVectorizer(weighting="binary"), TermSelector(), C45Classifier())
    search = GridSearchCV(clone(pipeline), {"termselector__k": [1, 50], "termselector__scorer": ["ig", "chi"]}, cv=3)
    assert search.fit(TEXTS, LABELS).best_params_["termselector__k"] == 50
    assert len(search.best_estimator_[:-1].get_feature_names_out()) == 50
