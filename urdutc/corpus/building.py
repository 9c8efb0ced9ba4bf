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
from urdutc.corpus.label_files import Listed, RowName, read_label_file
from urdutc.corpus.recipes import CorpusRecipe, SourceEntry, load_recipe
from urdutc.corpus.sources import Locator, read_source
from urdutc.documents import Document, Item, Unreadable, corpus_hash
from urdutc.errors import InputError, SettingError, ignore
from urdutc.files.cells import cell_text
from urdutc.files.layouts import class_and_outlet
from urdutc.files.output_formats import format_named_by
from urdutc.files.writing import write_jsonl
from urdutc.labels import label_key
from urdutc.text.normalize import normalize


def build_corpus(
    recipe: CorpusRecipe, locate: Locator, note: Callable[[str], None] = ignore
) -> tuple[list[Document], dict[str, Any]]:
    """Return the documents and their manifest."""
    builder = _Builder(recipe, note)
    documents = [document for entry in recipe.source for document in builder.documents(entry, locate(entry))]
    builder.check_every_row_was_found()
    dropped = builder.dropped
    if recipe.deduplicate:
        documents, duplicates = remove_duplicates(documents)
        dropped.update(duplicates)
    kept = Counter(document.meta["source"] for document in documents)
    manifest = {
        "format": 1,
        "name": recipe.name,
        "description": recipe.description,
        "documents": len(documents),
        "labels": dict(sorted(Counter(document.label for document in documents if document.label).items())),
        "dropped": dict(sorted(dropped.items())),
        "content_sha256": corpus_hash(documents),
        "sources": [
            {key: getattr(entry, key) for key in ("name", "repository", "commit", "sha256", "terms")}
            | {"documents": kept[entry.name]}
            for entry in recipe.source
        ],
    }
    return documents, manifest


class _Builder:
    def __init__(self, recipe: CorpusRecipe, note: Callable[[str], None]) -> None:
        self.dropped: Counter[str] = Counter()
        self._recipe, self._note = recipe, note
        self._awaited = read_label_file(Path(recipe.label_file)) if recipe.label_file else {}

    def documents(self, entry: SourceEntry, path: Path) -> Iterator[Document]:
        for number, (name, item) in enumerate(read_source(entry, path), 1):
            if self._recipe.label_file and name not in self._awaited:
                self.dropped["not in the label file"] += 1
                continue
            for listed in self._awaited.pop(name, [Listed([], {})]):
                made = self._document(entry, name, item, f"{entry.name}-{number:05}", listed.labels)
                if isinstance(made, Document):
                    made.meta |= listed.further_fields
                    yield made
                else:
                    self.dropped[made] += 1
        self._note(f"{entry.name}: verified and read.")

    def check_every_row_was_found(self) -> None:
        for name in self._awaited:
            raise InputError(
                f"{self._recipe.label_file}: {len(self._awaited):,} of its rows aren't in the recipe's sources, such "
                f"as row {name.row} of {name.source}/{name.file}. Fix the label file, or the recipe's `files`."
            )

    def _document(
        self, entry: SourceEntry, name: RowName, item: Item, identifier: str, listed: list[str]
    ) -> Document | str:
        """Return the cleaned document, or the reason for dropping it.

        `listed` has the row's labels from the label file, if the recipe has one.
        """
        if isinstance(item, Unreadable):
            self._note(item.message)
            return "unreadable"
        section = item.label or class_and_outlet(name.file)[0] or ""
        if (labels := self._labels(entry, name, section, listed)) is None:
            return "label not wanted"
        if not _is_wanted(entry, name, item):
            return "row not wanted"
        document = _cleaned(entry, name, item, identifier, labels, section)
        least = self._recipe.min_words
        return document if len(document.text.split()) >= least else f"under {least} words"

    def _labels(self, entry: SourceEntry, name: RowName, section: str, listed: list[str]) -> list[str] | None:
        """Map the document's labels to ours.

        Return None to drop the document: if one of its labels maps to "", or if they map to different labels.
        """
        mapping = self._recipe.relabel if listed else entry.labels
        if not mapping:
            return listed
        ours = {_mapped(mapping, theirs, name) for theirs in listed or [section]}
        return list(ours) if len(ours) == 1 and "" not in ours else None


def _mapped(mapping: dict[str, str], label: str, name: RowName) -> str:
    ours = {label_key(theirs): ours for theirs, ours in mapping.items()}.get(label_key(label), mapping.get("*"))
    if ours is None:
        raise InputError(
            f"{name.source}/{name.file}: the label {label!r} isn't in the recipe. "
            'Add it to the source\'s `labels`. Map it to "" to drop its documents.'
        )
    return ours


def _cell(item: Document, column: str, name: RowName) -> str:
    if column not in (item.row or {}):
        columns = ", ".join(map(repr, item.row or {})) or "none"
        raise InputError(f"{name.source}/{name.file}: no column {column!r}. It has: {columns}. Fix the recipe.")
    return cell_text((item.row or {})[column])


def _is_wanted(entry: SourceEntry, name: RowName, item: Document) -> bool:
    if entry.leave_out and re.search(entry.leave_out, normalize(" ".join(item.full_text.split()))):
        return False
    return all(re.search(pattern, _cell(item, column, name)) for column, pattern in entry.take.items())


def _cleaned(
    entry: SourceEntry, name: RowName, item: Document, identifier: str, labels: list[str], section: str
) -> Document:
    def clean(text: str) -> str:
        for pattern in entry.remove:
            text = re.sub(pattern, " ", text)
        return " ".join(text.split()[: entry.max_words])

    url = str(item.meta.get("url", ""))
    meta = {
        "outlet": next((outlet for part, outlet in entry.outlets.items() if part in name.file or part in url), ""),
        "url": url,
        "date": str(item.meta.get("date", ""))[:10],
        "source": entry.name,
        "section": section,
        "file": name.file,
    }
    text = " ".join(_cell(item, column, name) for column in entry.text_columns) or item.text
    return Document(identifier, clean(text), clean(item.title), meta=meta | entry.fields, labels=labels)


def build_to_file(recipe: str, locate: Locator, path: Path, note: Callable[[str], None]) -> dict[str, Any]:
    """Build the corpus and write it as JSONL. Write the manifest, with the file's hash, beside it, and return it."""
    loaded = load_recipe(recipe)
    check_writable(path)
    if format_named_by(path) not in ("jsonl", "folders"):
        raise SettingError(f"{path}: the corpus is written as JSONL. Name it .jsonl, and convert it afterwards.")
    for terms in dict.fromkeys(entry.terms for entry in loaded.source):
        note(f"Terms: {terms}")
    documents, manifest = build_corpus(loaded, locate, note)
    write_jsonl(documents, path)
    manifest = manifest | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    write_text(f"{path}.manifest.json", json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")
    return manifest
