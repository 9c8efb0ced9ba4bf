"""The models that a workspace can use: the ready ones, and those that it holds."""

import hashlib
import json
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from urdutc.desk.store import NotFoundError, Store
from urdutc.model import storage
from urdutc.model.model import Model, scorer_of
from urdutc.model.ready import READY_MODELS, ready_path


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Shelf:
    """A model's key is a ready model's name, or its number here."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.load = lru_cache(2)(self._load)
        self._ready = [_ready_entry(name) for name in READY_MODELS]

    def entries(self) -> list[dict[str, Any]]:
        held = self._store.rows("SELECT id, name, made, about FROM models ORDER BY id DESC")
        return self._ready + [
            {"key": str(id), "name": name, "made": made, **json.loads(about)} for id, name, made, about in held
        ]

    def file(self, key: str) -> bytes:
        if key in READY_MODELS:
            return ready_path(key).read_bytes()
        for (data,) in self._store.rows("SELECT file FROM models WHERE CAST(id AS TEXT) = ?", key):
            return data
        raise NotFoundError("There is no such model in this workspace.")

    def _load(self, key: str) -> Model:
        return Model(*storage.from_bytes(self.file(key), "The workspace's model"))

    def add(self, model: Model, name: str | None = None, report: dict[str, Any] | None = None) -> str:
        """`report` is for one that was taught here. Any other is held once, however often it is added."""
        data = storage.to_bytes(scorer_of(model).parameters, model.card)
        digest = hashlib.sha256(data).hexdigest()
        about = {"labels": model.labels, "urdu_names": model.card.get("urdu_names", {}), "report": report}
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
            if not about["report"] or old not in about["labels"] or new in about["labels"]:
                continue
            parameters, card = storage.from_bytes(self.file(str(key)), "The workspace's model")
            about["labels"] = [new if label == old else label for label in about["labels"]]
            for by_label in (card["data"]["labels"], card.get("held_out_f1", {}), about["report"]["sections"]):
                if old in by_label:
                    by_label[new] = by_label.pop(old)
            data = storage.to_bytes(replace(parameters, labels=about["labels"]), card)
            row = hashlib.sha256(data).hexdigest(), json.dumps(about), data, key
            database.execute("UPDATE models SET sha256 = ?, about = ?, file = ? WHERE id = ?", row)
            keys.append(str(key))
        self.load.cache_clear()
        return keys


def _ready_entry(name: str) -> dict[str, Any]:
    parameters, card = storage.read_model(ready_path(name))
    return {
        "key": name,
        "name": name,
        "made": None,
        "labels": parameters.labels,
        "urdu_names": card["urdu_names"],
        "report": None,
    }
