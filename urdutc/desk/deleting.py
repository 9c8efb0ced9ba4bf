"""Deleting a model. The batches that use it are first labelled again with another model."""

from urdutc.desk.jobs import Job
from urdutc.desk.shelf import USUAL_MODEL
from urdutc.desk.teaching import relabel
from urdutc.desk.workspace import Workspace
from urdutc.errors import SettingError


def successor(workspace: Workspace, key: str) -> str:
    """Return the model that was in use before this one was taught, or the usual model if that one is gone."""
    earlier = (workspace.shelf.entry(key)["report"] or {}).get("earlier_model")
    return str(earlier) if earlier in [entry["key"] for entry in workspace.shelf.entries()] else USUAL_MODEL


def check_deletable(workspace: Workspace, key: str) -> None:
    if workspace.shelf.entry(key)["made"] is None:
        raise SettingError("A ready model can't be deleted.")


def delete_model(workspace: Workspace, key: str, job: Job) -> str:
    """Delete the model, and return the key of the model that replaces it. People's labels are kept."""
    check_deletable(workspace, key)
    other = successor(workspace, key)
    for entry in workspace.batches():
        if entry["model"] == key:
            relabel(workspace, entry["id"], other, job)
    with workspace.store.changing() as database:
        workspace.shelf.remove(database, key)
        workspace.changed(sheets_too=True)
    return other
