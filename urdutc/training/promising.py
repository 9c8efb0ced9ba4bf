"""Uses held-out documents to find how sure a model must be to reach each precision."""

import math

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats
from urdutc.model.promise import Thresholds, least_score

_PRECISIONS = [*(np.arange(50, 100) / 100).tolist(), 0.995]
_STANDARD_ERRORS = 1.0
_MOST_ERRORS_IN_A_PART = 1.2  # one part may have this many times the errors that the precision allows


def thresholds_for(scores: Floats, is_right: NDArray[np.bool_]) -> Thresholds:
    """For each precision, find the lowest score at which the labels reach it, with a safety margin.

    The margin is one standard error of a Wilson interval. So a few right labels are not enough for a high precision.
    """
    order = np.argsort(-scores, kind="stable")
    scores, count = scores[order], np.arange(1, len(scores) + 1)
    share, squared = np.cumsum(is_right[order]) / count, _STANDARD_ERRORS**2
    spread = _STANDARD_ERRORS * np.sqrt(share * (1 - share) / count + squared / (4 * count**2))
    least_share = (share + squared / (2 * count) - spread) / (1 + squared / count)
    least_share[:-1][scores[:-1] == scores[1:]] = 0  # a threshold can't separate equal scores
    reached = ((precision, np.flatnonzero(least_share >= precision)) for precision in _PRECISIONS)
    return tuple((precision, math.floor(scores[at[-1]] * 1e6) / 1e6) for precision, at in reached if len(at))


def thresholds_in_every_part(scores: Floats, is_right: NDArray[np.bool_], parts: NDArray[np.str_]) -> Thresholds:
    """Like `thresholds_for`, but raise each threshold until every group of sources comes near the precision.

    Otherwise an easy group could hide the errors in a hard one.
    """
    by_part = [thresholds_for(scores[parts == part], is_right[parts == part]) for part in np.unique(parts)]
    thresholds = []
    for precision, least in thresholds_for(scores, is_right):
        near = 1 - _MOST_ERRORS_IN_A_PART * (1 - precision)
        if math.isfinite(highest := max(least, *(least_score(each, near) for each in by_part))):
            thresholds.append((precision, highest))
    return tuple(thresholds)
