"""Which unlabelled stories a person should check next, to improve a new label."""

import numpy as np

from urdutc.features.arrays import Floats, Integers

ENOUGH_EXAMPLES = 10  # for a first model with the label
NEXT_CHECKS = 20
_MOST_DOUBTFUL_LEAD = 0.5  # a little inside the label, since a story that belongs teaches more than one that doesn't


def distance_from_border(probabilities: Floats, place: int) -> Floats:
    """How far each story is from the border between the label at `place` and its best rival, in log-odds."""
    logs = np.log(np.maximum(probabilities, 1e-30))
    lead = logs[:, place] - np.delete(logs, place, axis=1).max(axis=1)
    return np.where(probabilities.any(axis=1), np.abs(lead - _MOST_DOUBTFUL_LEAD), np.inf)


def most_worth_checking(distances: Floats) -> Integers:
    nearest = np.argsort(distances, kind="stable")[:NEXT_CHECKS]
    return nearest[np.isfinite(distances[nearest])]
