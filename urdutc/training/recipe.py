"""All the settings of one model. docs/training.md explains each."""

import math
import os
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.errors import SettingError, check_choice
from urdutc.features.scorers import CFS_CANDIDATES, ScorerOptions, check_scorer
from urdutc.features.weighting import WEIGHTINGS
from urdutc.text.preprocessor import Preprocessor

SMALL_CORPUS = 1000  # documents; below this, Zia et al. advise naive Bayes
_BAYES_FEATURES, _WORD_FEATURES, _RICH_FEATURES = 500, 5000, 60_000

# name: (kind, least, most)
_RANGES: dict[str, tuple[Any, float, float]] = {
    "cfs_candidates": (Integral, 1, 10_000),
    "concentration": (Real, 0, 10),
    "cost": (Real, 1e-9, math.inf),
    "neighbours": (Integral, 1, math.inf),
    "degree": (Integral, 1, 20),
    "balance": (Real, 0, 1),
    "seed": (Integral, 0, 2**32 - 1),
}


@dataclass(frozen=True)
class Recipe:
    language: str = "ur"
    normalizer: str = "default"
    keep_diacritics: bool = False
    tokenizer: str = "default"
    stopwords: str = "default"
    stem: bool = False

    pairs: bool = False
    subwords: bool = False
    drop_numbers: bool = False

    scorer: str = "ig"
    features: int | str | None = None
    prior: str | None = None
    aggregation: str | None = None
    cfs_candidates: int = CFS_CANDIDATES

    weighting: str | None = None
    concentration: float = 0.0

    title_rows: bool = False
    balance: float = 0.0
    class_weights: dict[str, float] = field(default_factory=dict)

    classifier: str | None = None
    cost: float = 1.0
    intercept: bool = True
    neighbours: int = 13
    distance_weighted: bool = False
    degree: int = 1
    gamma: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        # Plain values, which a card and a journal can store, in place of numpy's numbers and of paths.
        for name, value in vars(self).items():
            plain = (
                value.item()
                if hasattr(value, "item")
                else os.fspath(value)
                if isinstance(value, os.PathLike)
                else value
            )
            object.__setattr__(self, name, plain)
        object.__setattr__(self, "class_weights", {str(label): float(w) for label, w in self.class_weights.items()})
        check_scorer(self.scorer, self.scorer_options())
        check_choice("classifier", self.classifier or "svm", CLASSIFIERS)
        check_choice("weighting", self.weighting or "tfidf", WEIGHTINGS)
        if self.features not in (None, "all") and not (isinstance(self.features, Integral) and self.features > 0):
            raise SettingError(f"features should be a positive whole number or all, not {self.features!r}.")
        for name, (kind, least, most) in _RANGES.items():
            if not (isinstance(value := getattr(self, name), kind) and least <= value <= most):
                whole = "whole " if kind is Integral else ""
                raise SettingError(f"{name} should be a {whole}number from {least} to {most}, not {value!r}.")
        if not 0 <= (self.gamma or 0) < math.inf:
            raise SettingError(f"gamma should be 0 (for 1 / features) or more, not {self.gamma}.")
        if not all(0 < weight < math.inf for weight in self.class_weights.values()):
            raise SettingError("Each class weight should be a number above 0.")

    def preprocessor(self) -> Preprocessor:
        return Preprocessor(
            stem=self.stem,
            stopwords=self.stopwords,
            normalizer=self.normalizer,
            tokenizer=self.tokenizer,
            keep_diacritics=self.keep_diacritics,
            language=self.language,
        )

    def scorer_options(self) -> ScorerOptions:
        return ScorerOptions(self.prior, self.aggregation, self.cfs_candidates)

    def settled(self, documents: int) -> "Recipe":
        """With the classifier, feature count and weighting filled in where they were left open."""
        classifier = self.classifier or ("nb" if documents < SMALL_CORPUS else "svm")
        usual = _BAYES_FEATURES if classifier.startswith("nb") else _WORD_FEATURES
        features = self.features or (_RICH_FEATURES if self.pairs or self.subwords else usual)
        weighting = "binary" if classifier == "nb-bernoulli" else self.weighting or CLASSIFIERS[classifier].weighting
        return replace(self, classifier=classifier, features=features, weighting=weighting)
