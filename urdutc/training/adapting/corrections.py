"""Learning corrections: it changes the weights until the examples get their labels, while other stories keep theirs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from urdutc.features.arrays import Floats
from urdutc.model.parameters import FurtherLabels, Parameters
from urdutc.training.adapting.change import Change, Directions, Fit, Loss, at_length
from urdutc.training.adapting.material import Material
from urdutc.training.training_part import FURTHER_LABEL_WEIGHT

_ORDINARY_WEIGHT, _STAND_IN_WEIGHT = 0.3, 0.1
# Each setting moves from its first value to its second as the examples' share of all the documents (the examples and
# the base's own) goes from 0 to 1.
_PENALTY, _VECTOR_LENGTH, _HINT_LENGTH = (0.1, 0.3), (0.3, 1.5), (0.0, 3.0)
# An example that isn't learned yet gets more weight in the next round. But if very many are unlearned, some of their
# labels are probably wrong, so there is only one round.
_ROUNDS, _MORE_WEIGHT, _MOST_TO_INSIST_ON = 5, 4.0, 500
LEAST_LEAD = 0.5  # the lead in logits that a corrected label needs, so that later corrections don't undo it


def with_corrections_learned(parameters: Parameters, material: Material, base_documents: int) -> Parameters:
    start, examples = material.logits(parameters.weights, parameters.bias), material.examples
    targets = softmax(start, axis=1)
    targets[:examples] = _example_targets(material)

    def unlearned(added: Floats) -> NDArray[np.bool_]:
        return _unlearned(material, start[:examples], (start + added)[:examples], parameters.further)

    loss = partial(_cross_entropy, start, targets)
    added = insistent_fit(material, len(parameters.labels), base_documents, loss, unlearned)
    return replace(parameters, weights=parameters.weights + added.astype(np.float32))


def insistent_fit(
    material: Material,
    labels: int,
    base_documents: int,
    loss: Callable[[Floats], Loss],
    unlearned: Callable[[Floats], NDArray[np.bool_]],
) -> Floats:
    """Fit the corrections in rounds, and return the change to the weights.

    `loss` takes each row's weight, and returns a loss function. `unlearned` takes what the change adds to the logits,
    and marks the examples that are still wrong. Those get more weight in the next round.
    """
    weights, share = _row_weights(material, base_documents), material.examples / (material.examples + base_documents)
    change = Change(material, _directions(material, share), labels)
    rounds = _ROUNDS if unlearned(change.logits()).sum() <= _MOST_TO_INSIST_ON else 1
    for _ in range(rounds):
        change.fit(loss(weights), _between(_PENALTY, share))
        if not (is_unlearned := unlearned(change.logits())).any():
            break
        weights[: material.examples][is_unlearned] *= _MORE_WEIGHT
    return change.folded()[0]


def _row_weights(material: Material, base_documents: int) -> Floats:
    """Return each row's weight.

    Ordinary stories keep the base's answers from changing. Together, they never weigh more than the base's documents.
    """
    weights = material.by_kind(1, _ORDINARY_WEIGHT, _STAND_IN_WEIGHT)
    weights[material.examples :] *= min(1, base_documents / weights[material.examples :].sum())
    return weights


def _directions(material: Material, share: float) -> Directions:
    columns = np.unique(material.vectors[: material.examples].indices)
    by_vectors = at_length(material, material.words.vectors, _between(_VECTOR_LENGTH, share))
    by_hints = at_length(material, material.words.by_topic, _between(_HINT_LENGTH, share))
    return Directions(columns, np.ones(len(columns)), [by_vectors, by_hints])


def _between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + share * (ends[1] - ends[0])


def _example_targets(material: Material) -> Floats:
    targets = np.where(material.membership, FURTHER_LABEL_WEIGHT, 0.0)
    targets[np.arange(material.examples), material.main] = 1
    return targets / targets.sum(axis=1, keepdims=True)


def _cross_entropy(start: Floats, targets: Floats, weights: Floats) -> Loss:
    weighted = targets * weights[:, None]

    def loss(added: Floats) -> Fit:
        logs = log_softmax(start + added, axis=1)
        probabilities = np.exp(logs)
        scaled = probabilities * weights[:, None]

        def curvature(step: Floats) -> Floats:
            return scaled * (step - (probabilities * step).sum(axis=1, keepdims=True))

        return Fit(-float((weighted * logs).sum()), scaled - weighted, curvature)

    return loss


def _unlearned(material: Material, before: Floats, after: Floats, further: FurtherLabels | None) -> NDArray[np.bool_]:
    """Mark the examples whose main label is still wrong, or that keep their old, wrong label as a further label."""
    rows = np.arange(material.examples)
    others = np.where(material.membership, -np.inf, after)
    is_wrong = (after.argmax(axis=1) != material.main) | (after[rows, material.main] < others.max(axis=1) + LEAST_LEAD)
    if further is None:
        return is_wrong
    earlier = before.argmax(axis=1)
    is_kept = further.apply(after - after.max(axis=1, keepdims=True))[rows, earlier]
    return is_wrong | (is_kept & ~material.membership[rows, earlier])
