import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.svm import SVC

import urdutc
from tests.support import invented, shared
from urdutc import C45Classifier
from urdutc.classifiers import catalog
from urdutc.classifiers.c45_tree import error_estimator
from urdutc.classifiers.fold_vectors import FoldVectors
from urdutc.classifiers.linear import Linear
from urdutc.training.recipe import Recipe


def predict(name, train, classes, test, **settings):
    train, test = (sparse.csr_matrix(rows, dtype=float) for rows in (train, test))
    vectors = FoldVectors(train, np.array(classes), np.ones(len(classes)), Recipe(**settings), test)
    return catalog.CLASSIFIERS[name].run(vectors)[0].tolist()


def test_c45_prefers_gain_ratio_to_gain():
    classes = np.array([0] * 10 + [1] * 10)
    even = [1] * 8 + [0] * 2 + [1] * 2 + [0] * 8  # gain 0.278, ratio 0.278
    skewed = [1] * 4 + [0] * 16  # gain 0.236, ratio 0.328
    tree = C45Classifier(prune=False).fit(np.column_stack([even, skewed, [0, 1] * 10]), classes)
    assert tree.tests_[0][0] == 1


def test_c45_prunes_noise_and_splits_numbers():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 3))
    classes = (values[:, 1] > -0.5) ^ (rng.random(300) < 0.05)
    tree = C45Classifier().fit(values, classes)
    assert tree.tree_size_ == 3
    assert tree.tests_[0][:2] == (1, pytest.approx(-0.5, abs=0.05))
    assert error_estimator(0.25)([6, 0]) == pytest.approx(6 * (1 - 0.25 ** (1 / 6)))


def test_c45_grows_deeper_than_pythons_recursion_limit():
    matrix = sparse.vstack([sparse.eye(1100).tocsr()[np.repeat(range(1100), 3)], sparse.csr_matrix((3400, 1100))])
    classes = [1] * 3300 + [0] * 3400
    assert C45Classifier().fit(matrix, classes).predict(matrix).tolist() == classes


def test_knn_counts_ties_and_can_weight_by_distance():
    assert predict("knn", [[1], [3], [3], [9]], [0, 1, 1, 0], [[2]], neighbours=1) == [1]
    assert predict("knn", [[1], [5], [5]], [0, 1, 1], [[1.5]], neighbours=3) == [1]
    assert predict("knn", [[1], [5], [5]], [0, 1, 1], [[1.5]], neighbours=3, distance_weighted=True) == [0]


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
@pytest.mark.parametrize("kept_rows", [10, 10_000])
def test_kernels_agree_with_libsvms_own(kernel, kept_rows, monkeypatch):
    monkeypatch.setattr("urdutc.classifiers.nonlinear.MOST_KERNEL_ROWS", kept_rows)
    rng = np.random.default_rng(0)
    rows, classes = (rng.random((150, 40)) < rng.random(40) ** 4).astype(float), rng.integers(0, 3, 100)
    expected = SVC(kernel=kernel, degree=2, gamma=0.5).fit(rows[:100], classes).predict(rows[100:]).tolist()
    assert predict(f"svm-{kernel}", rows[:100], classes, rows[100:], degree=2, gamma=0.5) == expected


@pytest.fixture
def weka():
    matrix = pd.read_csv(shared("weka/matrix.csv"))
    expected = pd.read_csv(shared("weka/predictions.csv")).drop(columns="row").map(lambda name: int(name[1]))
    return matrix.drop(columns="class").to_numpy(), expected


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pruned", {}),
        ("unpruned", {"prune": False}),
        ("no_raising", {"subtree_raising": False}),
        ("cf001", {"confidence": 0.01}),
        ("pruned_numeric", {"numeric": True}),
    ],
)
def test_c45_against_weka(weka, name, options):
    matrix, expected = weka
    tree, sizes = (
        C45Classifier(**options).fit(matrix, expected["class"]),
        json.loads(shared("weka/summary.json").read_text())[f"j48_{name}"],
    )
    assert (tree.tree_size_, tree.n_leaves_) == (sizes["size"], sizes["leaves"])
    assert tree.predict(matrix).tolist() == expected[f"j48_{name}"].tolist()


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("nb", "nb_multinomial"),
        ("nb-bernoulli", "nb"),
        ("knn", "ibk13"),
        ("svm-rbf", "svm_rbf"),
        ("svm-poly", "svm_poly1"),
    ],
)
def test_the_others_against_weka(weka, name, column):
    matrix, expected = weka
    assert predict(name, matrix, expected["class"], matrix) == expected[column].tolist()


def test_one_function_and_one_entry_add_a_classifier(monkeypatch, tmp_path):
    """As docs/architecture.md shows."""

    def centroids(vectors):
        means = [vectors.train[vectors.classes == number].mean(axis=0) for number in range(vectors.classes.max() + 1)]
        return Linear(np.asarray(np.vstack(means)).T, np.zeros(len(means)))

    monkeypatch.setitem(catalog.CLASSIFIERS, "centroid", catalog.Classifier("Centroids", centroids, is_linear=True))
    documents = invented()
    urdutc.train([d.text for d in documents], [d.label for d in documents], classifier="centroid").save(tmp_path / "m")
    model = urdutc.load(tmp_path / "m")
    assert model.card["summary"].startswith("Centroids") and urdutc.evaluate(model, invented(seed=1)).accuracy > 0.9
    assert urdutc.benchmark(documents, classifiers=["centroid"], features=[50], folds=3).summary.score.min() > 0.8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("cost", "expected"), [(0.01, 0), (100, 1)])
def test_a_higher_cost_makes_logistic_regression_fit_a_rare_class(cost, expected):
    rows, classes = [[1, 0]] * 9 + [[0, 1]], [0] * 9 + [1]
    assert predict("logistic", rows, classes, [[0, 1]], classifier="logistic", cost=cost, intercept=True) == [expected]
