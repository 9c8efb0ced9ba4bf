"""The models that a workspace can use: the ready ones, and those that it holds."""

import hashlib
import json
from datetime import UTC, datetime
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from urdutc.desk.store import NotFoundError, Store
from urdutc.errors import SettingError
from urdutc.labels import Vocabulary
from urdutc.model import storage
from urdutc.model.model import Model, is_tagger, load, scorer_of, vocabulary_of
from urdutc.model.panel import Panel
from urdutc.model.ready import READY_CLASSIFIERS, READY_TAGGERS, ready_path
from urdutc.model.renaming import with_label_renamed

_REVIEW_PRECISIONS = (0.9, 0.95)
_NO_SUCH_MODEL = "There is no such model in this workspace."


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def with_taggers(model: Model) -> Panel:
    """The taggers are loaded each time, and let go with the panel, since they are large."""
    return Panel(model, {name: load(ready_path(name)) for name in READY_TAGGERS})


class Shelf:
    """A model's key is a ready model's name, or its number here."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.load = lru_cache(2)(self._load)
        self._ready = [_ready_entry(name) for name in READY_CLASSIFIERS]
        self.taggers = {name: vocabulary_of(load(ready_path(name))).urdu_names for name in READY_TAGGERS}

    def entries(self) -> list[dict[str, Any]]:
        held = self._store.rows("SELECT id, name, made, about FROM models ORDER BY id DESC")
        return self._ready + [
            {"key": str(id), "name": name, "made": made, **json.loads(about)} for id, name, made, about in held
        ]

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
        for (data,) in self._store.rows("SELECT file FROM models WHERE CAST(id AS TEXT) = ?", key):
            return data
        raise NotFoundError(_NO_SUCH_MODEL)

    def _load(self, key: str) -> Model:
        if key in READY_CLASSIFIERS:
            return load(ready_path(key))
        return Model(*storage.from_bytes(self.file(key), "The workspace's model"))

    def add(self, model: Model, name: str | None = None, report: dict[str, Any] | None = None) -> str:
        """`report` is for one that was taught here. Any other is held once, however often it is added."""
        if is_tagger(model):
            raise SettingError(f"{name} is a tagger. The desk needs a model that gives every story one main label.")
        data = storage.to_bytes(scorer_of(model).parameters, model.card)
        digest = hashlib.sha256(data).hexdigest()
        about = _about(model, report)
        with self._store.changing() as database:
            for (key,) in [] if report else database.execute("SELECT id FROM models WHERE sha256 = ?", [digest]):
                return str(key)
            row = name or "", now(), digest, json.dumps(about), data
            key = database.execute("INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
            database.execute("UPDATE models SET name = 'My model ' || id WHERE name = ''")
        return str(key)

    def rename_label(self, database: Connection, old: str, new: str) -> list[str]:
        """In the models that were taught here. Gives their keys."""
        keys = []
        for key, stored in database.execute("SELECT id, about FROM models").fetchall():
            about = json.loads(stored)
            labels, report = Vocabulary(about["labels"]), about["report"]
            if not report or old not in labels or (new in labels and labels[new] != labels[old]):
                continue
            model = with_label_renamed(self._load(str(key)), labels.spelled(old), new)
            if labels.spelled(old) in report["sections"]:
                report["sections"][new] = report["sections"].pop(labels.spelled(old))
            data = storage.to_bytes(scorer_of(model).parameters, model.card)
            row = hashlib.sha256(data).hexdigest(), json.dumps(_about(model, report)), data, key
            database.execute("UPDATE models SET sha256 = ?, about = ?, file = ? WHERE id = ?", row)
            keys.append(str(key))
        self.load.cache_clear()
        return keys


def _about(model: Model, report: dict[str, Any] | None) -> dict[str, Any]:
    """`precisions` are those for which the page offers to list the stories that need review."""
    promise = scorer_of(model).parameters.promise
    precisions = [precision for precision in _REVIEW_PRECISIONS if promise and precision <= promise.highest]
    urdu_names = vocabulary_of(model).urdu_names
    return {"labels": model.labels, "urdu_names": urdu_names, "report": report, "precisions": precisions}


def _ready_entry(name: str) -> dict[str, Any]:
    return {"key": name, "name": name, "made": None} | _about(load(ready_path(name)), None)
