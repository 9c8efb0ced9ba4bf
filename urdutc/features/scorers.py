"""The scorers by name, and the ranking of terms by their scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.errors import Message, SettingError
from urdutc.features import formulas
from urdutc.features.arrays import Floats
from urdutc.features.cfs import search_subset
from urdutc.features.count_table import CountTable, divide
from urdutc.plugins import Plugin, as_plugin, is_reference
from urdutc.validation import check_choice, check_count, unusable

PRIORS = ("documents", "mass", "frequency")
AGGREGATIONS = ("max", "avg", "sum")
CFS_CANDIDATES = 1000


@dataclass(frozen=True)
class ScorerOptions:
    """If they are set, `prior` and `aggregation` override the scorer's own defaults."""

    prior: str | None = None
    aggregation: str | None = None
    cfs_candidates: int = CFS_CANDIDATES
    min_df: int = 1


Scorer = Callable[[CountTable, ScorerOptions], Floats]


@dataclass(frozen=True)
class _Whole:
    """A scorer whose formula gives one score for each term, from the whole table."""

    formula: Callable[[CountTable], Floats]

    def __call__(self, table: CountTable, options: ScorerOptions) -> Floats:
        return self.formula(table)


@dataclass(frozen=True)
class _Local:
    """A scorer whose formula scores each term for each class. The scores of the classes are then aggregated."""

    formula: Callable[[CountTable], Floats]
    aggregation: str = "max"
    imbalance_aware: bool = False  # Yang's X form: the local score is divided by the class's prior

    def __call__(self, table: CountTable, options: ScorerOptions) -> Floats:
        default_prior = "mass" if self.imbalance_aware else "documents"
        prior = table.prior(options.prior or default_prior)
        local = divide(self.formula(table), prior) if self.imbalance_aware else self.formula(table)
        aggregation = options.aggregation or self.aggregation
        if aggregation == "max":
            return local.max(axis=0)
        if aggregation == "avg":
            return (local * prior).sum(axis=0)
        return local.sum(axis=0)


def _cross_entropy(table: CountTable, options: ScorerOptions) -> Floats:
    return formulas.expected_cross_entropy(table, table.prior(options.prior or "documents"))


def _subset(table: CountTable, options: ScorerOptions) -> Floats:
    """Score by CFS.

    The subset's n terms score n, n - 1, ..., 1 in the order that they were added. The others score 0.
    """
    members, _ = search_subset(table, options.cfs_candidates)
    scores = np.zeros(table.matrix.shape[1])
    scores[members] = np.arange(len(members), 0, -1)
    return scores


YANG = {
    "ig-ovr": _Local(formulas.local_information_gain),
    "chi-ovr": _Local(formulas.local_chi_square),
    "mi": _Local(formulas.mutual_information),
    "df": _Local(formulas.document_frequency),
    "gini": _Local(formulas.gini_index, "sum"),
    "dia": _Local(formulas.dia_association),
    "cmfs": _Local(formulas.comprehensive_measurement),
    "ocfs": _Local(formulas.orthogonal_centroid, "sum"),
    "dfpfs": _Local(formulas.poisson_deviation),
}
X_FORMS = {name: name.removesuffix("-ovr") + "x" for name in YANG}

SCORERS: dict[str, Scorer] = {
    "ig": _Whole(formulas.information_gain),
    "chi": _Whole(formulas.chi_square),
    "gr": _Whole(formulas.gain_ratio),
    "su": _Whole(formulas.symmetrical_uncertainty),
    "oner": _Whole(formulas.one_rule),
    "fa": _Whole(formulas.information_gain),  # Weka's filtered evaluator: IG behind a filter that drops nothing
    "cfs": _subset,
    "chi-avg": _Whole(lambda table: _Local(formulas.local_chi_square, "avg")(table, ScorerOptions())),
    "chi-max": _Whole(lambda table: _Local(formulas.local_chi_square, "max")(table, ScorerOptions())),
    **YANG,
    "ece": _cross_entropy,
    **{X_FORMS[name]: replace(scorer, imbalance_aware=True) for name, scorer in YANG.items()},
    "bns": _Local(formulas.binormal_separation),
    "dfs": _Local(formulas.distinguishing_feature, "sum"),
    "ndm": _Local(formulas.normalized_difference),
}


