"""The vectorizer and the selector as scikit-learn estimators."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from urdutc.errors import InputError
from urdutc.features.count_table import CountTable
from urdutc.features.counting import count_all_terms, count_known_terms
from urdutc.features.lookup import TermLookup
from urdutc.features.scorers import CFS_CANDIDATES, ScorerOptions, rank_terms, scorer_name
from urdutc.features.terms import Terms
from urdutc.features.weighting import WEIGHTINGS, inverse_document_frequency, weigh_matrix
from urdutc.text.preprocessor import STEPS, Preprocessor
from urdutc.text.values import as_texts
from urdutc.validation import check_choice, check_feature_count, check_switch


class UrduVectorizer(TransformerMixin, BaseEstimator):
    """Converts texts to a sparse matrix. `weighting` is binary, counts or tfidf (sublinear, with rows of unit length).

    `pairs` adds pairs of neighbouring words, and `subwords` adds character 2- to 5-grams. The other parameters are
    those of `Preprocessor`. After `fit`, `vocabulary_` maps terms to columns, and `idf_` has their weights.
    """

    def __init__(
        self,
        *,
        weighting: str = "tfidf",
        pairs: bool = False,
        subwords: bool = False,
        stem: Any = False,
        stopwords: Any = "default",
        normalizer: str = "default",
        tokenizer: str = "default",
        keep_diacritics: bool = False,
        language: str = "ur",
    ) -> None:
        self.weighting = weighting
        self.pairs = pairs
        self.subwords = subwords
        self.stem = stem
        self.stopwords = stopwords
        self.normalizer = normalizer
        self.tokenizer = tokenizer
        self.keep_diacritics = keep_diacritics
        self.language = language

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None, **fit_params: Any) -> Any:
        check_choice("weighting", self.weighting, WEIGHTINGS)
        self.preprocessor_ = Preprocessor(**{step: getattr(self, step) for step in STEPS})
        pairs, subwords = check_switch("pairs", self.pairs), check_switch("subwords", self.subwords)
        terms, counts = count_all_terms(as_texts(X), self.preprocessor_, pairs, subwords)
        if not len(terms):
            raise InputError("The texts have no terms: they are empty, or hold only stopwords.")
        self._lookup = TermLookup(terms)
        self.vocabulary_ = {terms.name(column): column for column in range(len(terms))}
        self.idf_ = inverse_document_frequency(counts.getnnz(axis=0), counts.shape[0])
        return weigh_matrix(self.weighting, counts, self.idf_)

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        counts = count_known_terms(as_texts(X), self.preprocessor_, self._lookup)
        return weigh_matrix(self.weighting, counts, self.idf_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the lookup out of a pickle, so that later releases can change it. It is rebuilt from the vocabulary."""
        return {name: value for name, value in super().__getstate__().items() if name != "_lookup"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "vocabulary_" in state:
            self._lookup = TermLookup(Terms.from_names(list(self.vocabulary_)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class TermSelector(SelectorMixin, BaseEstimator):
    """Keeps the `k` best columns, or "all". `scorer` is a scorer's name, or a function f(X, y).

    Any value other than 0 means that the term is present. A column is never kept if it is all zeros, or if fewer than
    `min_df` rows have its term. After `fit`, `scores_` has one score per column.
    """

    min_df = 1  # for pickles of 1.0

    def __init__(
        self,
        scorer: str | Callable[..., Any] = "ig",
        k: int | str = 500,
        *,
        prior: str | None = None,
        aggregation: str | None = None,
        cfs_candidates: int = CFS_CANDIDATES,
        min_df: int = 1,
    ) -> None:
        self.scorer = scorer
        self.k = k
        self.prior = prior
        self.aggregation = aggregation
        self.cfs_candidates = cfs_candidates
        self.min_df = min_df

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        check_feature_count("k", self.k)
        options = ScorerOptions(self.prior, self.aggregation, self.cfs_candidates, self.min_df)
        self.ranking_ = rank_terms(CountTable.count(X, y), scorer_name("scorer", self.scorer), options)
        self.scores_ = self.ranking_.scores
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        mask = np.zeros(len(self.scores_), bool)
        mask[self.ranking_.top(self.k)] = True
        return mask

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
