"""Each formula, written out again for one term at a time with plain arithmetic."""

import json
from math import exp, log, log2
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import shared
from urdutc import SettingError, TermSelector
from urdutc.features.cfs import search_subset
from urdutc.features.count_table import CountTable
from urdutc.features.scorers import SCORERS, X_FORMS

SIZES = [5, 3, 2]
TERMS = [[4, 1, 0], [1, 1, 1], [0, 3, 0], [2, 0, 2]]  # documents with the term, by class
N, K, V = 10, 3, 4
MASS = [7, 5, 3]
X = np.array([[int(row < term[c]) for term in TERMS] for c, size in enumerate(SIZES) for row in range(size)])
Y = np.repeat(range(K), SIZES)
PER_TERM = [name for name in SCORERS if name != "cfs"]


def scores(name, matrix=X, classes=Y, **options):
    return TermSelector(name, **options).fit(matrix, classes).scores_


def entropy(counts):
    return -sum(count / sum(counts) * log2(count / sum(counts)) for count in counts if count)


def gain(present, sizes):
    absent = [size - count for size, count in zip(sizes, present, strict=True)]
    return entropy(sizes) - sum(present) / N * entropy(present) - sum(absent) / N * entropy(absent)


def poisson(a, b, c, d):
    z = exp(-(a + b) / N)
    expected = [(a + c) * (1 - z), (b + d) * (1 - z), (a + c) * z, (b + d) * z]
    return sum((o - e) ** 2 / e for o, e in zip((a, b, c, d), expected, strict=True))


def quantile(rate):
    return NormalDist().inv_cdf(min(max(rate, 0.0005), 0.9995))


LOCAL = {
    "ig-ovr": (max, lambda a, b, c, d, m: gain([a, b], [a + c, b + d])),
    "chi-ovr": (max, lambda a, b, c, d, m: N * (a * d - b * c) ** 2 / ((a + c) * (b + d) * (a + b) * (c + d))),
    "mi": (max, lambda a, b, c, d, m: log(a * N / ((a + b) * (a + c))) if a else 0),
    "df": (max, lambda a, b, c, d, m: a),
    "gini": (sum, lambda a, b, c, d, m: (a / (a + c)) ** 2 * (a / (a + b)) ** 2),
    "dia": (max, lambda a, b, c, d, m: a / (a + b)),
    "cmfs": (max, lambda a, b, c, d, m: (a + 1) / (m + V) * (a + 1) / (a + b + K)),
    "ocfs": (sum, lambda a, b, c, d, m: (a + c) / N * (a / (a + c) - (a + b) / N) ** 2),
    "dfpfs": (max, lambda a, b, c, d, m: poisson(a, b, c, d)),
    "ece": (sum, lambda a, b, c, d, m: a / N * log(a / (a + b) / ((a + c) / N)) if a else 0),
    "bns": (max, lambda a, b, c, d, m: abs(quantile(a / (a + c)) - quantile(b / (b + d)))),
    "dfs": (sum, lambda a, b, c, d, m: a / (a + b) / (c / (a + c) + b / (b + d) + 1)),
    "ndm": (max, lambda a, b, c, d, m: abs(a / (a + c) - b / (b + d)) / (min(a / (a + c), b / (b + d)) or 0.001)),
}


def local(name, term):
    cells = [(a, sum(term) - a, n - a, N - n - sum(term) + a, m) for a, n, m in zip(term, SIZES, MASS, strict=True)]
    return np.array([LOCAL[name][1](*cell) for cell in cells])


@pytest.mark.parametrize("name", LOCAL)
def test_per_class_formulas(name):
    assert scores(name) == pytest.approx([LOCAL[name][0](local(name, term)) for term in TERMS])


@pytest.mark.parametrize("name", X_FORMS)
def test_x_forms_divide_by_the_prior(name):
    for options, prior in (({}, np.array(MASS) / 15), ({"prior": "documents"}, np.array(SIZES) / N)):
        assert scores(X_FORMS[name], **options) == pytest.approx(
            [LOCAL[name][0](local(name, t) / prior) for t in TERMS]
        )


def test_aggregations():
    chi = np.array([local("chi-ovr", term) for term in TERMS])
    assert scores("chi-max") == pytest.approx(chi.max(axis=1))
    assert scores("chi-avg") == pytest.approx(chi @ SIZES / N)
    assert scores("chix", aggregation="avg") == pytest.approx(chi.sum(axis=1))
    with pytest.raises(SettingError, match="every term the score 1"):
        scores("diax", aggregation="avg")


def test_whole_table_formulas():
    gains = np.array([gain(term, SIZES) for term in TERMS])
    splits = np.array([entropy([sum(term), N - sum(term)]) for term in TERMS])
    assert scores("ig") == pytest.approx(gains)
    assert scores("fa") == pytest.approx(gains)
    assert scores("gr") == pytest.approx(gains / splits)
    assert scores("su") == pytest.approx(2 * gains / (entropy(SIZES) + splits))
    assert scores("oner") == pytest.approx([60, 50, 80, 50])
    assert scores("chi")[[0, 2]] == pytest.approx([2 * (1.5**2 / 2.5 + 0.5**2 / 1.5 + 1), 10])


def test_cfs_drops_a_redundant_term():
    matrix = np.column_stack([Y == 0, Y == 0, Y == 1, X[:, 1]])
    assert TermSelector("cfs").fit(matrix, Y).get_support(indices=True).tolist() == [0, 2]


@given(st.integers(0, 2**31), st.sampled_from(PER_TERM))
def test_scores_are_finite_and_depend_on_presence_alone(seed, name):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, 4, (12, 7)) * (rng.random((12, 7)) < rng.random())
    matrix[:, 0], matrix[:, 1] = 0, 1
    classes, order = rng.integers(0, 3, 12), rng.permutation(12)
    found = scores(name, matrix, classes)
    assert np.isfinite(found).all() and found[0] == 0
    assert scores(name, (matrix > 0)[order], 2 - classes[order]) == pytest.approx(found, abs=1e-9)


def test_against_weka():
    matrix, expected = pd.read_csv(shared("weka/matrix.csv")), pd.read_csv(shared("weka/scores.csv"))
    classes = matrix.pop("class").to_numpy()
    for name, column in {
        "ig": "ig",
        "gr": "gr",
        "chi": "chi",
        "su": "su",
        "oner": "oner_train",
        "fa": "filtered",
    }.items():
        assert np.abs(scores(name, matrix, classes) - expected[column]).max() < 1e-9
    subset, merit = search_subset(CountTable.count(matrix.to_numpy(), classes), 1000)
    weka = json.loads(shared("weka/summary.json").read_text())["cfs"]
    assert (sorted(subset), merit) == (weka["subset"], pytest.approx(weka["merit"], abs=1e-9))
