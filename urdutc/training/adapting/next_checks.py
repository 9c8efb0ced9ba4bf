"""Which unlabelled stories a person should check next, to improve a new label."""

import numpy as np

from urdutc.features.arrays import Floats, Integers

ENOUGH_EXAMPLES = 10  # enough for a first model that has the new label
NEXT_CHECKS = 20
# The best stories to check have this lead. It is a little above 0, because a story that belongs to the label teaches
# more than one that doesn't.
_MOST_DOUBTFUL_LEAD = 0.5


def distance_from_border(probabilities: Floats, place: int) -> Floats:
    """How far each story is from the border between the label at `place` and its best rival, in log-odds."""
    logs = np.log(np.maximum(probabilities, 1e-30))
    lead = logs[:, place] - np.delete(logs, place, axis=1).max(axis=1)
    return np.where(probabilities.any(axis=1), np.abs(lead - _MOST_DOUBTFUL_LEAD), np.inf)


def most_worth_checking(distances: Floats) -> Integers:
    nearest = np.argsort(distances, kind="stable")[:NEXT_CHECKS]
    return nearest[np.isfinite(distances[nearest])]
