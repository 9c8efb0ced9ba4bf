"""What building on a base has changed: the new model's card, and advice for the user."""

import difflib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from urdutc.documents import Document, corpus_hash
from urdutc.errors import Message
from urdutc.labels import Vocabulary
from urdutc.model.model import Model, decisions_of, scorer_of
from urdutc.training.adapting.base import Base
from urdutc.training.adapting.next_checks import ENOUGH_EXAMPLES
from urdutc.version import __version__

_ENOUGH_UNLABELLED = 300
_MANY_EXAMPLES = 1000
_ALIKE = 0.8
_FEW_EXAMPLES, _CATCHES_UP_AT = 5, 2000  # docs/correcting.md has the measurement
_OF_THE_BASE = " of the first base"


def card_of(
    model: Model, base: Base, examples: Sequence[Document], unlabelled: list[str], vocabulary: Vocabulary
) -> dict[str, Any]:
    sizes = Counter(label for example in examples for label in example.labels)
    new_labels = model.labels[len(base.model.labels) :]
    texts = [example.full_text for example in examples]
    before, after = (decisions_of(each, texts + unlabelled).main_labels() for each in (base.model, model))
    wanted = [example.label for example in examples]
    added = {
        "name": base.name,
        "sha256": base.sha256,
        "documents": base.documents,
        "new_labels": new_labels,
        "added_labels": [*base.added_labels, *new_labels],
        "corrections": _differences(wanted, before),
        "unlearned": _differences(wanted, after),
        "unlabelled": len(unlabelled),
        "moved": _differences(before[len(texts) :], after[len(texts) :]),
    }
    return vocabulary.to_card() | {
        "version": __version__,
        "summary": _summary(added, len(examples)),
        "base": added,
        "data": {
            "documents": len(examples),
            "labels": {label: sizes[label] for label in model.labels},
            "sha256": corpus_hash(examples),
        },
        "features": len(scorer_of(model).parameters.terms),
        "recipe": base.model.card["recipe"],
        "calibration": "The probabilities have the base's scale. They were not calibrated again on these examples.",
        "scores": {},
        "sections": _inherited_sections(base),
    }


def _differences(first: Sequence[str | None], second: Sequence[str | None]) -> int:
    return sum(one != other for one, other in zip(first, second, strict=False))


def _summary(added: dict[str, Any], examples: int) -> str:
    sentences = [f"Built on {added['name']}, with all of its labels."]
    if added["new_labels"]:
        sentences.append(f"New label(s): {', '.join(added['new_labels'])}.")
    sentences.append(
        f"The base gave the right main label to {examples - added['corrections']:,} of the {examples:,} example(s), "
        f"and this model gives it to {examples - added['unlearned']:,}."
    )
    if added["unlabelled"]:
        sentences.append(
            f"It changes the main label of {added['moved']:,} of {added['unlabelled']:,} unlabelled texts."
        )
    return " ".join(sentences)


def _inherited_sections(base: Base) -> dict[str, str]:
    """The first base's figures, limits and terms still matter, but the headings must say whose they are."""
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
            warn(f"{label!r} became a new label, beside {similar!r}. If they are the same, fix the spelling.")
    if thin := [label for label in added["new_labels"] if sizes[label] < ENOUGH_EXAMPLES]:
        warn(f"A new label needs about {ENOUGH_EXAMPLES} examples to work well. These have fewer: {', '.join(thin)}.")
    if added["unlabelled"] < _ENOUGH_UNLABELLED and examples < _MANY_EXAMPLES:
        warn(
            f"It would help to add {_ENOUGH_UNLABELLED} or more of your usual stories, with no label. They show the "
            f"model what ordinary stories look like. It had {added['unlabelled']:,}."
        )
    afresh = "remove {base} and set {preset} to few"
    if len(added["new_labels"]) > 1 and not any(sizes[label] for label in base.model.labels):
        fact = f"No example has a label of {base.name}, but the new model can still give those labels."
        warn(Message(fact, f"If your labels are meant to replace them, {afresh}. That is also more accurate."))
    elif _lacks_word_vectors(base) and min(sizes.values()) >= _FEW_EXAMPLES and examples < _CATCHES_UP_AT:
        fact = (
            f"{base.name} has no word vectors. With examples of every label, and under about {_CATCHES_UP_AT:,} in "
            "all, a model that is trained from the start with word vectors is often more accurate."
        )
        warn(Message(fact, f"To try one, {afresh}."))


def _lacks_word_vectors(base: Base) -> bool:
    recipe = base.model.card["recipe"]
    return recipe.get("language") == "ur" and not recipe.get("vectors")
