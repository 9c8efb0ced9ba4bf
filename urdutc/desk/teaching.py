"""Training on people's labels, an honest account of the result, and labelling a batch anew."""

import json
import random
from collections import Counter
from typing import Any

import numpy as np

from urdutc.desk.guesses import Guesses
from urdutc.desk.jobs import Job
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.errors import InputError
from urdutc.model.model import Model

ENOUGH_EXAMPLES = 10
_GOOD_F1 = 0.7
_MOST_EXAMPLES = 300  # of a section, which bounds the time and the memory
_LONGEST_EXAMPLE = 20_000  # bytes
_Z = 1.96


def examples_by_section(workspace: Workspace, batch: int | None) -> dict[str, int]:
    """By main label, in one batch or, with None, in all."""
    sizes: Counter[str] = Counter()
    for _, _, labels in _corrections(workspace, batch):
        sizes[labels[0]] += 1
    return dict(sizes.most_common())


def _corrections(workspace: Workspace, batch: int | None) -> list[tuple[int, int, list[str]]]:
    query = "SELECT batch, story, labels FROM corrections JOIN batches ON batches.id = batch AND is_whole"
    rows = workspace.store.rows(f"{query} WHERE coalesce(?, batch) = batch ORDER BY corrections.id", batch)
    return [(of_batch, story, json.loads(labels)) for of_batch, story, labels in rows]


def teach(workspace: Workspace, batch: int, this_batch_only: bool, job: Job) -> str:
    """The new model's key. The batch then has its labels, but for those that people gave."""
    job.advance("Gathering your labels")
    from urdutc.training.preparation import MOST_UNLABELLED
    from urdutc.training.recipe import Recipe
    from urdutc.training.trainer import train_documents

    notes: list[str] = []
    sections = workspace.store.rows("SELECT name FROM sections")
    examples = _examples(workspace, batch if this_batch_only else None, notes)
    if len(examples) < 4 or len({example.label for example in examples}) < 2:
        raise InputError("To learn, it needs at least four checked stories, in two sections or more. Check some more.")
    unchecked = np.flatnonzero(~workspace.sheet(batch).by_person).tolist()
    sample = sorted(random.Random(0).sample(unchecked, min(len(unchecked), MOST_UNLABELLED)))
    stories = workspace.stories(batch, sample, _LONGEST_EXAMPLE)
    unlabelled = [Document(story.id, story.text, story.title) for story in stories if story.full_text]

    job.advance(f"Learning from {len(examples):,} checked stories")
    workspace.shelf.load.cache_clear()  # training needs the room, and the batch is about to have a new model
    model = train_documents(examples + unlabelled, Recipe.of({"preset": "few"}), None, notes.append)
    guesses = _guesses(workspace, batch, model, job)
    with workspace.store.lock:
        if not set(sections) <= set(workspace.store.rows("SELECT name FROM sections")):
            raise InputError("A section was renamed while it was learning. Teach it again.")
        guesses.model = workspace.shelf.add(model, report=_report(model, notes))
        _put_in_place(workspace, batch, guesses)
    return guesses.model


def _examples(workspace: Workspace, batch: int | None, notes: list[str]) -> list[Document]:
    """In the order in which they were labelled, so that of two copies the later label wins."""
    sizes: Counter[str] = Counter()
    examples = []
    for of_batch, number, labels in reversed(_corrections(workspace, batch)):
        sizes[labels[0]] += 1
        if sizes[labels[0]] <= _MOST_EXAMPLES:
            [story] = workspace.stories(of_batch, [number], _LONGEST_EXAMPLE)
            examples.append(Document(story.id, story.text, story.title, labels=labels))
    if max(sizes.values(), default=0) > _MOST_EXAMPLES:
        notes.append(f"It learned from the latest {_MOST_EXAMPLES} checked stories of each section.")
    return examples[::-1]


def _report(model: Model, notes: list[str]) -> dict[str, Any]:
    """The figures are from cross-validation: each story is judged by a model that didn't train on it."""
    card = model.card
    f1, tested = card.get("held_out_f1", {}), card["scores"].get("documents", 0)
    sections = {
        label: {
            "examples": size,
            "f1": f1.get(label),
            "needs_more": size < ENOUGH_EXAMPLES or f1.get(label, 0) < _GOOD_F1,
        }
        for label, size in card["data"]["labels"].items()
    }
    accuracy = card["scores"].get("accuracy")
    return {
        "examples": card["data"]["documents"],
        "tested": tested,
        "accuracy": accuracy,
        "interval": _wilson_interval(accuracy, tested) if tested else None,
        "sections": sections,
        "notes": list(map(str, notes)),
    }


def _wilson_interval(share: float, size: int) -> list[float]:
    spread = _Z * (share * (1 - share) / size + _Z**2 / (4 * size**2)) ** 0.5
    return [round((share + _Z**2 / (2 * size) + side * spread) / (1 + _Z**2 / size), 3) for side in (-1, 1)]


def relabel(workspace: Workspace, batch: int, key: str, job: Job) -> str:
    model = workspace.shelf.load(key)
    guesses = _guesses(workspace, batch, model, job)
    guesses.model = key
    with workspace.store.lock:
        if workspace.shelf.load(key).labels != model.labels:
            raise InputError("A section was renamed meanwhile. Choose the model again.")
        _put_in_place(workspace, batch, guesses)
    return key


def _guesses(workspace: Workspace, batch: int, model: Model, job: Job) -> Guesses:
    guesses, size, done = Guesses(""), len(workspace.sheet(batch)), 0
    for stories in workspace.in_parts(batch, range(size)):
        job.advance(f"Labelled {done:,} of {size:,} stories", done / size)
        guesses.extend(model, [story.full_text for story in stories])
        done += len(stories)
    return guesses


def _put_in_place(workspace: Workspace, batch: int, guesses: Guesses) -> None:
    with workspace.store.changing() as database:
        workspace.sheet(batch)  # raises if the batch has been deleted meanwhile
        guesses.write(database, batch)
        workspace.changed(sheets_too=True)
