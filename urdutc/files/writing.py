"""Writers. Each takes documents and a path; `write_corpus` makes the result appear whole or not at all."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from urdutc.atomic import replacing
from urdutc.documents import Document
from urdutc.errors import InputError, Message, SettingError
from urdutc.files.cells import cell_text
from urdutc.files.output import data_suffix, text_output
from urdutc.text.encoding import BOM


def _have_label_sets(documents: Sequence[Document]) -> bool:
    return any(len(document.labels) > 1 for document in documents)


def _records(documents: Sequence[Document]) -> list[dict[str, Any]]:
    """All have `labels`, or none has."""
    if _have_label_sets(documents):
        return [document.to_record() | {"labels": document.labels} for document in documents]
    return [document.to_record() for document in documents]


def _refuse_label_sets(documents: Sequence[Document], path: Path, format: str) -> None:
    if _have_label_sets(documents):
        raise InputError(f"{path}: some documents have several labels, which {format} can't hold. Write JSONL or CSV.")


def write_jsonl(documents: Sequence[Document], path: Path) -> None:
    with text_output(path) as file:
        for record in _records(documents):
            file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")


def _write_table(documents: Sequence[Document], path: Path, delimiter: str) -> None:
    records = _records(documents)
    for record in records:
        if isinstance(record.get("labels"), list):
            record["labels"] = json.dumps(record["labels"], ensure_ascii=False)
    names = list(dict.fromkeys(name for record in records for name in record))
    with text_output(path) as file:
        file.write(BOM)  # without it, Excel doesn't take the file for UTF-8
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(names)
        writer.writerows([cell_text(record.get(name)) for name in names] for record in records)


def _write_fasttext(documents: Sequence[Document], path: Path) -> None:
    with text_output(path) as file:
        for document in documents:
            labels = [f"__label__{label.replace(' ', '_')}" for label in document.labels]
            file.write(" ".join(labels + document.full_text.split()) + "\n")


def _arff_string(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", " ".join(text.split())) + "'"


def _write_arff(documents: Sequence[Document], path: Path) -> None:
    _refuse_label_sets(documents, path, "ARFF")
    labels = ",".join(map(_arff_string, sorted({document.label for document in documents if document.label})))
    with text_output(path) as file:
        # The class gets a name that no word has, or Weka's StringToWordVector would make a second one.
        file.write(f"@relation urdutc\n\n@attribute text string\n@attribute @@class@@ {{{labels}}}\n\n@data\n")
        for document in documents:
            label = _arff_string(document.label) if document.label else "?"
            file.write(f"{_arff_string(document.full_text)},{label}\n")


def _write_folders(documents: Sequence[Document], path: Path) -> None:
    _refuse_label_sets(documents, path, "a folder per class")
    if path.is_file():
        raise SettingError(f"{path} is a file. Choose a new name for the folder.")
    labels = {document.label or "" for document in documents}
    folders = {label: re.sub(r'[\x00-\x1f\\/:*?"<>|]|^\.|\.$', "_", label) for label in labels}
    if len(set(folders.values())) < len(labels):
        raise InputError(f"Two labels would share a folder name: {sorted(labels)}. Rename one, or write JSONL.")
    with replacing(path) as root:
        for folder in folders.values():
            (root / folder).mkdir(parents=True, exist_ok=True)
        for number, document in enumerate(documents, 1):
            file = root / folders[document.label or ""] / f"{number:06}.txt"
            file.write_text(document.full_text + "\n", encoding="utf-8", errors="replace", newline="\n")


# name: (writer, file endings)
WRITERS: dict[str, tuple[Callable[[Sequence[Document], Path], None], tuple[str, ...]]] = {
    "jsonl": (write_jsonl, (".jsonl", ".ndjson")),
    "csv": (partial(_write_table, delimiter=","), (".csv",)),
    "tsv": (partial(_write_table, delimiter="\t"), (".tsv",)),
    "folders": (_write_folders, ("",)),
    "fasttext": (_write_fasttext, (".ft", ".fasttext", ".txt")),
    "arff": (_write_arff, (".arff",)),
}


def write_corpus(documents: Sequence[Document], path: Path, format: str | None = None) -> None:
    by_suffix = (name for name, (_, suffixes) in WRITERS.items() if data_suffix(path) in suffixes)
    if (format := format or next(by_suffix, None)) is None:
        advice = f"Add {{to}}, with one of {', '.join(WRITERS)}."
        raise SettingError(Message(f"{path}: the name doesn't say which format.", advice))
    WRITERS[format][0](documents, path)
