"""A tagger's scores, computed from each document's true labels and the labels that it was given."""

from typing import Any

from urdutc.experiments.label_sets import Marks, interval, resampled_scores, set_scores
from urdutc.experiments.metrics import calibration_error
from urdutc.features.arrays import Floats

# The calibration error ignores probabilities below this. Nearly all are close to 0, and they would hide the error of
# the ones that matter.
_LEAST_PROBABILITY = 0.1


def tagger_scores(names: list[str], truth: Marks, given: Marks, probabilities: Floats) -> dict[str, Any]:
    """Return the scores as a dict of fields for an `Evaluation`."""
    scores, resampled = set_scores(truth, given), resampled_scores(truth, given)
    same_as = {"micro_f1": "set_micro_f1", "macro_f1": "set_macro_f1", "accuracy": "whole_set"}
    matters = probabilities >= _LEAST_PROBABILITY
    right_counts = (truth & given).sum(axis=0).tolist()
    given_counts, true_counts = given.sum(axis=0).tolist(), truth.sum(axis=0).tolist()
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
            for name, hits, count, support in zip(names, right_counts, given_counts, true_counts, strict=True)
        },
        "confusion": {"rows": [], "columns": [], "counts": []},
    }
