"""A writer for each corpus format. Each takes documents and a path, and writes its output completely or not at all."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from urdutc.atomic import replacing
from urdutc.documents import Document
from urdutc.errors import InputError, Message, SettingError, ignore
from urdutc.files.guards import for_arff, for_fasttext, to_json
from urdutc.files.layouts import class_and_outlet
from urdutc.files.output import text_output
from urdutc.files.output_formats import format_named_by
from urdutc.files.table_output import write_table
from urdutc.labels import spelling_as_read

Renamed = dict[str, str]  # maps each label that the format can't store exactly to the name that is stored
_NO_FOLDER_NAME = re.compile(r'(?i)[\x00-\x1f\\/:*?"<>|]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d|~\$.*)(\.|$))')


def _have_label_sets(documents: Sequence[Document]) -> bool:
    return any(len(document.labels) > 1 for document in documents)


def _records(documents: Sequence[Document]) -> list[dict[str, Any]]:
    """Return a record for each document. If any document has several labels, every record gets a `labels` field."""
    if _have_label_sets(documents):
        return [document.to_record() | {"labels": document.labels} for document in documents]
    return [document.to_record() for document in documents]


def _refuse_label_sets(documents: Sequence[Document], path: Path, format: str) -> None:
    if _have_label_sets(documents):
        raise InputError(f"{path}: some documents have several labels, which {format} can't hold. Write JSONL or CSV.")


def write_jsonl(documents: Sequence[Document], path: Path) -> None:
    with text_output(path) as file:
        file.writelines(to_json(record) + "\n" for record in _records(documents))


def _write_table(documents: Sequence[Document], path: Path, format: str) -> None:
    records = _records(documents)
    names = list(dict.fromkeys(name for record in records for name in record))
    write_table(names, (list(map(record.get, names)) for record in records), path, format)


def _write_fasttext(documents: Sequence[Document], path: Path) -> Renamed:
    names = {label: "_".join(label.split()) for document in documents for label in document.labels}
    with text_output(path) as file:
        for document in documents:
            labels = [f"__label__{names[label]}" for label in document.labels]
            file.write(" ".join([*labels, for_fasttext(document.full_text)]).strip() + "\n")
    return {label: name for label, name in names.items() if name != label}


def _write_arff(documents: Sequence[Document], path: Path) -> None:
    _refuse_label_sets(documents, path, "ARFF")
    labels = ",".join(map(for_arff, sorted({document.label for document in documents if document.label})))
    with text_output(path) as file:
        file.write("@relation urdutc\n\n@attribute text string\n")
        # Weka's StringToWordVector makes an attribute for each word, so the class needs a name that is not a word.
        file.write(f"@attribute @@class@@ {{{labels}}}\n\n@data\n" if labels else "\n@data\n")
        for document in documents:
            values = [for_arff(document.full_text)]
            if labels:
                values.append(for_arff(document.label) if document.label else "?")
            file.write(",".join(values) + "\n")


def _write_folders(documents: Sequence[Document], path: Path) -> Renamed:
    _refuse_label_sets(documents, path, "a folder per class")
    if path.is_file():
        raise SettingError(f"{path} is a file. Choose a new name for the folder.")
    folders = {label: _folder_name(label) for label in {document.label or "" for document in documents}}
    if len({folder.casefold() for folder in folders.values()}) < len(folders):
        raise InputError(f"Two labels would share a folder name: {sorted(folders)}. Rename one, or write JSONL.")
    with replacing(path) as root:
        for folder in folders.values():
            (root / folder).mkdir(parents=True, exist_ok=True)
        for number, document in enumerate(documents, 1):
            file = root / folders[document.label or ""] / f"{number:06}.txt"
            file.write_text(document.full_text + "\n", encoding="utf-8", errors="replace", newline="\n")
    return {label: folder for label, folder in folders.items() if spelling_as_read(folder) != spelling_as_read(label)}


def _folder_name(label: str) -> str:
    """Return a folder name that every system allows, and that won't be read back as a split or a date."""
    name = _NO_FOLDER_NAME.sub("_", label)
    return f"{name}_" if name and class_and_outlet(f"{name}/a")[0] is None else name


WRITERS: dict[str, Callable[[Sequence[Document], Path], Renamed | None]] = {
    "jsonl": write_jsonl,
    **{name: partial(_write_table, format=name) for name in ("csv", "tsv", "xlsx", "parquet")},
    "folders": _write_folders,
    "fasttext": _write_fasttext,
    "arff": _write_arff,
}


def write_corpus(
    documents: Sequence[Document], path: Path, format: str | None = None, warn: Callable[[str], None] = ignore
) -> None:
    if (format := format or format_named_by(path)) is None:
        advice = f"Add {{to}}, with one of {', '.join(WRITERS)}."
        raise SettingError(Message(f"{path}: the name doesn't say which format.", advice))
    if renamed := WRITERS[format](documents, path):
        changes = ", ".join(f"{label!r} as {name!r}" for label, name in sorted(renamed.items())[:20])
        warn(
            f"{path}: {format} can't hold {len(renamed)} label(s) as they are, so urdutc wrote {changes}. "
            "To keep the exact names, write JSONL."
        )
