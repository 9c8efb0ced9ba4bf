"""Builds a new model from a base model and examples."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from urdutc.documents import Document, relabelled, with_usual_spellings
from urdutc.errors import InputError, Message, Progress, ignore
from urdutc.labels import NO_LABEL, Vocabulary
from urdutc.model.model import Model, decisions_of, parameters_of, vocabulary_of
from urdutc.model.parameters import FurtherLabels, Parameters
from urdutc.model.prediction import NO_KNOWN_WORDS, REASON_WORDS
from urdutc.training.adapting.account import advise, card_of
from urdutc.training.adapting.base import Base
from urdutc.training.adapting.corrections import with_corrections_learned
from urdutc.training.adapting.material import Material, with_terms_of
from urdutc.training.adapting.new_labels import with_labels_learned, with_new_labels
from urdutc.training.adapting.stand_ins import stand_in_texts
from urdutc.training.adapting.tags import with_tags_learned
from urdutc.training.further_labels import typical_rule
from urdutc.training.preparation import one_of_each_story, set_unlabelled_aside, usable, warn_of_joined_labels

_FINER_STEPS = 4  # a tagger's weight step is divided by this, so that rounding doesn't undo a small correction
_ORDINARY_ROWS = 900  # if there are fewer unlabelled texts than this, stand-ins fill the gap
_LEAST_STAND_INS = 60  # some are always added, because the unlabelled texts may all be on one subject


def build_on(
    base: Base, documents: Iterable[Document], warn: Callable[[str], None], seed: int = 0, progress: Progress = ignore
) -> Model:
    """Return a model with every label of the base, and any new labels that the documents have."""
    documents, unlabelled = set_unlabelled_aside(_in_names_of(base, documents, warn), seed, warn)
    examples = one_of_each_story(_learnable(base, usable(documents, warn, for_training=False), warn), warn)
    known = vocabulary_of(base.model)
    vocabulary = Vocabulary([*known, *sorted({label for example in examples for label in example.labels} - {NO_LABEL})])
    warn_of_joined_labels(examples, warn, known.names)
    reasons = decisions_of(base.model, unlabelled).reasons
    unlabelled = [text for place, text in enumerate(unlabelled) if place not in reasons]

    model = Model(_fitted(base, examples, unlabelled, vocabulary, seed, progress), {})
    model.card = card_of(model, base, examples, unlabelled, vocabulary)
    advise(model, base, warn)
    return model


def _in_names_of(base: Base, documents: Iterable[Document], note: Callable[[str], None]) -> list[Document]:
    """Rename the documents' labels to the base's keys. A file may also give a label by its Urdu name or its code."""
    documents, vocabulary = with_usual_spellings(documents), vocabulary_of(base.model)
    names = {}
    for given in sorted({label for document in documents for label in document.labels}):
        meant = vocabulary.meant_by(given)
        names[given] = meant.name if meant else given
        if meant and given not in vocabulary:
            note(f"Read the label {given!r} as {meant.name}, a label of {base.name}.")
    return [relabelled(document, [names[label] for label in document.labels]) for document in documents]


def _learnable(base: Base, examples: list[Document], note: Callable[[str], None]) -> list[Document]:
    """Leave out the examples that no weights could label.

    Those are the texts that the language check declines, and those that have only stopwords.
    """
    reasons = decisions_of(base.model, [example.full_text for example in examples]).reasons
    tokens = parameters_of(base.model).preprocessor
    declined = {
        place: reason
        for place, reason in reasons.items()
        if reason != NO_KNOWN_WORDS or not any(word[0].isalpha() for word in tokens(examples[place].full_text))
    }
    if declined:
        place = min(declined)
        such_as = f"such as {examples[place].id} ({REASON_WORDS[declined[place]]})"
        if len(declined) == len(examples):
            fact = f"{base.name} declines every labelled text, {such_as}, so it can't learn from them."
            raise InputError(Message(fact, "Check {text_column}, or choose a {base} for the language of these texts."))
        note(f"Left out {len(declined):,} labelled text(s) that {base.name} declines, {such_as}.")
    return [example for place, example in enumerate(examples) if place not in declined]


def _fitted(
    base: Base,
    examples: Sequence[Document],
    unlabelled: list[str],
    vocabulary: Vocabulary,
    seed: int,
    progress: Progress,
) -> Parameters:
    original = parameters_of(base.model)
    texts = [example.full_text for example in examples]
    widened = with_terms_of(original, texts, base.model.card["recipe"].get("drop_numbers", False))
    membership = np.zeros((len(examples), len(vocabulary)), bool)
    main = np.zeros(len(examples), np.int64)
    for row, example in enumerate(examples):
        if places := [vocabulary.place(label) for label in example.labels if label != NO_LABEL]:
            membership[row, places], main[row] = True, places[0]
    stand_ins = stand_in_texts(original, max(_ORDINARY_ROWS - len(unlabelled), _LEAST_STAND_INS), seed)
    material = Material.of(widened, [*texts, *unlabelled, *stand_ins], main, membership, len(unlabelled))
    material = replace(material, progress=progress)

    new_labels = vocabulary.names[len(original.labels) :]
    added = [vocabulary.place(label) for label in [*base.added_labels, *new_labels] if label in vocabulary]
    if widened.promise:
        widened = replace(widened, promise=replace(widened.promise, unmeasured=tuple(added)))
    with_examples = [place for place in added if membership[:, place].any()]
    if not (tagging := widened.tagging):
        return _with_labels_and_corrections(base, widened, material, new_labels, with_examples)
    if "base" not in base.model.card:
        tagging = replace(tagging, weight_step=tagging.weight_step / _FINER_STEPS)
    return with_tags_learned(widened, tagging, material, vocabulary.names, with_examples, base.documents)


def _with_labels_and_corrections(
    base: Base, widened: Parameters, material: Material, new_labels: list[str], added: list[int]
) -> Parameters:
    parameters = with_labels_learned(with_new_labels(widened, new_labels, material), material, added, widened)
    parameters = replace(parameters, further=_further_rule(widened, parameters, material))
    parameters = with_corrections_learned(parameters, material, base.documents)
    # A model with word vectors has its weights in half precision, which halves its file.
    precision = np.float16 if base.model.card["recipe"].get("vectors") else np.float32
    weights = parameters.weights.astype(precision).astype(np.float32)
    return replace(parameters, weights=weights, bias=parameters.bias.astype(np.float32))


def _further_rule(before: Parameters, after: Parameters, material: Material) -> FurtherLabels | None:
    """Return the new model's rule for further labels.

    New labels change the average label, and so they shift every label's strength. The thresholds get the same shift.
    """
    if before.further is None:
        return typical_rule(len(after.labels)) if material.membership.sum() > material.examples else None
    strengths = []
    for parameters in (before, after):
        logits = material.logits(parameters.weights, parameters.bias)[material.examples :]
        strengths.append(before.further.strength(logits - logits.max(axis=1, keepdims=True)))
    shift = np.median(strengths[1][:, : len(before.labels)] - strengths[0])
    of_new_labels = [np.median(before.further.thresholds)] * (len(after.labels) - len(before.labels))
    thresholds = np.array([*before.further.thresholds, *of_new_labels]) + shift
    return replace(before.further, thresholds=tuple(thresholds.round(4).tolist()))
