"""A change to a linear model's weights, and the search for the best one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from urdutc.features.arrays import Floats, Integers
from urdutc.training.adapting.material import Material

_MOST_STEPS, _TOLERANCE = 30, 0.01


class Fit(NamedTuple):
    """A loss at one point, as a function of the rows' logits."""

    value: float
    gradient: Floats  # (rows, labels)
    curvature: Callable[[Floats], Floats]  # the Hessian's product with a step in the logits


Loss = Callable[[Floats], Fit]  # its argument is what a change adds to the logits


class WordBlock(NamedTuple):
    """Directions along which the weights of many words change together."""

    matrix: Floats  # (words with a vector, directions)
    length: float  # the matrix counts as multiplied by this


@dataclass(frozen=True)
class Directions:
    """The ways in which a label's weights may change. The longer a direction is, the less a move along it costs."""

    columns: Integers  # terms whose weights may change one by one
    lengths: Floats  # (columns,)
    word_blocks: list[WordBlock]
    bias_length: float = 0.0


class Change:
    """A change to the weights of several labels, stored as an amount along each direction.

    The amounts start at zero, and each call of `fit` continues from the last one.
    """

    def __init__(self, material: Material, directions: Directions, labels: int) -> None:
        self._material, self._directions = material, directions
        # Scale the features so that an average row has length 1, whatever the base's weighting and calibration are.
        self._unit = 1 / _mean_length(material)
        self._bias_unit = directions.bias_length / material.sharpness.mean()
        rows = sparse.diags(material.sharpness * self._unit) @ material.vectors
        self._sparse = (rows[:, directions.columns] @ sparse.diags(directions.lengths)).tocsr()
        words = rows[:, material.words.columns]
        by_words = [words @ block.matrix * block.length for block in directions.word_blocks]
        self._dense = np.column_stack([*by_words, material.sharpness * self._bias_unit])
        self._amounts = np.zeros((self._sparse.shape[1] + self._dense.shape[1], labels))

    def logits(self) -> Floats:
        """Return what the change adds to the logits of each row."""
        return self._logits(self._amounts)

    def fit(self, loss: Loss, penalty: float) -> None:
        """Minimizes the loss plus `penalty` times the sum of the squared amounts."""

        shape = self._amounts.shape
        last_point, last_fit = np.empty(0), loss(self.logits())

        def fit_at(point: Floats) -> Fit:
            nonlocal last_point, last_fit
            if not np.array_equal(point, last_point):
                last_point, last_fit = point.copy(), loss(self._logits(point.reshape(shape)))
            return last_fit

        def objective(point: Floats) -> tuple[float, Floats]:
            fit = fit_at(point)
            return fit.value + penalty * float(point @ point), self._by_amount(fit.gradient) + 2 * penalty * point

        def curvature(point: Floats, step: Floats) -> Floats:
            return self._by_amount(fit_at(point).curvature(self._logits(step.reshape(shape)))) + 2 * penalty * step

        options = {
            "maxiter": _MOST_STEPS,
            "gtol": _TOLERANCE * self._material.examples**0.5,
            "initial_trust_radius": 10,
        }
        found = minimize(
            objective, self._amounts.ravel(), jac=True, hessp=curvature, method="trust-ncg", options=options
        )
        self._amounts = found.x.reshape(shape)

    def folded(self) -> tuple[Floats, Floats]:
        """Return the change as weights (labels, terms) and a bias (labels,), which can be added to the model's own."""
        directions, material = self._directions, self._material
        by_term, by_words, [by_bias] = np.split(self._amounts, [len(directions.columns), -1])
        weights = np.zeros((material.vectors.shape[1], self._amounts.shape[1]))
        weights[directions.columns] = by_term * directions.lengths[:, None]
        for block in directions.word_blocks:
            own, by_words = np.split(by_words, [block.matrix.shape[1]])
            weights[material.words.columns] += block.matrix @ (own * block.length)
        return weights.T * self._unit, by_bias * self._bias_unit

    def _logits(self, amounts: Floats) -> Floats:
        by_term, others = np.split(amounts, [self._sparse.shape[1]])
        return self._sparse @ by_term + self._dense @ others

    def _by_amount(self, by_logit: Floats) -> Floats:
        return np.vstack([self._sparse.T @ by_logit, self._dense.T @ by_logit]).ravel()


def _mean_length(material: Material) -> float:
    lengths = material.sharpness * sparse.linalg.norm(material.vectors, axis=1)
    return float(lengths[: material.examples].mean()) or 1.0


def at_length(material: Material, word_directions: Floats, length: float) -> WordBlock:
    """Scale the directions, so that an average row's projection onto them is `length` times as long as the row."""
    reach = np.linalg.norm(material.vectors[:, material.words.columns] @ word_directions, axis=1).mean()
    own = sparse.linalg.norm(material.vectors, axis=1).mean()
    return WordBlock(word_directions, length * own / reach if reach else 0)
