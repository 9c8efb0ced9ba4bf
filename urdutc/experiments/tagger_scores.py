"""A tagger's scores, from which labels each document has and which it was given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.experiments.metrics import calibration_error
from urdutc.experiments.significance import ALPHA
from urdutc.features.arrays import Floats

Marks = NDArray[np.bool_]  # (documents, labels)
_RESAMPLES = 2000
_LEAST_PROBABILITY = 0.1  # nearly all are close to 0, and would hide the error of those that matter


def tagger_scores(names: list[str], truth: Marks, given: Marks, probabilities: Floats) -> dict[str, Any]:
    """The fields of an Evaluation. Macro-F1 is over the labels that the documents have."""
    right, is_exact = truth & given, (truth == given).all(axis=1)
    counts = np.hstack([right, truth.astype(int) + given]).astype(np.float32)
    is_tested = truth.sum(axis=0) > 0
    micro_f1, macro_f1 = _f1(counts.sum(axis=0, dtype=float), is_tested)
    random, resampled = np.random.RandomState(0), []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.randint(len(truth), size=len(truth)), minlength=len(truth)).astype(np.float32)
        resampled.append((*_f1((times @ counts).astype(float), is_tested), times @ is_exact / len(truth)))
    intervals = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0).T.tolist()
    matters = probabilities >= _LEAST_PROBABILITY
    by_label = zip(
        names, right.sum(axis=0).tolist(), given.sum(axis=0).tolist(), truth.sum(axis=0).tolist(), strict=True
    )
    return {
        "micro_f1": micro_f1,
        "macro_f1": macro_f1,
        "set_micro_f1": micro_f1,
        "set_macro_f1": macro_f1,
        "accuracy": float(is_exact.mean()),
        "calibration_error": calibration_error(probabilities[matters], truth[matters]),
        "intervals": dict(zip(("micro_f1", "macro_f1", "accuracy"), intervals, strict=True)),
        "per_class": {
            name: {
                "precision": hits / max(count, 1),
                "recall": hits / max(support, 1),
                "f1": 2 * hits / max(count + support, 1),
                "support": support,
            }
            for name, hits, count, support in by_label
        },
        "confusion": {"rows": [], "columns": [], "counts": []},
    }


def _f1(counts: Floats, is_tested: Marks) -> tuple[float, float]:
    """Micro and macro, from each label's right answers and then each one's true and given labels together."""
    right, both = np.split(counts, 2)
    is_counted = is_tested & (both > 0)
    macro = np.mean(2 * right[is_counted] / both[is_counted]) if is_counted.any() else 0
    return float(2 * right.sum() / max(both.sum(), 1)), float(macro)
