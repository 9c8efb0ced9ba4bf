"""Writers. Each takes documents and a path; `write_corpus` makes the result appear whole or not at all."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from urdutc.atomic import replacing
from urdutc.corpus.columns import cell_text
from urdutc.corpus.document import Document
from urdutc.errors import InputError, SettingError
from urdutc.text.encoding import BOM

# No time or name in the gzip header, so that the same documents give the same bytes.
_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", fileobj=file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
}


def data_suffix(path: Path) -> str:
    """The ending that names the format, under any compression."""
    return (Path(path.stem) if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()


@contextmanager
def text_output(path: Path) -> Iterator[IO[str]]:
    """UTF-8, compressed if the name says so."""
    compress = _COMPRESSORS.get(path.suffix.lower(), lambda file: file)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        io.TextIOWrapper(compress(file), "utf-8", "replace", newline="") as text,
    ):
        yield text


def write_jsonl(documents: Sequence[Document], path: Path) -> None:
    with text_output(path) as file:
        for document in documents:
            file.write(json.dumps(document.to_record(), ensure_ascii=False, default=str) + "\n")


def _write_table(documents: Sequence[Document], path: Path, delimiter: str) -> None:
    records = [document.to_record() for document in documents]
    names = list(dict.fromkeys(name for record in records for name in record))
    with text_output(path) as file:
        file.write(BOM)  # without it, Excel doesn't take the file for UTF-8
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(names)
        writer.writerows([cell_text(record.get(name)) for name in names] for record in records)


def _write_fasttext(documents: Sequence[Document], path: Path) -> None:
    with text_output(path) as file:
        for document in documents:
            label = [f"__label__{document.label.replace(' ', '_')}"] if document.label else []
            file.write(" ".join(label + document.full_text.split()) + "\n")


def _arff_string(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", " ".join(text.split())) + "'"


def _write_arff(documents: Sequence[Document], path: Path) -> None:
    labels = ",".join(map(_arff_string, sorted({document.label for document in documents if document.label})))
    with text_output(path) as file:
        # The class gets a name that no word has, or Weka's StringToWordVector would make a second one.
        file.write(f"@relation urdutc\n\n@attribute text string\n@attribute @@class@@ {{{labels}}}\n\n@data\n")
        for document in documents:
            label = _arff_string(document.label) if document.label else "?"
            file.write(f"{_arff_string(document.full_text)},{label}\n")


def _write_folders(documents: Sequence[Document], path: Path) -> None:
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
        raise SettingError(f"{path}: the name doesn't say which format. Add --to, with one of {', '.join(WRITERS)}.")
    WRITERS[format][0](documents, path)
