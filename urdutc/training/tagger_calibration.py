"""Turns a tagger's margins into probabilities. This is fitted on documents that the tagger was not trained on."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from urdutc.features.arrays import Floats, Integers
from urdutc.model.parameters import BEND_AT, Calibration, Tagging
from urdutc.model.promise import Promise
from urdutc.training.calibration import NOT_CALIBRATED, Calibrated, calibration_method
from urdutc.training.dataset import Dataset
from urdutc.training.further_labels import middle_of_best
from urdutc.training.held_out import HeldOut, hold_out
from urdutc.training.promising import thresholds_in_every_part
from urdutc.training.recipe import Recipe
from urdutc.training.tagger_fitting import fit_tagger, tag_places

_TYPICAL_SHARPNESS, _TYPICAL_THRESHOLD = 4.0, 0.4
# With true probabilities, the best threshold is half of the F1 that it gives.
_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
_LARGEST_ROUNDING = 0.35  # The largest weight step, in log-odds. The rounding error is under a third of it.


def calibrate_tagger(dataset: Dataset, groups: Integers, recipe: Recipe, vector_length: float) -> Calibrated:
    """`vector_length` is the mean length of the documents' term vectors."""
    places = tag_places(dataset)
    if (held := hold_out(dataset, groups, recipe, fit_tagger)) is None or not held.known_terms.any():
        calibration = Calibration(_TYPICAL_SHARPNESS)
        tagging = Tagging(
            _TYPICAL_THRESHOLD, (0.0,) * len(places), 0.0, _weight_step(_TYPICAL_SHARPNESS, vector_length)
        )
        return Calibrated(calibration, NOT_CALIBRATED, tagging=tagging)

    truth, is_scored = dataset.membership[held.documents][:, places], held.known_terms > 0
    calibration, tagging = _fit(held.margins[is_scored], held.known_terms[is_scored], truth[is_scored])
    probabilities = tagging.probabilities(held.margins, held.known_terms, calibration)
    probabilities[~held.is_answered] = 0
    probabilities, truth = probabilities[held.is_whole], truth[held.is_whole]
    step = _weight_step(float(calibration.factor(held.known_terms).mean()), vector_length)
    tagging = replace(tagging, threshold=_best_threshold(probabilities, truth), weight_step=step)

    given = probabilities >= tagging.threshold
    right, both = (given & truth).sum(axis=0), given.sum(axis=0) + truth.sum(axis=0)
    f1 = {dataset.labels[p]: round(float(2 * right[n] / both[n]), 4) for n, p in enumerate(places) if truth[:, n].any()}
    parts = np.array(dataset.held_out_parts or [""] * len(groups), str)[held.documents[held.is_whole]]
    return Calibrated(
        calibration,
        calibration_method(dataset, held),
        _scores(held, float(2 * right.sum() / max(both.sum(), 1)), list(f1.values())),
        f1,
        tagging=tagging,
        promise=Promise(thresholds_in_every_part(probabilities[given], truth[given], parts[given.nonzero()[0]])),
    )


def _scores(held: HeldOut, micro_f1: float, by_label: list[float]) -> dict[str, float]:
    macro_f1 = sum(by_label) / max(len(by_label), 1)
    return {"micro_f1": round(micro_f1, 4), "macro_f1": round(macro_f1, 4), "documents": int(held.is_whole.sum())}


def _weight_step(factor: float, vector_length: float) -> float:
    """Return the step to which the weights are rounded. It is a power of two, so that its multiples are exact."""
    return float(2 ** np.floor(np.log2(_LARGEST_ROUNDING / (factor * vector_length))))


def _best_threshold(probabilities: Floats, truth: NDArray[np.bool_]) -> float:
    """Return the threshold with the best micro-F1. If several tie, take the middle one."""
    given = (probabilities >= threshold for threshold in _THRESHOLDS)
    f1 = np.array([(each & truth).sum() / max(int(each.sum() + truth.sum()), 1) for each in given])
    return _THRESHOLDS[middle_of_best(f1)]


def _fit(margins: Floats, matches: Integers, truth: NDArray[np.bool_]) -> tuple[Calibration, Tagging]:
    """Find the calibration and the offsets with the lowest log loss.

    The targets are softened as in Platt scaling. Otherwise a sample without errors would have no optimum.

    All labels share one offset. A separate offset would learn how common its label is in the held-out sources.
    """
    positives, negatives = truth.sum(), (~truth).sum()
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    usual_length = float(np.log(matches).mean())
    length = (np.log(matches) - usual_length)[:, None]
    start, penalty = np.array([np.log(_TYPICAL_SHARPNESS), 0, 0, 0, 0]), np.array([0.1, 5.0, 0.1, 1.0, 1.0])

    def loss(point: Floats) -> tuple[float, Floats]:
        log_sharpness, exponent, offset, length_offset, bend = point
        scaled = margins * np.exp(log_sharpness + exponent * length)
        straight = scaled + offset + length_offset * length
        below = np.minimum(straight - BEND_AT, 0)
        log_odds = straight + bend * below
        error = expit(log_odds) - targets
        by_straight = error * (1 + bend * (below < 0))
        by_factor, by_row = (by_straight * scaled).sum(axis=1), by_straight.sum(axis=1)
        gradient = np.r_[by_factor.sum(), by_factor @ length, by_row.sum(), by_row @ length, (error * below).sum()]
        misfit = (np.logaddexp(0, log_odds) - targets * log_odds).sum()
        return misfit + penalty @ (point - start) ** 2, gradient + 2 * penalty * (point - start)

    bounds = [(-6.0, 6.0), (-1.5, 1.0), (-50.0, 50.0), (-10.0, 10.0), (0.0, 5.0)]
    best = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x.tolist()
    log_sharpness, exponent, offset, length_offset, bend = best
    calibration = Calibration(round(float(np.exp(log_sharpness - exponent * usual_length)), 6), round(exponent, 4))
    offsets = (round(offset - length_offset * usual_length, 4),) * truth.shape[1]
    return calibration, Tagging(_TYPICAL_THRESHOLD, offsets, round(length_offset, 4), 1.0, round(bend, 4))
