"""Adding, renaming, merging and deleting sections. Each of these is one step, which the user can undo."""

import json
from functools import partial
from sqlite3 import Connection
from typing import Any

from urdutc.desk import history
from urdutc.desk.guesses import rename_in_guesses
from urdutc.desk.history import NO_TAB, Edit
from urdutc.desk.shortlists import rename_in_shortlists
from urdutc.desk.store import NotFoundError
from urdutc.desk.teaching import relabel_for
from urdutc.desk.workspace import Workspace
from urdutc.errors import SettingError
from urdutc.labels import Vocabulary, label_key
from urdutc.text.damage import printable

_LONGEST_NAME = 60
About = dict[str, Any]  # describes a step; see `history.Step`


def add(workspace: Workspace, name: str, tab: str = NO_TAB) -> str:
    """Add a section and return its name. If a model already has the name in some spelling, that spelling is used."""
    with workspace.store.changing() as database:
        of_models = Vocabulary(label for entry in workspace.models() for label in entry["labels"])
        name = of_models.spelled(_checked(name))
        if name in Vocabulary(workspace.sections()):
            raise _taken(name)
        _take_step(workspace, database, tab, {"kind": "add", "new": name})
    return name


def rename(workspace: Workspace, old: str, new: str, tab: str = NO_TAB, merge: bool | None = None) -> str:
    """Rename a section and return its new name. If another label already has that name, the two are merged.

    `merge` says whether merging is allowed. None allows merging with a label from a model or a file, but not with
    another section.
    """
    with workspace.store.changing() as database:
        about = _change(workspace, old, new)
        is_allowed = about["new"] not in workspace.sections() if merge is None else merge
        if about["kind"] == "merge" and not is_allowed:
            raise _taken(about["new"])
        if about["old"] != about["new"]:
            _take_step(workspace, database, tab, about)
    return about["new"]


def delete(workspace: Workspace, name: str, tab: str = NO_TAB) -> None:
    """Delete a section. A story that has no other label gets the model's label again."""
    with workspace.store.changing() as database:
        _take_step(workspace, database, tab, _change(workspace, name, None))


def effects(workspace: Workspace, old: str, new: str | None) -> dict[str, Any]:
    """Count what renaming the section would change, or deleting it if `new` is None. Nothing is changed."""
    with workspace.store.lock:
        about = _change(workspace, old, new)
        edits = _edits(workspace, about)
        return about | {
            "stories": len(edits),
            "unchecked": sum(not edit.after for edit in edits),
            "batches": len({edit.batch for edit in edits}),
            "models": len(_models_to_change(workspace, about)),
        }


def _change(workspace: Workspace, old: str, new: str | None) -> About:
    vocabulary = workspace.vocabulary()
    if (old := vocabulary.spelled(old)) not in workspace.own_labels():
        raise NotFoundError("That section is gone. It may have been renamed in another tab.")
    if new is None:
        return {"kind": "delete", "old": old, "new": None}
    new = _checked(new)
    if new in vocabulary and vocabulary.spelled(new) != old:
        return {"kind": "merge", "old": old, "new": vocabulary.spelled(new)}
    return {"kind": "rename", "old": old, "new": new}


def _take_step(workspace: Workspace, database: Connection, tab: str, about: About) -> None:
    edits = apply(workspace, database, about)
    history.record(database, tab, None, about, edits)


def apply(workspace: Workspace, database: Connection, about: About) -> list[Edit]:
    """Make the change that `about` describes, and return its edits to stories.

    Undo needs those edits, and also the details that this function adds to `about` for `take_back`.
    """
    old, new = about.get("old", ""), about["new"]
    edits = []
    if about["kind"] == "add":
        database.execute("INSERT OR IGNORE INTO sections VALUES (?)", [new])
        database.execute("DELETE FROM former_names WHERE key = ?", [label_key(new)])
    elif about["kind"] == "rename":
        _rename_everywhere(workspace, database, old, new)
    else:
        edits, models = _edits(workspace, about), _models_to_change(workspace, about)
        history.write_edits(database, edits)
        workspace.shelf.replace_label(database, models, old, new)
        places = dict(database.execute("SELECT name, rowid FROM sections"))
        about.update(stories=len(edits), models=models, place=places.get(old))
        about["takes_place"] = old in places and new is not None and new not in places
        if about["takes_place"]:
            database.execute("UPDATE sections SET name = ? WHERE name = ?", (new, old))
        database.execute("DELETE FROM sections WHERE name = ?", [old])
        _remember(database, old, new)
    _announce(workspace, about)
    return edits