def scorer_name(setting: str, value: Any) -> str:
    """Check a scorer. Return its name if it is built in, or a `Plugin` for a function or `module:name`."""
    if not (callable(value) or is_reference(value) or isinstance(value, Plugin)):
        return check_choice(setting, value, SCORERS)
    if not callable((plugin := as_plugin(setting, value)).target):
        raise unusable(setting, str(plugin), "a function f(X, y) that gives a score for each column")
    return plugin


def _own_scores(plugin: Plugin, table: CountTable, options: ScorerOptions) -> Floats:
    """Run the user's scorer on the counts of the terms that can be selected.

    If it returns a tuple, as scikit-learn's `chi2` does, the first item has the scores.
    """
    columns, scores = _frequent(table, options), np.zeros(table.matrix.shape[1])
    with plugin.blamed("scorer"):
        found = plugin.target(table.matrix[:, columns].astype(np.float64), table.classes.copy()) if len(columns) else []
        found = np.asarray(found[0] if isinstance(found, tuple) else found, float)
    if found.size != len(columns):
        raise SettingError(
            f"{plugin} gave scores of shape {found.shape} for {len(columns)} terms. It must give one score per term."
        )
    scores[columns] = np.where(np.isnan(found), -np.inf, found).ravel()
    return scores


def _frequent(table: CountTable, options: ScorerOptions) -> NDArray[np.intp]:
    if options.min_df > 1:
        return np.flatnonzero(table.document_frequency >= options.min_df)
    return np.flatnonzero(table.document_frequency)  # with weighted documents, a frequency can be below 1


def check_scorer(name: str, options: ScorerOptions) -> None:
    scorer_name("scorer", name)
    check_count("min_df", options.min_df, 1)
    check_count("cfs_candidates", options.cfs_candidates, 1, 10_000)
    if options.prior is not None:
        check_choice("prior", options.prior, PRIORS)
    if options.aggregation is not None:
        check_choice("aggregation", options.aggregation, AGGREGATIONS)
    if (name, options.aggregation) in (("diax", "avg"), ("dia", "sum")):
        fact = f"{name} with the aggregation {options.aggregation} gives every term the score 1."
        raise SettingError(Message(fact, "Set {aggregation} to max."))


def options_read(name: str, options: ScorerOptions) -> set[str]:
    """Return the names of the options that can change this scorer's scores."""
    if isinstance(name, Plugin):
        return set()
    scorer = SCORERS[name]
    if isinstance(scorer, _Local):
        has_prior = scorer.imbalance_aware or (options.aggregation or scorer.aggregation) == "avg"
        return {"aggregation", "prior"} if has_prior else {"aggregation"}
    return {"ece": {"prior"}, "cfs": {"cfs_candidates"}}.get(name, set())


@dataclass(frozen=True)
class Ranking:
    """`order` lists the terms that can be selected, the best first. If scores tie, the earlier column comes first."""

    scores: Floats
    order: NDArray[np.intp]

    def top(self, count: int | str) -> NDArray[np.intp]:
        """Return the best `count` terms, or "all" of them, in column order."""
        return np.sort(self.order if isinstance(count, str) else self.order[:count])


def score_terms(table: CountTable, name: str, options: ScorerOptions) -> Floats:
    """Return a score for each term, of shape (V,). A term that is in no document scores 0."""
    check_scorer(name, options)
    if isinstance(name, Plugin):
        return _own_scores(name, table, options)
    scorer = SCORERS[name]
    scores = scorer(table, options) if scorer is _subset else table.for_each_term(lambda part: scorer(part, options))
    return np.where(table.document_frequency > 0, scores, 0)


def rank_terms(table: CountTable, name: str, options: ScorerOptions) -> Ranking:
    scores = score_terms(table, name, options)
    eligible = _frequent(table, options)
    eligible = eligible[scores[eligible] > 0] if name == "cfs" else eligible
    return Ranking(scores, eligible[np.argsort(-scores[eligible], kind="stable")])
