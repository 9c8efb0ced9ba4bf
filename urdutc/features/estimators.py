"""The vectorizer and the selector as scikit-learn estimators."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from urdutc.errors import InputError, SettingError, check_choice
from urdutc.features.counting import count_terms
from urdutc.features.scorers import CFS_CANDIDATES, ScorerOptions, rank_terms
from urdutc.features.table import CountTable
from urdutc.features.weighting import WEIGHTINGS, inverse_document_frequency, weigh_matrix
from urdutc.text.preprocessor import Preprocessor, as_texts


class UrduVectorizer(TransformerMixin, BaseEstimator):
    """Texts to a sparse matrix. `weighting` is binary, counts or tfidf (sublinear, rows of unit length).

    `pairs` adds neighbouring words, and `subwords` character 2- to 5-grams. The other parameters are
    `Preprocessor`'s. After `fit`, `vocabulary_` maps terms to columns and `idf_` has their weights.
    """

    def __init__(
        self,
        *,
        weighting: str = "tfidf",
        pairs: bool = False,
        subwords: bool = False,
        stem: bool = False,
        stopwords: str = "default",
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
        steps = ("stem", "stopwords", "normalizer", "tokenizer", "keep_diacritics", "language")
        self.preprocessor_ = Preprocessor(**{step: getattr(self, step) for step in steps})
        names, counts = self._count(X)
        if not names:
            raise InputError("The texts have no terms: they are empty, or hold only stopwords.")
        self.vocabulary_ = {name: column for column, name in enumerate(names)}
        self.idf_ = inverse_document_frequency(counts.getnnz(axis=0), counts.shape[0])
        return weigh_matrix(self.weighting, counts, self.idf_)

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        names, counts = self._count(X)
        columns = np.array([self.vocabulary_.get(name, -1) for name in names], int)
        known = counts[:, columns >= 0]
        shape = counts.shape[0], len(self.vocabulary_)
        counts = sparse.csr_matrix((known.data, columns[columns >= 0][known.indices], known.indptr), shape)
        return weigh_matrix(self.weighting, counts, self.idf_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def _count(self, X: Iterable[str]) -> tuple[list[str], Any]:
        terms, counts = count_terms(as_texts(X), self.preprocessor_, self.pairs, self.subwords)
        return list(map(terms.name, range(len(terms)))), counts

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class TermSelector(SelectorMixin, BaseEstimator):
    """Keeps the `k` best columns (or "all") by any scorer. A value other than 0 means that a term is present.

    After `fit`, `scores_` has one score per column. A column that is all zeros is never kept.
    """

    def __init__(
        self,
        scorer: str = "ig",
        k: int | str = 500,
        *,
        prior: str | None = None,
        aggregation: str | None = None,
        cfs_candidates: int = CFS_CANDIDATES,
    ) -> None:
        self.scorer = scorer
        self.k = k
        self.prior = prior
        self.aggregation = aggregation
        self.cfs_candidates = cfs_candidates

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        if self.k != "all" and not (isinstance(self.k, Integral) and self.k > 0):
            raise SettingError(f'k should be a positive whole number or "all", not {self.k!r}.')
        options = ScorerOptions(self.prior, self.aggregation, self.cfs_candidates)
        self.ranking_ = rank_terms(CountTable.count(X, y), self.scorer, options)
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
