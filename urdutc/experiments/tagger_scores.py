"""A tagger's scores, from which labels each document has and which it was given."""

from typing import Any

from urdutc.experiments.label_sets import Marks, interval, resampled_scores, set_scores
from urdutc.experiments.metrics import calibration_error
from urdutc.features.arrays import Floats

_LEAST_PROBABILITY = 0.1  # nearly all are close to 0, and would hide the error of those that matter


def tagger_scores(names: list[str], truth: Marks, given: Marks, probabilities: Floats) -> dict[str, Any]:
    """The fields of an Evaluation."""
    scores, resampled = set_scores(truth, given), resampled_scores(truth, given)
    same_as = {"micro_f1": "set_micro_f1", "macro_f1": "set_macro_f1", "accuracy": "whole_set"}
    matters = probabilities >= _LEAST_PROBABILITY
    counts = (marks.sum(axis=0).tolist() for marks in (truth & given, given, truth))
    return scores | {
        "micro_f1": scores["set_micro_f1"],
        "macro_f1": scores["set_macro_f1"],
        "accuracy": float((truth == given).all(axis=1).mean()),
        "calibration_error": calibration_error(probabilities[matters], truth[matters]),
        "intervals": {name: interval(resampled[same_as.get(name, name)]) for name in (*same_as, *scores)},
        "per_class": {
            name: {
                "precision": hits / max(count, 1),
                "recall": hits / max(support, 1),
                "f1": 2 * hits / max(count + support, 1),
                "support": support,
            }
            for name, hits, count, support in zip(names, *counts, strict=True)
        },
        "confusion": {"rows": [], "columns": [], "counts": []},
    }
