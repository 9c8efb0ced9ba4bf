"""Reports what building on a base has changed, in the new model's card and in advice for the user."""

import difflib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from urdutc.documents import Document, corpus_hash
from urdutc.errors import Message
from urdutc.labels import NO_LABEL, Vocabulary
from urdutc.model.model import Model, decisions_of, is_tagger, parameters_of
from urdutc.training.adapting.base import Base
from urdutc.training.adapting.next_checks import ENOUGH_EXAMPLES
from urdutc.version import __version__

_ENOUGH_UNLABELLED = 300
_MANY_EXAMPLES = 1000
_ALIKE = 0.8
_FEW_EXAMPLES, _CATCHES_UP_AT = 5, 2000  # docs/correcting.md has the measurement
_CALIBRATION = (
    "The probabilities, and the thresholds for a precision, are those of the base. They were not measured again, "
    "so with a precision an added label never counts as sure."
)
_OF_THE_BASE = " of the first base"


def card_of(
    model: Model, base: Base, examples: Sequence[Document], unlabelled: list[str], vocabulary: Vocabulary
) -> dict[str, Any]:
    sizes = Counter(label for example in examples for label in example.labels)
    new_labels = model.labels[len(base.model.labels) :]
    texts = [example.full_text for example in examples]
    before, after = (decisions_of(each, texts + unlabelled).label_sets() for each in (base.model, model))
    wanted = [[label for label in example.labels if label != NO_LABEL] for example in examples]
    is_right = partial(_has_tags, {*base.added_labels, *new_labels}) if is_tagger(model) else _has_main_label
    is_same = _has_same_tags if is_tagger(model) else _has_main_label
    added = {
        "name": base.name,
        "sha256": base.sha256,
        "documents": base.documents,
        "new_labels": new_labels,
        "added_labels": [*base.added_labels, *new_labels],
        "corrections": len(texts) - sum(map(is_right, before, wanted)),
        "unlearned": len(texts) - sum(map(is_right, after, wanted)),
        "unlabelled": len(unlabelled),
        "moved": len(unlabelled) - sum(map(is_same, before[len(texts) :], after[len(texts) :])),
    }
    return vocabulary.to_card() | {
        "version": __version__,
        "summary": _summary(added, len(examples), "labels" if is_tagger(model) else "main label"),
        "base": added,
        "data": {
            "documents": len(examples),
            "labels": {label: sizes[label] for label in model.labels},
            "sha256": corpus_hash(examples),
        },
        "features": len(parameters_of(model).terms),
        "recipe": base.model.card["recipe"],
        "calibration": _CALIBRATION,
        "scores": {},
        "sections": _inherited_sections(base),
    }


def _has_main_label(given: list[str], wanted: list[str]) -> bool:
    return given[:1] == wanted[:1]


def _has_same_tags(given: list[str], wanted: list[str]) -> bool:
    return set(given) == set(wanted)


def _has_tags(added: set[str], given: list[str], wanted: list[str]) -> bool:
    """True if the given tags are right. If an example has only added tags, it says nothing about the other tags."""
    has_only_added = bool(wanted) and added.issuperset(wanted)
    return _has_same_tags([tag for tag in given if tag in added or not has_only_added], wanted)


def _summary(added: dict[str, Any], examples: int, what: str) -> str:
    sentences = [f"Built on {added['name']}, with all of its labels."]
    if added["new_labels"]:
        sentences.append(f"New label(s): {', '.join(added['new_labels'])}.")
    sentences.append(
        f"The base gave the right {what} to {examples - added['corrections']:,} of the {examples:,} example(s), "
        f"and this model does so for {examples - added['unlearned']:,}."
    )
    if added["unlabelled"]:
        sentences.append(f"It changes the {what} of {added['moved']:,} of {added['unlabelled']:,} unlabelled texts.")
    return " ".join(sentences)


def _inherited_sections(base: Base) -> dict[str, str]:
    """Return the card sections of the first base. They still apply, but their headings must name the base."""
    card = base.model.card
    sections = dict(card.get("sections", {}))
    if "base" in card:
        return sections | {"Earlier steps": f"{sections.get('Earlier steps', '')}\n- {card['summary']}".strip()}
    return {"The first base": f"{base.name}: {card['summary']}"} | {
        heading + _OF_THE_BASE: text for heading, text in sections.items()
    }


def advise(model: Model, base: Base, warn: Callable[[str], None]) -> None:
    added, sizes, examples = model.card["base"], model.card["data"]["labels"], model.card["data"]["documents"]
    for label in added["new_labels"]:
        for similar in difflib.get_close_matches(label.casefold(), base.model.labels, 1, cutoff=_ALIKE):
            warn(f"{label!r} became a new label, but it looks like {similar!r}. If it is the same, fix the spelling.")
    if thin := [label for label in added["new_labels"] if sizes[label] < ENOUGH_EXAMPLES]:
        warn(f"A new label needs about {ENOUGH_EXAMPLES} examples to work well. These have fewer: {', '.join(thin)}.")
    if added["unlabelled"] < _ENOUGH_UNLABELLED and examples < _MANY_EXAMPLES:
        warn(
            f"It would help to add {_ENOUGH_UNLABELLED} or more of your usual stories, with no label. They show the "
            f"model what ordinary stories look like. It had {added['unlabelled']:,}."
        )
    from_scratch = "remove {base} and set {preset} to few"
    if is_tagger(model):
        return
    if len(added["new_labels"]) > 1 and not any(sizes[label] for label in base.model.labels):
        fact = f"No example has a label of {base.name}, but the new model can still give those labels."
        warn(Message(fact, f"If your labels are meant to replace them, {from_scratch}. That is also more accurate."))
    elif _lacks_word_vectors(base) and min(sizes.values()) >= _FEW_EXAMPLES and examples < _CATCHES_UP_AT:
        fact = (
            f"{base.name} has no word vectors. With examples of every label, and under about {_CATCHES_UP_AT:,} in "
            "all, a model that is trained from scratch with word vectors is often more accurate."
        )
        warn(Message(fact, f"To try one, {from_scratch}."))


def _lacks_word_vectors(base: Base) -> bool:
    recipe = base.model.card["recipe"]
    return recipe.get("language") == "ur" and not recipe.get("vectors")
