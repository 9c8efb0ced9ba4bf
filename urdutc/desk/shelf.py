"""The models that a workspace can use: the ready models, and the models stored in the workspace."""

import hashlib
import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache, partial
from sqlite3 import Connection
from typing import Any

from urdutc.desk.store import NotFoundError, Store
from urdutc.errors import SettingError
from urdutc.labels import Vocabulary, label_key
from urdutc.model import storage
from urdutc.model.model import Model, is_tagger, load, parameters_of, vocabulary_of
from urdutc.model.panel import Panel
from urdutc.model.ready import READY_CLASSIFIERS, READY_TAGGERS, ready_path
from urdutc.model.renaming import with_labels_renamed, without_labels

USUAL_MODEL = "topics"
_REVIEW_PRECISIONS = (0.9, 0.95)
_NO_SUCH_MODEL = "There is no such model in this workspace."


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def with_taggers(model: Model) -> Panel:
    """Return a panel of the model and the ready taggers. The taggers are large, so they are not cached."""
    return Panel(model, {name: load(ready_path(name)) for name in READY_TAGGERS})


class Shelf:
    """The workspace's models. A model's key is a ready model's name, or its number in the workspace.

    Merging or deleting a section doesn't change a taught model's stored file, so that the change can be undone.
    Instead, the model's entry lists the change in `replaced`, as a pair of the old label and the new label (None if it
    was deleted). `load` applies that list.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.load = lru_cache(2)(self._load)
        self._ready = [_ready_entry(name) for name in READY_CLASSIFIERS]
        self.taggers = {name: vocabulary_of(load(ready_path(name))).urdu_names for name in READY_TAGGERS}

    def entries(self) -> list[dict[str, Any]]:
        entries = list(self._ready)
        for id, name, made, about in self._store.rows("SELECT id, name, made, about FROM models ORDER BY id DESC"):
            entry = {"key": str(id), "name": name, "made": made, "replaced": [], **json.loads(about)}
            labels = dict.fromkeys(after_replacing(label, entry["replaced"]) for label in entry["labels"])
            entries.append(entry | {"labels": list(filter(None, labels))})
        return entries

    def entry(self, key: str) -> dict[str, Any]:
        for entry in self.entries():
            if entry["key"] == key:
                return entry
        raise NotFoundError(_NO_SUCH_MODEL)

    def sha256(self, key: str) -> str:
        return hashlib.sha256(self.file(key)).hexdigest()

    def file(self, key: str) -> bytes:
        if key in READY_CLASSIFIERS:
            return ready_path(key).read_bytes()
        return _to_bytes(self.load(key)) if self.entry(key)["replaced"] else self._stored_file(key)

    def _stored_file(self, key: str) -> bytes:
        for (data,) in self._store.rows("SELECT file FROM models WHERE CAST(id AS TEXT) = ?", key):
            return data
        raise NotFoundError(_NO_SUCH_MODEL)

    def _stored_model(self, key: str) -> Model:
        return Model(*storage.from_bytes(self._stored_file(key), "The workspace's model"))

    def _load(self, key: str) -> Model:
        """Load a model and apply its `replaced` list.

        If two of its labels were merged, the model keeps both, because one row of weights can't replace two.
        """
        if key in READY_CLASSIFIERS:
            return load(ready_path(key))
        model = self._stored_model(key)
        for old, new in self.entry(key)["replaced"]:
            labels = Vocabulary(model.labels)
            if new is None and len(labels) > 2:
                model = without_labels(model, [labels.spelled(old)])
            elif new is not None and new not in labels:
                model = with_labels_renamed(model, partial(_renamed, old, new))
        return model

    def add(
        self,
        model: Model,
        name: str | None = None,
        report: dict[str, Any] | None = None,
        replaced: Iterable[list[Any]] = (),
    ) -> str:
        """Store a model and return its key.

        Only a model that was taught here has a `report`. Any other model is stored only once, even if it is added
        again.
        """
        if is_tagger(model):
            raise SettingError(f"{name} is a tagger. The desk needs a model that gives every story one main label.")
        data = _to_bytes(model)
        digest = hashlib.sha256(data).hexdigest()
        about = _about(model, report) | {"replaced": list(replaced)}
        with self._store.changing() as database:
            if not report:
                stored = database.execute("SELECT id FROM models WHERE sha256 = ?", [digest]).fetchone()
                if stored:
                    return str(stored[0])
            row = name or "", now(), digest, json.dumps(about), data
            key = database.execute("INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
            database.execute("UPDATE models SET name = 'My model ' || id WHERE name = ''")
        return str(key)

    def remove(self, database: Connection, key: str) -> None:
        database.execute("DELETE FROM models WHERE CAST(id AS TEXT) = ?", [key])
        self.load.cache_clear()

    def rename_label(self, database: Connection, label: str, renamed: Callable[[str], str]) -> list[str]:
        """Rename the label in every model that was taught here and has it. Return the keys of those models."""
        keys = [entry["key"] for entry in self.entries() if entry["report"] and label in Vocabulary(entry["labels"])]
        for key in keys:
            entry, model = self.entry(key), with_labels_renamed(self._stored_model(key), renamed)
            report = entry["report"]
            report["sections"] = {renamed(name): figures for name, figures in report["sections"].items()}
            replaced = [[name and renamed(name) for name in pair] for pair in entry["replaced"]]
            data, about = _to_bytes(model), _about(model, report) | {"replaced": replaced}
            row = hashlib.sha256(data).hexdigest(), json.dumps(about), data, key
            database.execute("UPDATE models SET sha256 = ?, about = ?, file = ? WHERE id = ?", row)
        self.load.cache_clear()
        return keys

    def replace_label(self, database: Connection, keys: list[str], old: str, new: str | None) -> None:
        self._change_replaced(database, keys, lambda pairs: [*pairs, [old, new]])

    def restore_label(self, database: Connection, keys: list[str], old: str, new: str | None) -> None:
        self._change_replaced(database, keys, lambda pairs: [pair for pair in pairs if pair != [old, new]])

    def _change_replaced(self, database: Connection, keys: list[str], change: Callable[[list[Any]], list[Any]]) -> None:
        for key, stored in database.execute("SELECT id, about FROM models").fetchall():
            if str(key) in keys:
                about = json.loads(stored)
                about["replaced"] = change(about.get("replaced", []))
                database.execute("UPDATE models SET about = ? WHERE id = ?", (json.dumps(about), key))
        self.load.cache_clear()


def after_replacing(label: str, replaced: Iterable[list[Any]]) -> str | None:
    """Return the label's name after the changes in `replaced`, or None if its section was deleted."""
    for old, new in replaced:
        if (label := _renamed(old, new, label)) is None:
            break
    return label


def _renamed(old: str, new: str, label: str) -> str:
    return new if label_key(label) == label_key(old) else label


def _to_bytes(model: Model) -> bytes:
    return storage.to_bytes(parameters_of(model), model.card)


def _about(model: Model, report: dict[str, Any] | None) -> dict[str, Any]:
    """Describe a model for the page. For each of `precisions`, the page can list the stories that need review."""
    promise = parameters_of(model).promise
    precisions = [precision for precision in _REVIEW_PRECISIONS if promise and precision <= promise.highest]
    urdu_names = vocabulary_of(model).urdu_names
    return {"labels": model.labels, "urdu_names": urdu_names, "report": report, "precisions": precisions}


def _ready_entry(name: str) -> dict[str, Any]:
    return {"key": name, "name": name, "made": None, "replaced": []} | _about(load(ready_path(name)), None)
