"""Renaming a model's labels, and removing some of them."""

import copy
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from urdutc.model.card import LABEL_COLUMNS
from urdutc.model.model import Model, parameters_of


def with_labels_renamed(model: Model, renamed: Callable[[str], str]) -> Model:
    parameters = replace(parameters_of(model), labels=list(map(renamed, model.labels)))
    return Model(parameters, _card_with(model.card, renamed))


def without_labels(model: Model, unwanted: Collection[str]) -> Model:
    """Return the model without these labels. A text that would have had one of them gets the next best label."""
    parameters = parameters_of(model)
    kept = [place for place, label in enumerate(model.labels) if label not in unwanted]
    further, promise = parameters.further, parameters.promise
    if further:
        further = replace(further, thresholds=tuple(further.thresholds[place] for place in kept))
    if promise:
        promise = replace(promise, unmeasured=tuple(kept.index(place) for place in promise.unmeasured if place in kept))
    parameters = replace(
        parameters,
        labels=[model.labels[place] for place in kept],
        weights=parameters.weights[kept],
        bias=parameters.bias[kept],
        further=further,
        promise=promise,
    )
    return Model(parameters, _card_with(model.card, lambda label: None if label in unwanted else label))


def _card_with(card: dict[str, Any], renamed: Callable[[str], str | None]) -> dict[str, Any]:
    """Return a copy of the card with its labels renamed. A label whose new name is None is left out."""
    card = copy.deepcopy(card)
    for holder, key in [(card["data"], "labels"), *((card, key) for key in LABEL_COLUMNS if key in card)]:
        holder[key] = {name: value for label, value in holder[key].items() if (name := renamed(label))}
    if "base" in card:
        for key in ("new_labels", "added_labels"):
            card["base"][key] = list(filter(None, map(renamed, card["base"][key])))
    return card
