"""Training a model on people's labels, and labelling a batch again."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from urdutc.desk import lesson
from urdutc.desk.examples import FEWEST_TO_START_AFRESH, Plan, checked_stories, unchecked_stories
from urdutc.desk.guesses import Guesses
from urdutc.desk.jobs import Job
from urdutc.desk.shelf import with_taggers
from urdutc.desk.shortlists import Shortlist, forget_teaching
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.errors import InputError, Message, Progress, ignore
from urdutc.model.decisions import Decisions
from urdutc.model.model import Model
from urdutc.model.panel import Panel
from urdutc.training.adapting.next_checks import ENOUGH_EXAMPLES

_GOOD_F1 = 0.7


def teach(
    workspace: Workspace,
    batch: int,
    this_batch_only: bool,
    job: Job,
    batches: Collection[int] | None = None,
    afresh: bool | None = None,
) -> str:
    """Train a model, label the batch with it, and return its key. Labels that people gave are kept.

    The model learns from the checked stories of `batches`. It builds on the batch's model, unless `afresh` is True. If
    `batches` or `afresh` is None, `Plan` decides it.
    """
    job.advance("Gathering your labels")
    notes: list[str] = []
    names_revision, earlier = workspace.names_revision, workspace.sheet(batch).model
    plan = Plan.of(workspace, batch)
    if this_batch_only:
        batches = [batch]
    examples = checked_stories(workspace, plan.batches if batches is None else batches, notes.append)
    if not examples:
        raise InputError("There is nothing to learn from yet. Correct or accept the labels of some stories first.")
    documents = examples + unchecked_stories(workspace, batch)

    job.advance(f"Learning from {len(examples):,} checked stories")

    def progress(done: int, steps: int) -> None:
        job.advance(job.step, done / steps)

    merged: dict[str, str] = {}
    if afresh is None:
        afresh = plan.afresh
    if afresh:
        model = _trained_afresh(workspace, documents, notes.append, progress)
    else:
        merged = _merged_labels(workspace, earlier)
        _use_the_models_own_labels(workspace.shelf.load(earlier), examples, merged)
        model = _built_on(workspace, earlier, documents, notes.append, progress)
    borders = lesson.Borders(model)
    guesses = _guesses(workspace, batch, model, job, borders.add)
    with workspace.store.lock:
        workspace.check_names(names_revision)
        shortlists = lesson.shortlists_for(workspace, batch, guesses, borders, examples, merged)
        guesses.model = workspace.shelf.add(
            model, report=_report(model, earlier, notes), replaced=map(list, merged.items())
        )
        _put_in_place(workspace, batch, guesses, shortlists)
    return guesses.model


def _merged_labels(workspace: Workspace, key: str) -> dict[str, str]:
    """Map each label of the model that was merged into another section to that section's name.

    These labels stay in the model, which would otherwise lose what it has learned about them.
    """
    name_here, merged = workspace.names_for(key), {}
    for label in workspace.shelf.load(key).labels:
        if label not in workspace.vocabulary():
            if (name := name_here(label)) is None:
                raise InputError(
                    "This model has only one section left, so there is nothing to build on. Start from scratch."
                )
            merged[label] = name
    return merged


def _use_the_models_own_labels(model: Model, examples: list[Document], merged: dict[str, str]) -> None:
    """Avoid training against a correct guess of a merged label.

    If the model guesses a merged label, and a person gave the label that it was merged into, the guess is right. So the
    example gets the model's label.
    """
    for example, guess in zip(examples, model.predict([example.full_text for example in examples]), strict=True):
        if guess.label in merged and merged[guess.label] == example.label:
            example.label = guess.label


def _built_on(
    workspace: Workspace, key: str, documents: list[Document], note: Callable[[str], None], progress: Progress
) -> Model:
    from urdutc.training.adapting.base import Base
    from urdutc.training.adapting.building import build_on

    base = Base(workspace.shelf.load(key), workspace.shelf.entry(key)["name"], workspace.shelf.sha256(key))
    workspace.shelf.load.cache_clear()  # the batch is about to have a new model
    return build_on(base, documents, note, progress=progress)


def _trained_afresh(
    workspace: Workspace, documents: list[Document], note: Callable[[str], None], progress: Progress
) -> Model:
    from urdutc.training.recipe import Recipe
    from urdutc.training.trainer import train_documents

    labels = [document.label for document in documents if document.label]
    if len(labels) < FEWEST_TO_START_AFRESH or len(set(labels)) < 2:
        raise InputError("To start from scratch, first check at least four stories, in two or more sections.")
    workspace.shelf.load.cache_clear()  # frees memory for training
    return train_documents(documents, Recipe.of({"preset": "few"}), None, note, progress=progress)


def _report(model: Model, earlier: str, notes: list[str]) -> dict[str, Any]:
    """Summarize the new model for the page.

    Only a model that was trained from scratch has scores. They come from cross-validation on the checked stories.
    """
    card = model.card
    f1, tested = card.get("held_out_f1", {}), card["scores"].get("documents", 0)

    def needs_more(label: str, size: int) -> bool:
        if "base" in card:
            return label in card["base"]["new_labels"] and size < ENOUGH_EXAMPLES
        return size < ENOUGH_EXAMPLES or f1.get(label, 0) < _GOOD_F1

    accuracy = card["scores"].get("accuracy")
    return {
        "examples": card["data"]["documents"],
        "tested": tested,
        "accuracy": accuracy,
        "interval": lesson.wilson_interval(accuracy, tested) if tested else None,
        "sections": {
            label: {"examples": size, "f1": f1.get(label), "needs_more": needs_more(label, size)}
            for label, size in card["data"]["labels"].items()
            if size
        },
        "notes": [Message.of(note).fact for note in notes],  # their advice names options that the desk lacks
        "earlier_model": earlier,
        "is_afresh": "base" not in card,
    }


def relabel(workspace: Workspace, batch: int, key: str, job: Job) -> str:
    while True:
        model = workspace.shelf.load(key)
        guesses = _guesses(workspace, batch, model, job)
        guesses.model = key
        with workspace.store.lock:
            if workspace.shelf.load(key).labels == model.labels:  # if not, a section was renamed: try again
                _put_in_place(workspace, batch, guesses, [])
                return key


def relabel_for(workspace: Workspace, models: Collection[str], job: Job) -> None:
    """Label again every batch that uses one of these models, after they have lost or regained a label."""
    for entry in workspace.batches():
        if entry["model"] in models:
            relabel(workspace, entry["id"], entry["model"], job)


def _guesses(
    workspace: Workspace, batch: int, model: Model, job: Job, see: Callable[[Decisions], None] = ignore
) -> Guesses:
    guesses, size, done = Guesses(""), len(workspace.sheet(batch)), 0
    panel = Panel(model) if workspace.sheet(batch).tags else with_taggers(model)
    for stories in workspace.in_parts(batch, range(size)):
        job.advance(f"Labelled {done:,} of {size:,} stories", done / size)
        see(guesses.extend(panel, [story.full_text for story in stories]))
        done += len(stories)
    return guesses


def _put_in_place(workspace: Workspace, batch: int, guesses: Guesses, shortlists: Sequence[Shortlist]) -> None:
    with workspace.store.changing() as database:
        workspace.sheet(batch)  # raises if the batch has been deleted meanwhile
        guesses.write(database, batch)
        forget_teaching(database, batch)
        for shortlist in shortlists:
            shortlist.write(database, batch)
        workspace.changed(sheets_too=True)
