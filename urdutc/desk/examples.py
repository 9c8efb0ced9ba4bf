"""The checked stories that a model learns from, and which scheme of labels each batch follows."""

import json
import random
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.training.adapting.next_checks import ENOUGH_EXAMPLES

_MOST_EXAMPLES = 300  # per section, to limit the time and memory of training
_LONGEST_EXAMPLE = 20_000  # bytes
FEWEST_TO_START_AFRESH = 4
_MOSTLY = 0.6
_MANY_SECTIONS, _ENOUGH_WITH_MANY = 4, 0.4


@dataclass(frozen=True)
class Scheme:
    """The set of labels that the editor uses in one batch."""

    sizes: dict[str, int]  # checked stories, by main label
    is_own: bool  # True if the editor's sections replace the model's labels, False if they only add to them
    labels: frozenset[str]

    @classmethod
    def of(cls, workspace: Workspace, batch: int) -> "Scheme":
        with workspace.store.lock:
            sheet = workspace.sheet(batch)
            checked = np.flatnonzero(sheet.by_person)
            given, guessed = sheet.main_labels(checked), sheet.main_guesses(np.arange(len(sheet)))
            of_model = set(workspace.model_labels(sheet.model))
        is_own = _replaces_the_model(
            given, [guessed[story] for story in checked], Counter(filter(None, guessed)), of_model
        )
        return cls(dict(Counter(given).most_common()), is_own, frozenset({*given, *(() if is_own else of_model)}))

    def is_like(self, other: "Scheme") -> bool:
        return len(self.labels & other.labels) > min(len(self.labels), len(other.labels)) / 2


def _replaces_the_model(given: list[str], guessed: list[str], batch: Counter[str], of_model: set[str]) -> bool:
    """True if the editor's new sections seem to replace the model's labels.

    Most checked stories must be in new sections. And the labels that the model gave to those stories, together with the
    labels that the editor gave, must cover a large part of the batch.
    """
    sections = set(given) - of_model
    in_sections = Counter(guess for label, guess in zip(given, guessed, strict=True) if label in sections)
    if len(sections) < 2 or len(given) < FEWEST_TO_START_AFRESH or in_sections.total() < _MOSTLY * len(given):
        return False
    # If only one story was moved out of a label, the editor may just have corrected a mistake.
    least = 2 if in_sections.total() > 4 * len(sections) else 1
    covered = {guess for guess, count in in_sections.items() if count >= least} | set(given)
    enough = _ENOUGH_WITH_MANY if len(sections) >= _MANY_SECTIONS else _MOSTLY
    return sum(batch[label] for label in covered) >= enough * batch.total()


@dataclass(frozen=True)
class Plan:
    """What teaching does unless the editor chooses otherwise."""

    schemes: dict[int, Scheme]  # for each batch that has checked stories, most recently checked first
    batches: list[int]  # the batches to learn from
    afresh: bool

    @classmethod
    def of(cls, workspace: Workspace, batch: int) -> "Plan":
        query = "SELECT batch FROM corrections JOIN batches ON batches.id = batch AND is_whole GROUP BY batch"
        checked = [number for (number,) in workspace.store.rows(f"{query} ORDER BY max(corrections.id) DESC")]
        schemes = {number: Scheme.of(workspace, number) for number in checked}
        here = schemes.get(batch) or Scheme.of(workspace, batch)
        batches = [number for number, scheme in schemes.items() if number == batch or scheme.is_like(here)]
        if batches or not schemes:
            return cls(schemes, batches, here.is_own)
        # All the checked stories use another set of labels, which this batch's model doesn't know.
        latest = schemes[checked[0]]
        return cls(schemes, [number for number, scheme in schemes.items() if scheme.is_like(latest)], True)


def teaching_offer(workspace: Workspace, batch: int) -> dict[str, Any]:
    plan, names = Plan.of(workspace, batch), {entry["id"]: entry["name"] for entry in workspace.batches()}
    everywhere: Counter[str] = sum((Counter(scheme.sizes) for scheme in plan.schemes.values()), Counter())
    return {
        "here": plan.schemes[batch].sizes if batch in plan.schemes else {},
        "everywhere": dict(everywhere.most_common()),
        "enough": ENOUGH_EXAMPLES,
        "afresh": plan.afresh,
        "batches": [
            {"id": number, "name": names.get(number, ""), "sizes": scheme.sizes, "is_used": number in plan.batches}
            for number, scheme in plan.schemes.items()
        ],
    }


def checked_stories(workspace: Workspace, batches: Collection[int], note: Callable[[str], None]) -> list[Document]:
    """Return the checked stories as training examples.

    A story that is in several batches is used once. If its copies have different labels, the latest label is used.
    """
    from urdutc.training.preparation import one_of_each_story

    query = "SELECT batch, story, labels FROM corrections JOIN batches ON batches.id = batch AND is_whole"
    vocabulary, examples = workspace.vocabulary(), []
    sizes: Counter[str] = Counter()
    for batch, number, stored in workspace.store.rows(f"{query} ORDER BY corrections.id DESC"):
        if batch in batches:
            labels = vocabulary.all_spelled(json.loads(stored))
            sizes[labels[0]] += 1
            if sizes[labels[0]] <= _MOST_EXAMPLES:
                [example] = documents_of(workspace, batch, [number])
                example.labels = labels
                examples.append(example)
    if max(sizes.values(), default=0) > _MOST_EXAMPLES:
        note(f"It learned from the latest {_MOST_EXAMPLES} checked stories of each section.")
    return one_of_each_story(examples[::-1], note)


def unchecked_stories(workspace: Workspace, batch: int) -> list[Document]:
    """A random sample, to show the model what ordinary stories look like."""
    from urdutc.training.preparation import MOST_UNLABELLED

    unchecked = np.flatnonzero(~workspace.sheet(batch).by_person).tolist()
    sample = sorted(random.Random(0).sample(unchecked, min(len(unchecked), MOST_UNLABELLED)))
    return [document for document in documents_of(workspace, batch, sample) if document.full_text]


def documents_of(workspace: Workspace, batch: int, numbers: list[int]) -> list[Document]:
    stories = workspace.stories(batch, numbers, _LONGEST_EXAMPLE)
    return [Document(story.id, story.text, story.title) for story in stories]
