"""Building on a tagger. Its labels are independent, so only those that disagree with the examples are changed."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from urdutc.features.arrays import Floats
from urdutc.model.parameters import Parameters, Tagging
from urdutc.training.adapting.corrections import LEAST_LEAD, insistent_fit
from urdutc.training.adapting.material import Material
from urdutc.training.adapting.new_labels import learn_label, logistic_loss, term_emphasis

_NEW_TAG_LEAD = -4.0  # a new tag starts as one that few stories have


def with_tags_learned(
    base: Parameters, tagging: Tagging, material: Material, names: list[str], added: list[int], base_documents: int
) -> Parameters:
    """Learn the added tags, and then the corrections.

    `names` has the base's labels and then the new ones. `added` has the indices of the added tags that have examples.
    """
    old, new = len(base.labels), len(names) - len(base.labels)
    weights = np.vstack([base.weights, np.zeros((new, len(base.terms)), np.float32)])
    bias, matches = np.r_[base.bias, np.zeros(new)], np.maximum(material.vectors.getnnz(axis=1), 1)
    offset = _NEW_TAG_LEAD + logit(tagging.threshold) - tagging.length_offset * np.log(matches).mean()
    tagging = replace(tagging, offsets=(*tagging.offsets, *[round(float(offset), 4)] * new))

    def leads() -> Floats:
        """Return how far each row's log-odds are above the threshold, for each tag."""
        margins = material.vectors @ weights.T + bias
        return tagging.log_odds(margins, matches, base.calibration) - logit(tagging.threshold)

    start, emphasis = leads(), term_emphasis(base)
    for place in material.one_by_one(added):
        by_term, added_bias = learn_label(material, start[:, place], place, emphasis, place >= old, len(added))
        weights[place] += by_term
        bias[place] += added_bias

    # Someone who lists examples of a new tag has not said that they lack the other tags.
    is_added = np.isin(np.arange(len(names)), added)
    sizes = material.membership.sum(axis=1)
    has_only_added = (sizes > 0) & (sizes == material.membership[:, is_added].sum(axis=1))
    is_judged, start = is_added | ~has_only_added[:, None], leads()
    is_disputed = is_judged & _is_unlearned(start[: material.examples], material.membership)
    for place in np.flatnonzero(is_disputed.any(axis=0)).tolist():
        truth, judged = material.membership[:, place], is_judged[:, place]
        weights[place] += _correction(material, start[:, place], truth, judged, base_documents)
    return replace(base, labels=names, weights=tagging.in_steps(weights), bias=bias.astype(np.float32), tagging=tagging)


def _is_unlearned(leads: Floats, truth: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.where(truth, leads, -leads) < LEAST_LEAD


def _correction(
    material: Material, start: Floats, truth: NDArray[np.bool_], is_judged: NDArray[np.bool_], base_documents: int
) -> Floats:
    targets = expit(start)
    targets[: material.examples][is_judged] = truth[is_judged]

    def unlearned(added: Floats) -> NDArray[np.bool_]:
        return is_judged & _is_unlearned((start + added[:, 0])[: material.examples], truth)

    return insistent_fit(
        material, 1, base_documents, lambda weights: logistic_loss(start, targets, weights), unlearned
    )[0]
