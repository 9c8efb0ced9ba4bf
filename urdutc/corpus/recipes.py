"""Corpus recipes: which public files to take, how to label and clean them, and on what terms."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from urdutc.bundled import bundled
from urdutc.corpus.settings import check_patterns, from_table, read_toml
from urdutc.errors import InputError, SettingError


@dataclass(frozen=True)
class SourceEntry:
    name: str
    repository: str
    commit: str
    files: str  # a pattern for the paths to read, which the checksum covers
    sha256: str
    terms: str
    labels: dict[str, str]  # the source's label to ours; "" drops its documents, and "*" is any other label
    outlets: dict[str, str] = field(default_factory=dict)  # a part of the path or URL to an outlet's name
    remove: list[str] = field(default_factory=list)  # patterns cut from titles and texts
    fields: dict[str, str] = field(default_factory=dict)  # set on every document


@dataclass(frozen=True)
class CorpusRecipe:
    name: str
    description: str
    source: list[SourceEntry]
    min_words: int = 1
    deduplicate: bool = True


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in bundled("corpora").glob("*.toml"))


def load_recipe(name_or_path: str) -> CorpusRecipe:
    path = Path(name_or_path)
    if not path.is_file():
        if name_or_path not in shipped_recipes():
            raise SettingError(
                f"{name_or_path}: no such recipe. Give a TOML file, or one of {', '.join(shipped_recipes())}."
            )
        path = bundled("corpora", f"{name_or_path}.toml")
    table = read_toml(path)
    if isinstance(table.get("source"), list):
        table["source"] = [_entry(entry, f"{path}, source {n}") for n, entry in enumerate(table["source"], 1)]
    return from_table(CorpusRecipe, table, str(path))


def _entry(table: object, place: str) -> SourceEntry:
    entry = from_table(SourceEntry, table, place)
    check_patterns([entry.files, *entry.remove], place)
    shapes = {"name": r"\w[\w.-]*", "repository": r"[\w.-]+/[\w.-]+", "commit": "[0-9a-f]{40}"}
    for key, shape in shapes.items():
        if not re.fullmatch(shape, getattr(entry, key)):
            raise InputError(f"{place}: {key} {getattr(entry, key)!r} should have the form {shape}.")
    return entry