def take_back(workspace: Workspace, database: Connection, about: About) -> None:
    """Undo the change to the sections. The caller must undo the step's edits to stories."""
    old, new = about.get("old", ""), about["new"]
    if about["kind"] == "add":
        database.execute("DELETE FROM sections WHERE name = ?", [new])
    elif about["kind"] == "rename":
        _rename_everywhere(workspace, database, new, old)
    else:
        workspace.shelf.restore_label(database, about["models"], old, new)
        if about["takes_place"]:
            database.execute("DELETE FROM sections WHERE name = ?", [new])
        if about["place"] is not None:
            database.execute("INSERT OR IGNORE INTO sections (rowid, name) VALUES (?, ?)", (about["place"], old))
            database.execute("INSERT OR IGNORE INTO sections VALUES (?)", [old])  # if another has taken its place
        database.execute("DELETE FROM former_names WHERE key = ?", [label_key(old)])
    _announce(workspace, about)


def _announce(workspace: Workspace, about: About) -> None:
    if about["kind"] != "add":
        workspace.names_revision += 1
    workspace.changed(sheets_too=True)
    if models := about.get("models"):  # a story whose section has gone gets the next best one
        workspace.jobs.start("relabel", partial(relabel_for, workspace, models))


def is_possible(workspace: Workspace, about: About, is_undo: bool) -> bool:
    """True if the step can still be undone or redone.

    Another tab may have removed a name that the step needs, or used a name that the step would restore.
    """
    vocabulary = workspace.vocabulary()
    if about["kind"] == "rename":
        now, then = (about["new"], about["old"]) if is_undo else (about["old"], about["new"])
        is_free = then not in Vocabulary(workspace.own_labels()) or label_key(then) == label_key(now)
        return now in vocabulary and is_free
    if is_undo or "old" not in about:
        return True
    return all(name in vocabulary for name in (about["old"], about["new"]) if name)


def _edits(workspace: Workspace, about: About) -> list[Edit]:
    """Return the edits to stories that merging or deleting the section needs.

    If a deleted section is also a label of a ready model, the stories keep that label.
    """
    old, new = about["old"], about["new"]
    if new is None and old in workspace.fixed_labels():
        return []
    vocabulary, edits = workspace.vocabulary(), []
    for batch, story, stored in workspace.store.rows("SELECT batch, story, labels FROM corrections ORDER BY id"):
        if old in (before := vocabulary.all_spelled(json.loads(stored))):
            after = dict.fromkeys(new if label == old else label for label in before)
            edits.append(Edit(batch, story, before, list(filter(None, after)) or None))
    return edits


def _models_to_change(workspace: Workspace, about: About) -> list[str]:
    if about["new"] is None and about["old"] in workspace.fixed_labels():
        return []
    return [entry["key"] for entry in workspace.models() if entry["report"] and about["old"] in entry["labels"]]


def _rename_everywhere(workspace: Workspace, database: Connection, old: str, new: str) -> None:
    """Rename a section in people's labels, in the undo history, and in the models that were taught here."""

    def swapped(label: str) -> str:
        """Swap the two names, because undo may restore an earlier section that had the new name."""
        return {label_key(new): old, label_key(old): new}.get(label_key(label), label)

    database.execute("UPDATE sections SET name = ? WHERE name = ?", (new, old))
    for (stored,) in database.execute("SELECT DISTINCT labels FROM corrections").fetchall():
        labels = json.loads(stored)
        if old in Vocabulary(labels):
            renamed = Vocabulary(new if label_key(label) == label_key(old) else label for label in labels).names
            database.execute("UPDATE corrections SET labels = ? WHERE labels = ?", (json.dumps(renamed), stored))
    history.rename_in_history(database, lambda label: {old: new, new: old}.get(label, label))
    rename_in_guesses(database, workspace.shelf.rename_label(database, old, swapped), swapped)
    rename_in_shortlists(database, swapped)
    _remember(database, old, new)


def _remember(database: Connection, old: str, new: str | None) -> None:
    """Record the old name, so that an unsaved label or an export that uses it still finds its section."""
    database.execute("INSERT OR REPLACE INTO former_names VALUES (?, ?)", (label_key(old), new))


def _checked(name: str) -> str:
    name = " ".join(printable(name).split())
    if not any(map(str.isalnum, name)) or len(name) > _LONGEST_NAME or name.startswith("["):
        raise SettingError(
            f"A section's name can have up to {_LONGEST_NAME} characters. "
            "It must have a letter or a digit, and must not start with [."
        )
    return name


def _taken(name: str) -> SettingError:
    return SettingError(f"There is a section “{name}” already. Choose another name.")
