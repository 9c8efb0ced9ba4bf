"""Checks the documents before training, chooses those to learn from, and reads their fields."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from urdutc.corpus.copies import first_copies
from urdutc.documents import Document, relabelled, with_usual_spellings
from urdutc.errors import InputError, Message, SettingError
from urdutc.labels import NO_LABEL, label_key
from urdutc.text.language import bundled_check
from urdutc.training.recipe import Recipe
from urdutc.validation import check_text

MOST_UNLABELLED = 3000  # more would add little accuracy, and training should take only seconds
_LEAST_DOCUMENTS = 4
_LANGUAGE_SAMPLE = 100
_SEPARATORS = ";|#,\N{ARABIC COMMA}\N{ARABIC SEMICOLON}"


def usable(documents: Iterable[Document], note: Callable[[str], None], for_training: bool = True) -> list[Document]:
    """Return the documents that have a label and a text. Report how many lack one, and raise if too few are left."""
    documents = with_usual_spellings(documents)
    labelled = [document for document in documents if document.label]
    if not labelled:
        advice = "Give a table with a label column (see {label_column}), or a folder per class."
        raise InputError(Message("No document has a label.", advice))
    kept = [document for document in labelled if document.full_text.strip()]
    without_label = [document for document in documents if not document.label]
    without_text = [document for document in labelled if not document.full_text.strip()]
    for lack, left in (("label", without_label), ("text", without_text)):
        if left:
            note(f"Left out {len(left):,} document(s) with no {lack}, such as {left[0].id}.")
    if for_training and len({document.label for document in kept}) == 1:
        raise InputError(f"There is a single class, {kept[0].label!r}. Add documents of at least one more class.")
    if len(kept) < (_LEAST_DOCUMENTS if for_training else 1):
        raise InputError(f"Too few documents: {len(kept)}. Give at least {_LEAST_DOCUMENTS}. 50 per class is better.")
    return kept


def prepared(
    documents: Iterable[Document], note: Callable[[str], None], is_tagger: bool = False, corrections: bool = True
) -> list[Document]:
    """Return the labelled documents that `train`, `benchmark` and `ablate` learn from."""
    check = usable_for_a_tagger if is_tagger else usable
    documents = check(documents, note)
    if corrections and (corrected := with_corrections(documents, note)) != documents:
        documents = check(corrected, note)  # again, since the corrections may leave a single class
    warn_of_joined_labels(documents, note)
    return documents


def usable_for_a_tagger(documents: Iterable[Document], note: Callable[[str], None]) -> list[Document]:
    kept = usable(documents, note, for_training=False)
    sizes = Counter(label for document in kept for label in document.labels)
    if len(kept) < _LEAST_DOCUMENTS:
        raise InputError(f"Too few documents: {len(kept)}. Give at least {_LEAST_DOCUMENTS}. 50 per label is better.")
    if sizes.keys() == {NO_LABEL}:
        raise InputError(Message("Every document's list of labels is empty.", "Check {label_column}."))
    for label in sizes:
        if sizes[label] == len(kept):
            raise InputError(
                f"Every document has the label {label!r}. Add some that don't have it, as negative examples."
            )
    return kept


def language_warning(documents: Sequence[Document], recipe: Recipe) -> Message | None:
    sample = documents[:: max(len(documents) // _LANGUAGE_SAMPLE, 1)] if recipe.checks_language else []
    if sum(bool(bundled_check().objection(document.full_text[:2000])) for document in sample) <= len(sample) / 2:
        return None
    fact = (
        "Most of these texts aren't Urdu in Urdu script, so a model with these settings will not label texts like them."
    )
    return Message(fact, "For Roman Urdu or mixed text, set {preset} to social. For English, set {language} to en.")


def set_unlabelled_aside(
    documents: Iterable[Document], seed: int, note: Callable[[str], None]
) -> tuple[list[Document], list[str]]:
    """Separate the texts without a label. Return the other documents, and those texts.

    A text is left out if it is a copy of a labelled document, or of an earlier unlabelled text.
    """
    documents = with_usual_spellings(documents)
    rest = [document for document in documents if document.label or not document.full_text.strip()]
    aside = [document for document in documents if not document.label and document.full_text.strip()]
    if len(aside) > MOST_UNLABELLED:
        note(f"Training uses a sample of {MOST_UNLABELLED:,} of the {len(aside):,} documents with no label.")
        aside = random.Random(seed).sample(aside, MOST_UNLABELLED)
    firsts = first_copies([*rest, *aside])[len(rest) :]
    return rest, [document.full_text for place, document in enumerate(aside) if firsts[place] == len(rest) + place]


def with_corrections(documents: Sequence[Document], note: Callable[[str], None]) -> list[Document]:
    """Give all copies of a text the labels of its last copy, so that a later file of corrections takes effect."""
    stories = _first_of_story(documents)
    last_copy = dict(zip(stories, documents, strict=True))
    corrected = []
    changes: dict[int, tuple[Document, Document]] = {}
    for story, document in zip(stories, documents, strict=True):
        last = last_copy[story]
        if document.labels != last.labels:
            changes.setdefault(story, (document, last))
        corrected.append(document if document.labels == last.labels else relabelled(document, last.labels))
    if changes:
        first, last = next(iter(changes.values()))
        later = "its later copy" if last.id == first.id else last.id
        note(
            f"{len(changes):,} text(s) come with different labels, and the later label wins. "
            f"For example, {first.id} has {', '.join(first.labels)}, and {later} has {', '.join(last.labels)}."
        )
    return corrected


def one_of_each_story(documents: Sequence[Document], note: Callable[[str], None]) -> list[Document]:
    """Return the first copy of each story, with the labels of its last copy."""
    corrected = with_corrections(documents, note)
    return [corrected[place] for place in dict.fromkeys(_first_of_story(documents))]


def _first_of_story(documents: Sequence[Document]) -> list[int]:
    """For each document, return the position of the first document that is the same story.

    That is an exact copy, or a correction: the same text without its title, or under the same id with a new title.
    """
    stories: list[int] = []
    first_with_text: dict[str, int] = {}
    for place, (document, first_copy) in enumerate(zip(documents, first_copies(documents), strict=True)):
        same_text = first_with_text.setdefault(document.text, place) if document.text else place
        if first_copy < place:
            stories.append(stories[first_copy])
        elif same_text < place and (not document.title or document.id == documents[same_text].id):
            stories.append(stories[same_text])
        else:
            stories.append(place)
    return stories


def warn_of_joined_labels(
    documents: Sequence[Document], note: Callable[[str], None], known: Iterable[str] = ()
) -> None:
    labels = {*known, *(label for document in documents for label in document.labels)}
    for label in sorted(labels):
        for separator in _SEPARATORS:
            if separator in label and not labels.isdisjoint(map(str.strip, label.split(separator))):
                advice = f"If it is several labels, give {separator!r} as {{label_separator}}."
                note(Message(f"{label!r} is taken as one label.", advice))
                return


def field_values(documents: Sequence[Document], field: str, setting: str) -> list[str]:
    """Return each document's value of the field.

    `setting` is the option that named the field, for the error message.
    """
    names = sorted({name for document in documents for name in document.meta})
    matches = [name for name in names if label_key(name) == label_key(check_text(setting, field))]
    if not matches:
        fact = f"The corpus has no field {field!r}. It has: {', '.join(names) or 'none'}."
        raise SettingError(Message(fact, f"Change {{{setting}}}."))
    return [str(document.meta.get(matches[0]) or "(none)") for document in documents]
