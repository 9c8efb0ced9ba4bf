import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from tests.support import COMMERCE, ENGLISH, SPORTS
from urdutc import Document
from urdutc.experiments.evaluation import evaluate
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix, weighted_auc
from urdutc.experiments.significance import corrected_t_test, holm


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth, scores = rng.choice(3, 80, p=[0.6, 0.25, 0.15]), rng.multinomial(8, [1 / 3] * 3, 80) / 8
    found = averages(confusion_matrix(truth, scores.argmax(axis=1), 3))
    for average in ("macro", "micro"):
        assert found[f"{average}_f1"] == pytest.approx(metrics.f1_score(truth, scores.argmax(axis=1), average=average))
    assert weighted_auc(truth, scores) == pytest.approx(
        metrics.roc_auc_score(truth, scores, multi_class="ovr", average="weighted")
    )


def test_calibration_error():
    assert calibration_error(np.array([0.95, 0.95, 0.55, 0.55]), np.array([True, True, False, False])) == pytest.approx(
        0.3
    )


def test_the_corrected_test_widens_the_plain_one():
    differences = np.array([0.01, 0.03, -0.01, 0.02, 0.05])
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_t_test(differences, 0).p_value == pytest.approx(plain.pvalue)
    corrected = corrected_t_test(differences, 1 / 4)
    assert corrected.high - corrected.mean == pytest.approx(1.5 * (plain.confidence_interval().high - 0.02))
    assert corrected_t_test(np.zeros(5), 1 / 4).p_value == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_declined_is_wrong_and_other_labels_are_left_out(ready):
    rows = [(SPORTS, "Sports"), (ENGLISH, "sports"), (COMMERCE, "commerce"), (SPORTS, "weather"), (SPORTS, None)]
    documents = [Document(number, text, label=label) for number, (text, label) in enumerate(rows)]
    result = evaluate(ready, documents, ["sports", "commerce"])
    assert (result.accuracy, result.macro_f1) == pytest.approx((2 / 3, (1 + 2 / 3) / 2))
    assert (result.left_out, result.unlabelled, result.declined) == (1, 1, {"not_urdu": 1})
    assert evaluate(ready, documents).accuracy == 0.5
    assert [(document.id, prediction.reason) for document, prediction in result.errors] == [(1, "not_urdu")]
