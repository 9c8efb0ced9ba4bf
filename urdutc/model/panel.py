"""A main model and further models that label the same texts. Models that preprocess alike share that work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from urdutc.errors import Message, ModelFileError, SettingError
from urdutc.model.deciders import decider_of
from urdutc.model.decisions import Choice, Decisions
from urdutc.model.model import Model, choice_for, is_tagger, load, parameters_of, predictor_of, vocabulary_of
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import UNREADABLE
from urdutc.model.predictor import Predictor, Scores, read_alike
from urdutc.model.ready import READY_MODELS, model_path
from urdutc.text.values import as_texts
from urdutc.validation import check_choice

NAME_STYLES = {"key": "name", "urdu": "urdu_name", "iptc": "code"}  # maps each style to an attribute of the label
_OWN_KEYS = ("id", "label", "confidence", "scores", "reason", "labels", "headline", "review")


@dataclass(frozen=True)
class Wishes:
    """The caller's settings for each of a panel's models, and the names to write for each model's labels."""

    choices: list[Choice]
    names: list[list[str]]


@dataclass(frozen=True)
class Verdicts:
    main: Decisions
    also: dict[str, list[list[str]]]  # for each further model, each text's labels


class Panel:
    """Runs several models on the same texts. It can be shared between threads, and pickled."""

    def __init__(self, model: Model, also: Mapping[str, Model] | None = None) -> None:
        self.model, self.also = model, dict(also or {})
        self._models = [model, *self.also.values()]
        parameters = [parameters_of(each) for each in self._models]
        self._deciders = list(map(decider_of, parameters))
        self._predictors: list[tuple[list[int], Predictor]] = []
        for places in _groups_that_read_alike(parameters):
            if len(places) == 1:
                predictor = predictor_of(self._models[places[0]])
            else:
                predictor = Predictor(*(parameters[place] for place in places))
            self._predictors.append((places, predictor))

    def __reduce__(self) -> tuple[Any, ...]:
        return Panel, (self.model, self.also)

    def wishes(
        self,
        labels: Sequence[str] | None = None,
        min_confidence: float = 0.0,
        precision: float | None = None,
        names: str = "key",
    ) -> Wishes:
        """Check the caller's settings, and return them. `labels` and `min_confidence` apply only to the main model."""
        choices = [choice_for(self.model, labels, min_confidence, precision)]
        choices += [
            choice_for(model, precision=precision, name=f"The model {name}") for name, model in self.also.items()
        ]
        detail = NAME_STYLES[check_choice("names", names, NAME_STYLES)]
        written = [_written_names(model, detail) for model in self._models]
        return Wishes(
            choices, [[own[place] for place in choice.places] for own, choice in zip(written, choices, strict=True)]
        )

    def decide(self, texts: Sequence[str | None], wishes: Wishes) -> Verdicts:
        cleaned = as_texts(texts)
        scores: dict[int, Scores] = {}
        for places, predictor in self._predictors:
            scores.update(zip(places, predictor.score_each(cleaned), strict=True))
        main, *others = (
            replace(decider.decide(scores[place], wishes.choices[place]), names=wishes.names[place])
            for place, decider in enumerate(self._deciders)
        )
        also = zip(self.also.items(), others, strict=True)
        return Verdicts(main, {name: _sure_labels(model, decisions) for (name, model), decisions in also})


def _groups_that_read_alike(parameters: list[Parameters]) -> list[list[int]]:
    groups: list[list[int]] = []
    for place, own in enumerate(parameters):
        if group := next((group for group in groups if read_alike(parameters[group[0]], own)), None):
            group.append(place)
        else:
            groups.append([place])
    return groups


def with_unreadable(verdicts: Verdicts, texts: Sequence[str | None]) -> Verdicts:
    """Give the reason "unreadable" to each text that is None, which stands for a document that couldn't be read."""
    reasons = verdicts.main.reasons
    unreadable = {place: UNREADABLE for place in reasons if texts[place] is None}
    return replace(verdicts, main=replace(verdicts.main, reasons=reasons | unreadable))


def _sure_labels(model: Model, decisions: Decisions) -> list[list[str]]:
    """Return a further model's labels. It has no `review` column, so a main label that needs review is left out."""
    sets = decisions.label_sets()
    if decisions.review is None or is_tagger(model):
        return sets
    return [labels[1:] if is_unsure else labels for labels, is_unsure in zip(sets, decisions.review, strict=True)]


def _written_names(model: Model, detail: str) -> list[str]:
    """Return the name to write for each label.

    A label keeps its key if it lacks that kind of name, or if another label would get the same name.
    """
    names = [getattr(label, detail) or label.name for label in vocabulary_of(model)]
    counts = Counter(names)
    return [name if counts[name] == 1 else key for name, key in zip(names, model.labels, strict=True)]


def load_further_models(names_or_paths: Iterable[str]) -> dict[str, Model]:
    """Load the models. Each one's key is the name of its column or JSON key in the output."""
    models: dict[str, Model] = {}
    for given in dict.fromkeys(names_or_paths):
        name = Path(given).stem
        if name in models or name in _OWN_KEYS or name.startswith(("score_", "label_", "confidence_")):
            fact = f"The labels of {given} would be written under {name!r}, and the output already uses that name."
            raise SettingError(Message(fact, "Rename the file that you give as {also}."))
        if not Path(model_path(given)).exists():
            fact = f"{given}: can't open the model. It is not a file, and not one of {', '.join(READY_MODELS)}."
            raise ModelFileError(Message(fact, "Give {also} once for each model."))
        models[name] = load(given)
    return models
