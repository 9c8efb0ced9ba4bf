"""Learns a new label from only its own examples. Ordinary stories serve as weak negative examples."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logsumexp, softmax

from urdutc.features.arrays import Floats
from urdutc.model.parameters import Parameters
from urdutc.training.adapting.change import Change, Directions, Fit, Loss, WordBlock, at_length
from urdutc.training.adapting.material import Material

_PENALTY = 0.14
_NEGATIVE_WEIGHT, _ORDINARY_WEIGHT, _STAND_IN_WEIGHT = 0.5, 0.07, 0.15
_PROBABLY_BELONGS = -1.5  # log-odds above which an ordinary story is no longer a negative example
_ROUNDS = 3
_MOST_ROWS_IN_ALL = 120_000  # a limit on rows times labels, because the time depends on that product
_TERM_LENGTH, _LEAST_TERM_LENGTH, _VECTOR_LENGTH, _NEIGHBOUR_LENGTH, _BIAS_LENGTH = 3.0, 0.9, 3.0, 6.0, 3.0
_TAG_LENGTH, _LIKE_TAGS_LENGTH = 4.5, 4.0
_LEAD_POWER = 5  # so that only the one or two tags that are most like the label count
_KEY_WORDS = 40
_NEIGHBOUR_POWER = 3  # of the cosine, so that only close neighbours of a key word count


def with_new_labels(parameters: Parameters, names: list[str], material: Material) -> Parameters:
    """Add the new labels. Each one's weights start as a mix of the weights of the labels that its examples get now."""
    logits = material.logits(parameters.weights, parameters.bias)[: material.examples]
    examples = material.membership[:, len(parameters.labels) :].T
    mixes = examples @ softmax(logits, axis=1) / examples.sum(axis=1, keepdims=True)
    return replace(
        parameters,
        labels=[*parameters.labels, *names],
        weights=np.vstack([parameters.weights, mixes @ parameters.weights]),
        bias=np.append(parameters.bias, mixes @ parameters.bias),
    )


def with_labels_learned(parameters: Parameters, material: Material, places: list[int], base: Parameters) -> Parameters:
    """Learn each of the labels at `places` separately, against the base's other labels."""
    weights, bias = parameters.weights.copy(), parameters.bias.copy()
    logits, emphasis = material.logits(weights, bias), term_emphasis(base)
    for place in material.one_by_one(places):
        rivals = [rival for rival in range(len(base.labels)) if rival != place]
        log_odds = logits[:, place] - logsumexp(logits[:, rivals], axis=1)
        is_new = place >= len(base.labels)
        by_term, added_bias = learn_label(material, log_odds, place, emphasis, is_new, len(places))
        weights[place] += by_term
        bias[place] += added_bias
    return replace(parameters, weights=weights, bias=bias)


def learn_label(
    material: Material, start: Floats, place: int, emphasis: Floats, is_new: bool, labels: int
) -> tuple[Floats, float]:
    """Return the change to one label's weights and bias. `start` has the label's current log-odds for each row.

    If very many `labels` are being learned, each sees its own examples and only a sample of the other rows.
    """
    step = 1 + material.rows * labels // _MOST_ROWS_IN_ALL
    is_seen = (np.arange(material.rows) + place) % step == 0
    is_seen[: material.examples] |= material.membership[:, place]
    material, start = material.of_rows(is_seen), start[is_seen]
    is_example = np.arange(material.rows) < material.examples
    targets = np.zeros(material.rows)
    targets[: material.examples] = material.membership[:, place]
    weights = np.where(targets, 1, step * material.by_kind(_NEGATIVE_WEIGHT, _ORDINARY_WEIGHT, _STAND_IN_WEIGHT))
    change = Change(material, _directions(material, targets > 0, emphasis), 1)
    for turn in range(_ROUNDS):
        is_unknown = is_new and turn == 0
        is_used = is_example | is_unknown | (start + change.logits()[:, 0] < _PROBABLY_BELONGS)
        change.fit(logistic_loss(start, targets, np.where(is_used, weights, 0.0)), _PENALTY)
    [by_term], [bias] = change.folded()
    return by_term, bias


def logistic_loss(start: Floats, targets: Floats, weights: Floats) -> Loss:
    def loss(added: Floats) -> Fit:
        log_odds = start + added[:, 0]
        value, probability = weights @ (np.logaddexp(0, log_odds) - targets * log_odds), expit(log_odds)
        bend = (weights * probability * (1 - probability))[:, None]
        return Fit(float(value), (weights * (probability - targets))[:, None], lambda step: bend * step)

    return loss


def term_emphasis(base: Parameters) -> Floats:
    """Return how much each term says about any of the base's labels. The median term has 1, and so has a new term."""
    spread = np.linalg.norm(base.weights - base.weights.mean(axis=0), axis=0)
    if not spread.any():
        return np.ones_like(spread)
    return np.sqrt(np.where(spread > 0, spread / np.median(spread[spread > 0]), 1))


def _directions(material: Material, is_positive: NDArray[np.bool_], emphasis: Floats) -> Directions:
    """Return the directions in which the label's weights may change.

    The cheapest changes are to the label's key words, their close neighbours, whole subjects and the ready tags.
    """
    keyness = _keyness(material, is_positive) * emphasis
    keyness /= keyness.max() or 1
    columns = np.unique(material.vectors[: material.examples].indices)
    words = material.words
    key_words = np.argsort(-keyness[words.columns], kind="stable")[:_KEY_WORDS]
    cosines = np.maximum(words.unit_vectors @ words.unit_vectors[key_words].T, 0)
    neighbours = cosines**_NEIGHBOUR_POWER * keyness[words.columns[key_words]]
    word_blocks = [
        at_length(material, words.vectors, _VECTOR_LENGTH),
        WordBlock(neighbours, _NEIGHBOUR_LENGTH),
        at_length(material, words.by_tag, _TAG_LENGTH),
        at_length(material, _like_tags(material, is_positive), _LIKE_TAGS_LENGTH),
    ]
    return Directions(columns, _LEAST_TERM_LENGTH + _TERM_LENGTH * keyness[columns], word_blocks, _BIAS_LENGTH)


def _like_tags(material: Material, is_positive: NDArray[np.bool_]) -> Floats:
    """Return one direction: a mix of the ready tags on which the label's examples score higher than the other rows."""
    margins = material.vectors[:, material.words.columns] @ material.words.by_tag
    lead = np.maximum(margins[is_positive].mean(axis=0) - margins[~is_positive].mean(axis=0), 0)
    return material.words.by_tag @ (lead**_LEAD_POWER)[:, None]


def _keyness(material: Material, is_positive: NDArray[np.bool_]) -> Floats:
    """Return p ln(p / q) for each term.

    p is the share of the label's examples that have the term, and q is the share of the other rows that have it.
    """
    inside = material.vectors[is_positive].getnnz(axis=0) / is_positive.sum()
    outside = (material.vectors[~is_positive].getnnz(axis=0) + 2) / max((~is_positive).sum(), 1)
    return inside * np.log(np.maximum(inside / outside, 1))
