"""The model to build on, and the settings that can go with it."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from urdutc.errors import Message, ModelFileError, SettingError
from urdutc.model.model import Model, is_tagger, load
from urdutc.model.ready import READY_MODELS, model_hash
from urdutc.training.recipe import Recipe, recorded
from urdutc.validation import unusable

BaseModel = Model | str | os.PathLike[str]


@dataclass(frozen=True)
class Base:
    model: Model
    name: str
    sha256: str | None = None  # the hash of its file

    @classmethod
    def of(cls, given: BaseModel) -> "Base":
        if isinstance(given, Model):
            return cls(given, given.card.get("name", "a model that was trained in Python"))
        choices = f"a model file, or one of: {', '.join(READY_MODELS)}"
        if not isinstance(given, str | os.PathLike):
            raise unusable("base", given, choices)
        try:
            return cls(load(given), Path(given).name, model_hash(given))
        except ModelFileError as error:
            raise ModelFileError(Message(str(error), f"Set {{base}} to {choices}.")) from error

    @property
    def documents(self) -> int:
        """How many labelled documents the model has learned from, including those of its own base."""
        card = self.model.card
        return card["data"]["documents"] + card.get("base", {}).get("documents", 0)

    @property
    def added_labels(self) -> list[str]:
        """The labels that this model, or an earlier model that it builds on, added to a base."""
        return self.model.card.get("base", {}).get("added_labels", [])

    def check_settings(self, settings: Mapping[str, Any], independent: bool) -> None:
        """Raise if a setting differs from the base's. The new model must read and weight words as the base does."""
        if independent and not is_tagger(self.model):
            fact = f"{self.name} gives every text one main label, so a model that builds on it can't be a tagger."
            raise SettingError(Message(fact, "Remove {independent}, or set {base} to a tagger, such as tags."))
        asked = recorded(Recipe.of(settings), set())
        own = asdict(Recipe()) | self.model.card["recipe"]
        for name in settings:
            if name != "seed" and asked[name] != own[name]:
                fact = f"A new model keeps the settings of its base, and {self.name} has {name} = {own[name]}."
                raise SettingError(Message(fact, f"Remove {{{name}}}, or remove {{base}} to train from scratch."))
