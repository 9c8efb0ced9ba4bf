"""People's labels, undoing them, and sections of one's own. Each change is on the disk before it returns."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any

from urdutc.desk.browsing import standing
from urdutc.desk.guesses import outcomes_from_json
from urdutc.desk.shortlists import rename_in_shortlists
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.errors import SettingError
from urdutc.labels import Vocabulary
from urdutc.text.damage import printable

_UNDO_STEPS = 500
_LONGEST_NAME = 60
Labels = Mapping[int, Sequence[str] | None]  # by story; None gives it back to the model


def correct(workspace: Workspace, batch: int, labels: Labels) -> dict[str, Any]:
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        if not all(0 <= story < len(sheet) for story in labels):
            raise NotFoundError("The batch has no such story.")
        vocabulary = workspace.vocabulary()
        for label in {label for names in labels.values() for label in names or ()}:
            if label not in vocabulary:  # a stale tab may send a section's old name, which must not come back
                raise SettingError(
                    f"There is no section {printable(label)!r}. It may have been renamed in another tab."
                )
        labels = {story: vocabulary.all_spelled(names) if names else None for story, names in labels.items()}
        before = {story: sheet.verdict(story)["labels"] if sheet.by_person[story] else None for story in labels}
        if before == labels:  # as when a save is sent again: it takes no step of undo
            return _applied(workspace, batch, labels)
        with workspace.store.changing() as database:
            database.execute("INSERT INTO changes VALUES (NULL, ?, ?)", (batch, json.dumps(list(before.items()))))
            oldest = "SELECT id FROM changes WHERE batch = :batch ORDER BY id DESC LIMIT 1 OFFSET :steps"
            database.execute(
                f"DELETE FROM changes WHERE batch = :batch AND id <= ({oldest})", {"batch": batch, "steps": _UNDO_STEPS}
            )
            _write(database, batch, labels)
        return _applied(workspace, batch, labels)


def undo(workspace: Workspace, batch: int) -> dict[str, Any]:
    with workspace.store.lock:
        labels: Labels = {}
        for id, before in workspace.store.rows(
            "SELECT id, before FROM changes WHERE batch = ? ORDER BY id DESC LIMIT 1", batch
        ):
            spelled = workspace.vocabulary().all_spelled
            labels = {story: names and spelled(names) for story, names in json.loads(before)}
            with workspace.store.changing() as database:
                database.execute("DELETE FROM changes WHERE id = ?", [id])
                _write(database, batch, labels)
        return _applied(workspace, batch, labels)


def _write(database: Connection, batch: int, labels: Labels) -> None:
    database.executemany("DELETE FROM corrections WHERE batch = ? AND story = ?", [(batch, story) for story in labels])
    rows = [(batch, story, json.dumps(names)) for story, names in labels.items() if names]
    database.executemany("INSERT INTO corrections VALUES (NULL, ?, ?, ?)", rows)


def _applied(workspace: Workspace, batch: int, labels: Labels) -> dict[str, Any]:
    sheet = workspace.sheet(batch)
    for story, names in labels.items():
        sheet.set(story, names)
    workspace.changed()
    return {"stories": [sheet.verdict(story) for story in labels]} | standing(workspace, batch)


def add_section(workspace: Workspace, name: str) -> str:
    """A name that a model has already, however it is spelled, stays that model's."""
    with workspace.store.changing() as database:
        name = _labels_of_models(workspace).spelled(_checked_name(name, workspace.sections()))
        database.execute("INSERT INTO sections VALUES (?)", [name])
        workspace.changed(sheets_too=True)
    return name


def rename_section(workspace: Workspace, old: str, new: str) -> str:
    """In people's labels, in what undo would bring back, and in the models that were taught here."""

    def renamed(label: str) -> str:
        return new if vocabulary.spelled(label) == old else label

    def all_renamed(labels: Sequence[str] | None) -> list[str] | None:
        return list(dict.fromkeys(map(renamed, labels))) if labels else None

    with workspace.store.changing() as database:
        if old not in workspace.sections():
            raise NotFoundError("That section is gone. It may have been renamed in another tab.")
        vocabulary = workspace.vocabulary()
        taught = [label for entry in workspace.shelf.entries() if entry["report"] for label in entry["labels"]]
        taken = vocabulary.all_spelled([*workspace.sections(), *taught, *workspace.labels_of_people()])
        new = _checked_name(new, [label for label in taken if label != old])
        if vocabulary.spelled(new) != old:  # not just a new spelling of its own name
            new = vocabulary.spelled(new)
        database.execute("UPDATE sections SET name = ? WHERE name = ?", (new, old))
        for (labels,) in database.execute("SELECT DISTINCT labels FROM corrections").fetchall():
            if (rewritten := json.dumps(all_renamed(json.loads(labels)))) != labels:
                database.execute("UPDATE corrections SET labels = ? WHERE labels = ?", (rewritten, labels))
        for id, before in database.execute("SELECT id, before FROM changes").fetchall():
            before = [(story, all_renamed(labels)) for story, labels in json.loads(before)]
            database.execute("UPDATE changes SET before = ? WHERE id = ?", (json.dumps(before), id))
        for model in workspace.shelf.rename_label(database, old, new):
            for batch, stored in database.execute(
                "SELECT batch, outcomes FROM guesses WHERE model = ?", [model]
            ).fetchall():
                outcomes = [(all_renamed(labels) or [], reason) for labels, reason in outcomes_from_json(stored)]
                database.execute("UPDATE guesses SET outcomes = ? WHERE batch = ?", (json.dumps(outcomes), batch))
        rename_in_shortlists(database, renamed)
        workspace.changed(sheets_too=True)
    return new


def _labels_of_models(workspace: Workspace) -> Vocabulary:
    return Vocabulary(label for entry in workspace.shelf.entries() for label in entry["labels"])


def _checked_name(name: str, others: Sequence[str]) -> str:
    name = " ".join(printable(name).split())
    if not any(map(str.isalnum, name)) or len(name) > _LONGEST_NAME or name.startswith("["):
        raise SettingError(
            f"Give the section a name of up to {_LONGEST_NAME} characters, with a letter or digit, and no [ in front."
        )
    if name in Vocabulary(others):
        raise SettingError(f"There is a section {name!r} already. Choose another name.")
    return name
