"""Turning margins into probabilities, fitted on documents that the classifier didn't see."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import f1_score

from urdutc.classifiers.linear import LINEAR
from urdutc.errors import InputError
from urdutc.features.chunks import Integers
from urdutc.features.table import Floats
from urdutc.model.parameters import Calibration
from urdutc.training.dataset import Dataset
from urdutc.training.fitting import Fit, document_weights
from urdutc.training.folds import Split, group_splits, stratified_splits
from urdutc.training.recipe import Recipe

_FOLDS = 5
_ENOUGH_HELD_OUT = 5000
_LEAST_HELD_OUT = 10
# Used when there is too little to hold out, and as the start and the weak prior of a fit.
_TYPICAL = {"svm": Calibration(2.0, 0.0), "nb": Calibration(1.0, -0.5), "nb-bernoulli": Calibration(1.0, -0.5)}


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    method: str
    scores: dict[str, float]


def _splits(dataset: Dataset, groups: Integers, seed: int) -> tuple[list[Split], str]:
    """Whole sources where there are several, since new text will come from yet another. Else folds."""
    classes = dataset.classes
    if dataset.sources.max() < 2 * _FOLDS:
        splits, how = group_splits(dataset.sources.astype(str).tolist()), "one source at a time"
    else:
        splits, how = stratified_splits(classes, dataset.sources, _FOLDS, seed), "several whole sources at a time"
    splits = [s for s in splits if len(s.test) <= len(s.train) and len(set(classes[s.train])) == len(dataset.labels)]
    if sum(len(split.test) for split in splits) < _LEAST_HELD_OUT:
        folds = min(_FOLDS, int(groups.max()) + 1)
        splits, how = (stratified_splits(classes, groups, folds, seed) if folds > 1 else [], "by cross-validation")
    held_out = np.cumsum([0] + [len(split.test) for split in splits])
    return [split for split, before in zip(splits, held_out, strict=False) if before < _ENOUGH_HELD_OUT], how


def calibrate(dataset: Dataset, groups: Integers, recipe: Recipe) -> Calibrated:
    classifier = recipe.classifier or "svm"
    splits, how = _splits(dataset, groups, recipe.seed)
    parts = []
    for split in splits:
        # A class that would be missing from the training part stays in it.
        stays = ~np.isin(dataset.classes[split.test], dataset.classes[split.train])
        train, test = np.sort(np.r_[split.train, split.test[stays]]), split.test[~stays]
        if not len(test):
            continue
        rows, places = dataset.with_short_forms(test)
        fit = Fit(dataset, train, recipe)
        try:
            problem = fit.problem(fit.space(recipe), recipe, rows)
        except InputError:  # this part has no terms
            continue
        margins = LINEAR[classifier](problem).margins(problem.test)
        parts.append((margins, problem.test.getnnz(axis=1), test[places], rows == test[places]))
    if sum(part[3].sum() for part in parts) < _LEAST_HELD_OUT:
        method = "Too few documents to calibrate: the scores use a typical scale, and are not true probabilities."
        return Calibrated(_TYPICAL[classifier], method, {})

    margins, matches, documents, whole = map(np.concatenate, zip(*parts, strict=True))
    classes = dataset.classes[documents]
    weights = document_weights(dataset, documents, replace(recipe, class_weights={}))
    calibration = fit_calibration(margins, matches, classes, weights * (matches > 0), _TYPICAL[classifier])
    method = f"Probabilities were calibrated on {whole.sum():,} documents, held out {how}."
    if thin := [
        label for label, size in zip(dataset.labels, np.bincount(dataset.classes), strict=True) if size < _FOLDS
    ]:
        method += f" Too thin to calibrate alone, and scaled like the other classes: {', '.join(thin)}."
    truth, predicted = classes[whole], margins[whole].argmax(axis=1)
    scores = {
        "macro_f1": f1_score(truth, predicted, labels=np.unique(truth), average="macro"),
        "accuracy": np.mean(truth == predicted),
    }
    return Calibrated(calibration, method, {name: round(float(score), 4) for name, score in scores.items()})


def fit_calibration(
    margins: Floats, matches: Integers, classes: Integers, weights: Floats, start: Calibration
) -> Calibration:
    """Least log loss against targets softened as in Platt scaling, so that a flawless sample has an optimum."""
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
