"""Build a corpus from its recipe: verify, read, label, clean, and remove duplicates."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from urdutc.atomic import check_writable, write_text
from urdutc.corpus.duplicates import remove_duplicates
from urdutc.corpus.recipes import CorpusRecipe, SourceEntry, load_recipe
from urdutc.documents import Document, Unreadable, corpus_hash, label_key
from urdutc.errors import InputError, SettingError, ignore
from urdutc.files.archives import Member, members_of
from urdutc.files.layouts import class_and_outlet
from urdutc.files.options import ReadOptions
from urdutc.files.output import data_suffix
from urdutc.files.reading import read_stream
from urdutc.files.writing import write_jsonl

Locator = Callable[[SourceEntry], Path]
_PACKINGS = ("", ".tar.xz", ".tar.gz", ".tgz", ".tar.bz2", ".tar", ".zip")


def in_folder(folder: Path) -> Locator:
    """Finds each source as a folder or archive that is named after it."""

    def locate(entry: SourceEntry) -> Path:
        for packing in _PACKINGS:
            if (path := folder / f"{entry.name}{packing}").exists():
                return path
        raise InputError(
            f"{folder}: no folder or archive named {entry.name}. "
            f"Put a copy of {entry.repository} at commit {entry.commit[:7]} there, under that name."
        )

    return locate


def selected(entry: SourceEntry, members: list[Member]) -> list[Member]:
    """The entry's files by their paths in the repository, below the top folder that GitHub's archives add."""
    inner = [Member(member.path.partition("/")[2], member.open) for member in members]
    chosen = [m for m in members if re.fullmatch(entry.files, m.path)]
    return sorted(chosen or [m for m in inner if re.fullmatch(entry.files, m.path)], key=lambda m: m.path)


def checksum(members: list[Member]) -> str:
    """SHA-256 of the lines `SHA-256  path`, sorted by path: what `sha256sum FILES | sha256sum` gives."""
    digest = hashlib.sha256()
    for member in members:
        with member.open() as stream:
            digest.update(f"{hashlib.sha256(stream.read()).hexdigest()}  {member.path}\n".encode())
    return digest.hexdigest()


def verified(entry: SourceEntry, everything: list[Member], place: str) -> list[Member]:
    members = selected(entry, everything)
    if (found := checksum(members)) != entry.sha256:
        raise InputError(
            f"{place}: the {len(members):,} file(s) of {entry.name} have the checksum {found}, not the recipe's "
            f"{entry.sha256}. Replace this copy with {entry.repository} at commit {entry.commit[:7]}."
        )
    return members


def build_corpus(
    recipe: CorpusRecipe, locate: Locator, note: Callable[[str], None] = ignore
) -> tuple[list[Document], dict[str, Any]]:
    """The documents and their manifest."""
    documents: list[Document] = []
    dropped: Counter[str] = Counter()
    for entry in recipe.source:
        for document in _read_source(entry, locate(entry), dropped, note):
            if len(document.text.split()) < recipe.min_words:
                dropped[f"under {recipe.min_words} words"] += 1
            else:
                documents.append(document)
        note(f"{entry.name}: verified and read.")
    if recipe.deduplicate:
        documents, duplicates = remove_duplicates(documents)
        dropped.update(duplicates)
    kept = Counter(document.meta["source"] for document in documents)
    manifest = {
        "format": 1,
        "name": recipe.name,
        "description": recipe.description,
        "documents": len(documents),
        "labels": dict(sorted(Counter(document.label or "" for document in documents).items())),
        "dropped": dict(sorted(dropped.items())),
        "content_sha256": corpus_hash(documents),
        "sources": [
            {key: getattr(entry, key) for key in ("name", "repository", "commit", "sha256", "terms")}
            | {"documents": kept[entry.name]}
            for entry in recipe.source
        ],
    }
    return documents, manifest


def _read_source(
    entry: SourceEntry, path: Path, dropped: Counter[str], note: Callable[[str], None]
) -> Iterator[Document]:
    labels = {label_key(theirs): ours for theirs, ours in entry.labels.items()}
    with members_of(path) as everything:
        number = 0
        for member in verified(entry, everything, str(path)):
            for item in read_stream(f"{entry.name}/{member.path}", member.open, ReadOptions()):
                number += 1
                if isinstance(item, Unreadable):
                    note(item.message)
                    dropped["unreadable"] += 1
                    continue
                theirs = item.label or class_and_outlet(member.path)[0] or ""
                ours = labels.get(label_key(theirs), labels.get("*"))
                if ours is None:
                    raise InputError(
                        f"{entry.name}/{member.path}: the label {theirs!r} isn't in the recipe. "
                        'Add it to the source\'s labels, as "" to drop it.'
                    )
                if ours:
                    yield _cleaned(entry, member.path, item, f"{entry.name}-{number:05}", ours, theirs)
                else:
                    dropped["label not wanted"] += 1


def _cleaned(entry: SourceEntry, path: str, item: Document, identifier: str, label: str, section: str) -> Document:
    def clean(text: str) -> str:
        for pattern in entry.remove:
            text = re.sub(pattern, " ", text)
        return " ".join(text.split())

    url = str(item.meta.get("url", ""))
    meta = {
        "outlet": next((outlet for part, outlet in entry.outlets.items() if part in path or part in url), ""),
        "url": url,
        "date": str(item.meta.get("date", ""))[:10],
        "source": entry.name,
        "section": section,
        "file": path,
    }
    return Document(identifier, clean(item.text), clean(item.title), label, meta | entry.fields)


def build_to_file(recipe: str, locate: Locator, path: Path, note: Callable[[str], None]) -> dict[str, Any]:
    """Writes JSONL and, beside it, the manifest with the file's hash. Gives the manifest."""
    loaded = load_recipe(recipe)
    check_writable(path)
    if data_suffix(path) not in (".jsonl", ".ndjson", ".json", ""):
        raise SettingError(f"{path}: a built corpus is JSONL. Name it .jsonl, and convert it for other formats.")
    for terms in dict.fromkeys(entry.terms for entry in loaded.source):
        note(f"Terms: {terms}")
    documents, manifest = build_corpus(loaded, locate, note)
    write_jsonl(documents, path)
    manifest = manifest | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    write_text(f"{path}.manifest.json", json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")
    return manifest
