"""Saving the labels that people give. Each change is written to disk before the function returns."""

from collections.abc import Mapping, Sequence
from typing import Any

from urdutc.desk import history
from urdutc.desk.browsing import standing
from urdutc.desk.history import NO_TAB, Edit
from urdutc.desk.sheet import Sheet
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.errors import SettingError
from urdutc.text.damage import printable

Labels = Mapping[int, Sequence[str] | None]  # by story number; None restores the model's labels


def correct(
    workspace: Workspace, batch: int, labels: Labels, tab: str = NO_TAB, expected: Labels | None = None
) -> dict[str, Any]:
    """Save a person's labels for some stories.

    `expected` has the human labels that the tab last saw. If a story's labels have changed since, the story is left
    unchanged and listed under `conflicts`.
    """
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        if not all(0 <= story < len(sheet) for story in labels):
            raise NotFoundError("The batch has no such story.")
        for label in {label for names in labels.values() for label in names or ()}:
            if (workspace.current_name(label) or "") not in workspace.vocabulary():
                raise SettingError(
                    f"There is no section “{printable(label)}”. It may have been deleted in another tab."
                )
        edits, conflicts, confirmed = [], [], []
        for story, names in labels.items():
            edit = Edit(batch, story, sheet.persons_labels(story), workspace.current_names(names))
            if edit.before == edit.after:  # a save that is sent again, or one that confirms another tab's labels
                if edit.after:
                    confirmed.append((tab, batch, story))
            elif expected and story in expected and workspace.current_names(expected[story]) != edit.before:
                conflicts.append(story)
            else:
                edits.append(edit)
        with workspace.store.changing() as database:
            database.executemany("UPDATE corrections SET confirmed_by = ? WHERE batch = ? AND story = ?", confirmed)
            if edits:
                history.record(database, tab, batch, _about(sheet, edits), edits)
                history.write_edits(database, edits)
        if edits:
            workspace.show_edits(edits)
        stories = [sheet.verdict(story) for story in labels]
        return {"stories": stories, "conflicts": conflicts} | standing(workspace, batch, tab)


def _about(sheet: Sheet, edits: list[Edit]) -> dict[str, Any]:
    about: dict[str, Any] = {"kind": "label", "stories": len(edits)}
    if not any(edit.after for edit in edits):
        return about | {"kind": "uncheck"}
    if all(not edit.before and edit.after == sheet.verdict(edit.story)["guess"] for edit in edits):
        return about | {"kind": "accept"}
    if all(edit.after == edits[0].after for edit in edits):
        return about | {"labels": edits[0].after}
    return about
