"""Calibration turns margins into probabilities. It is fitted on documents that the classifier was not trained on."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics import f1_score

from urdutc.classifiers.catalog import classifier_named
from urdutc.features.arrays import Floats, Integers
from urdutc.labels import NO_LABEL
from urdutc.model.parameters import Calibration, FurtherLabels, Tagging
from urdutc.model.promise import Promise
from urdutc.training.dataset import Dataset
from urdutc.training.further_labels import fit_rule, given_labels, typical_rule
from urdutc.training.held_out import FOLDS, HeldOut, hold_out
from urdutc.training.promising import thresholds_for
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import document_weights, fit_classifier

NOT_CALIBRATED = "Too few documents to calibrate: the scores use a typical scale, and are not true probabilities."


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    method: str
    scores: dict[str, float] = field(default_factory=dict)
    f1_by_label: dict[str, float] = field(default_factory=dict)
    further: FurtherLabels | None = None  # set only if some document has several labels
    tagging: Tagging | None = None
    promise: Promise | None = None


def calibrate(dataset: Dataset, groups: Integers, recipe: Recipe) -> Calibrated:
    # The typical calibration is used if there are too few documents to hold out. It is also the starting point of the
    # fit, and a weak prior for it.
    typical = Calibration(*classifier_named(recipe.classifier).typical_calibration)
    if (held := hold_out(dataset, groups, recipe, fit_classifier)) is None:
        further = typical_rule(len(dataset.labels)) if dataset.has_label_sets else None
        return Calibrated(typical, NOT_CALIBRATED, further=further)
    weights = document_weights(dataset, held.documents, replace(recipe, class_weights={}))
    weights[held.known_terms == 0] = 0
    calibration = fit_calibration(held.margins, held.known_terms, dataset.classes[held.documents], weights, typical)
    logits = calibration.logits(held.margins, held.known_terms)
    further = fit_rule(logits, dataset.membership[held.documents]) if dataset.has_label_sets else None
    return Calibrated(
        calibration,
        calibration_method(dataset, held),
        _scores(dataset, held, logits, further),
        _f1_by_label(dataset, held),
        further,
        promise=_promise(dataset, held, logits, further),
    )


def calibration_method(dataset: Dataset, held: HeldOut) -> str:
    method = f"Probabilities were calibrated on {held.is_whole.sum():,} documents, held out {held.method}."
    sizes = zip(dataset.labels, dataset.membership.sum(axis=0), strict=True)
    if thin := [label for label, size in sizes if size < FOLDS and label != NO_LABEL]:
        method += f" Too thin to calibrate alone, and scaled like the other classes: {', '.join(thin)}."
    return method


def _promise(dataset: Dataset, held: HeldOut, logits: Floats, further: FurtherLabels | None) -> Promise:
    is_labelled = held.is_whole & held.is_answered
    logits, documents = logits[is_labelled], held.documents[is_labelled]
    best = logits.argmax(axis=1)
    of_main = thresholds_for(softmax(logits, axis=1).max(axis=1), best == dataset.classes[documents])
    if further is None:
        return Promise(of_main)
    excess = further.excess(logits)
    excess[np.arange(len(best)), best] = -1
    return Promise(of_main, thresholds_for(excess[excess >= 0], dataset.membership[documents][excess >= 0]))


def _predicted(held: HeldOut) -> Integers:
    """Return the predicted class of each whole document, or -1 if the model would decline it."""
    return np.where(held.is_answered, held.margins.argmax(axis=1), -1)[held.is_whole]


def _scores(dataset: Dataset, held: HeldOut, logits: Floats, further: FurtherLabels | None) -> dict[str, float]:
    documents = held.documents[held.is_whole]
    truth, predicted = dataset.classes[documents], _predicted(held)
    scores = {
        "macro_f1": f1_score(truth, predicted, labels=np.unique(truth), average="macro"),
        "accuracy": np.mean(truth == predicted),
    }
    if further:
        given = given_labels(further, logits[held.is_whole]) & (predicted >= 0)[:, None]
        scores["set_micro_f1"] = f1_score(dataset.membership[documents], given, average="micro")
    return {name: round(float(score), 4) for name, score in scores.items()} | {"documents": len(documents)}


def _f1_by_label(dataset: Dataset, held: HeldOut) -> dict[str, float]:
    truth, predicted = dataset.classes[held.documents[held.is_whole]], _predicted(held)
    tested = np.unique(truth)
    scores = f1_score(truth, predicted, labels=tested, average=None)
    return {dataset.labels[label]: round(float(score), 4) for label, score in zip(tested, scores, strict=True)}


def fit_calibration(
    margins: Floats, matches: Integers, classes: Integers, weights: Floats, start: Calibration
) -> Calibration:
    """Find the calibration with the lowest log loss.

    The targets are softened as in Platt scaling. Otherwise a sample without errors would have no optimum.
    """
    count, width = margins.shape
    targets = np.full(margins.shape, 1 / (count + 2) / (width - 1))
    targets[np.arange(count), classes] = (count + 1) / (count + 2)
    origin = np.array([np.log(start.sharpness), start.length_exponent])

    def loss(point: Floats) -> float:
        probabilities = Calibration(np.exp(point[0]), point[1]).probabilities(margins, matches)
        misfit = -weights @ (targets * np.log(probabilities + 1e-300)).sum(axis=1)
        return float(misfit + ((point - origin) ** 2).sum()) / count

    best = minimize(loss, origin, method="L-BFGS-B", bounds=[(-8, 8), (-1.5, 1)]).x
    return Calibration(round(float(np.exp(best[0])), 4), round(float(best[1]), 4))
