"""Undo and redo. A story that someone else has changed since the step keeps their labels."""

import json
from typing import Any

from urdutc.desk import history, sections
from urdutc.desk.browsing import standing
from urdutc.desk.history import DONE, DROPPED, NO_TAB, UNDONE, Edit, Step
from urdutc.desk.workspace import Workspace
from urdutc.errors import SettingError


def undo(workspace: Workspace, batch: int, tab: str = NO_TAB) -> dict[str, Any]:
    return _move(workspace, batch, tab, is_undo=True)


def redo(workspace: Workspace, batch: int, tab: str = NO_TAB) -> dict[str, Any]:
    return _move(workspace, batch, tab, is_undo=False)


def _move(workspace: Workspace, batch: int, tab: str, is_undo: bool) -> dict[str, Any]:
    """Undo or redo one step.

    In the reply, `step` says what was done, and in which batch. `stories` has the changed stories of `batch`.
    """
    with workspace.store.lock:
        workspace.sheet(batch)
        found = history.next_step(workspace.store, tab, batch, DONE if is_undo else UNDONE)
        step = found and history.read_step(workspace.store, found[0])
        if not step:
            return {"stories": [], "step": None} | standing(workspace, batch, tab)
        is_of_sections = "new" in step.about
        if is_of_sections and not sections.is_possible(workspace, step.about, is_undo):
            with workspace.store.changing() as database:
                history.set_state(database, step, tab, DROPPED)
            workspace.changed()
            raise SettingError("That step was skipped, because the sections have since changed in another tab.")
        try:
            edits = _write(workspace, step, tab, is_undo, is_of_sections)
        finally:
            if is_of_sections:  # even after a failed write, which may have cached names that were never saved
                workspace.changed(sheets_too=True)
        workspace.show_edits([] if is_of_sections else edits)
        batches = [edit.batch for edit in edits or step.edits]
        told = step.about | {
            "id": step.id,
            "batch": batch if batch in batches or not batches else batches[0],
            "kept": len(step.edits) - len(edits),
        }
        here = [] if is_of_sections else [workspace.sheet(batch).verdict(e.story) for e in edits if e.batch == batch]
        return {"stories": here, "step": told} | standing(workspace, batch, tab)


def _write(workspace: Workspace, step: Step, tab: str, is_undo: bool, is_of_sections: bool) -> list[Edit]:
    with workspace.store.changing() as database:
        if is_of_sections and not is_undo:
            edits = step.edits = sections.apply(workspace, database, step.about)
        else:
            if is_of_sections:
                sections.take_back(workspace, database, step.about)
            edits = _still_possible(workspace, step, tab, is_undo)
            history.write_edits(database, edits)
        history.set_state(database, step, tab, UNDONE if is_undo else DONE)
    return edits


def _still_possible(workspace: Workspace, step: Step, tab: str, is_undo: bool) -> list[Edit]:
    """Return the edits to make, with the labels' current names. Skip stories that others have changed or confirmed."""
    batches, edits = {entry["id"] for entry in workspace.batches()}, []
    for batch, story, before, after in step.edits:
        start, end = map(workspace.current_names, (after, before) if is_undo else (before, after))
        query = "SELECT labels, confirmed_by FROM corrections WHERE batch = ? AND story = ?"
        [(stored, confirmed_by)] = workspace.store.rows(query, batch, story) or [("null", None)]
        if batch in batches and workspace.current_names(json.loads(stored)) == start and confirmed_by in (None, tab):
            edits.append(Edit(batch, story, start, end))
    return edits
