"""Giving one of a model's labels a new name."""

import copy
from dataclasses import replace

from urdutc.model.card import LABEL_COLUMNS
from urdutc.model.model import Model, scorer_of


def with_label_renamed(model: Model, old: str, new: str) -> Model:
    def renamed(labels: list[str]) -> list[str]:
        return [new if label == old else label for label in labels]

    card = copy.deepcopy(model.card)
    for holder, key in [(card["data"], "labels"), *((card, key) for key in LABEL_COLUMNS if key in card)]:
        holder[key] = dict(zip(renamed(list(holder[key])), holder[key].values(), strict=True))
    for key in ("new_labels", "added_labels") if "base" in card else ():
        card["base"][key] = renamed(card["base"][key])
    return Model(replace(scorer_of(model).parameters, labels=renamed(model.labels)), card)
