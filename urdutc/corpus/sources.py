"""A recipe's source: finding its files, verifying them, and reading their rows."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from urdutc.corpus.label_files import RowName
from urdutc.corpus.loading import DIALECTS
from urdutc.corpus.recipes import SourceEntry
from urdutc.documents import Document, Item
from urdutc.errors import InputError
from urdutc.files.archives import Member, archive_members, members_of
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream
from urdutc.files.source import Source

Locator = Callable[[SourceEntry], Path]
_PACKINGS = ("", ".tar.xz", ".tar.gz", ".tgz", ".tar.bz2", ".tar", ".zip")


def in_folder(folder: Path) -> Locator:
    """Return a function that finds each source in `folder`, as a subfolder or an archive with the source's name."""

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
    """Return the files that match the entry's pattern, sorted by their paths in the repository.

    GitHub's archives add a top folder. If no path matches, the paths are tried again without that folder.
    """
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
    """Return the entry's files, after checking them against the recipe's checksum.

    Two changes to a local copy are undone if necessary: macOS may have decomposed the Unicode in the file names, and
    Git on Windows may have changed the line endings.
    """
    members = selected(entry, everything)
    if (found := checksum(members)) == entry.sha256:
        return members
    composed = selected(entry, [Member(unicodedata.normalize("NFC", m.path), m.open) for m in everything])
    for restored in (composed, [Member(m.path, partial(_with_line_feeds, m)) for m in composed]):
        if checksum(restored) == entry.sha256:
            return restored
    raise InputError(
        f"{place}: the {len(members):,} file(s) of {entry.name} have the checksum {found}, not the recipe's "
        f"{entry.sha256}. Replace this copy with {entry.repository} at commit {entry.commit[:7]}, "
        "cloned with core.autocrlf=false."
    )


def _with_line_feeds(member: Member) -> IO[bytes]:
    with member.open() as stream:
        data = stream.read()
    # Git does not convert a binary file, or a file that already has a carriage return.
    is_converted = b"\0" not in data and data.count(b"\r") == data.count(b"\r\n") == data.count(b"\n")
    return io.BytesIO(data.replace(b"\r\n", b"\n") if is_converted else data)


class SourceRow(NamedTuple):
    name: RowName
    item: Item


def read_source(entry: SourceEntry, path: Path) -> Iterator[SourceRow]:
    text_column = entry.text_columns[0] if entry.text_columns else None
    options = ReadOptions(text_column=text_column, label_pattern=entry.label_pattern, dialects=DIALECTS)
    with members_of(path) as everything:
        for member in _unpacked(entry, verified(entry, everything, str(path))):
            name = f"{entry.name}/{member.path}"
            is_plain_table = entry.text_columns and member.path.lower().endswith(".csv")
            items = _csv_rows(name, member) if is_plain_table else read_stream(name, member.open, options)
            opening = list(islice(items, 2))
            is_one_document = len(opening) == 1 and not member.path.lower().endswith((".csv", ".tsv", ".xlsx"))
            first_row = 0 if is_one_document else 1
            for row, item in enumerate(chain(opening, items), first_row):
                yield SourceRow(RowName(entry.name, member.path, row), item)


def _csv_rows(name: str, member: Member) -> Iterator[Item]:
    """Read a CSV file without detecting its layout, so that the row numbers are the same as in any other tool."""
    with member.open() as stream:
        try:
            for row in csv.DictReader(io.TextIOWrapper(stream, "utf-8-sig", newline="")):
                yield Document(name, "", row=row)
        except (UnicodeDecodeError, csv.Error) as error:
            raise InputError(f"{name}: not CSV in UTF-8 ({error}). Remove `text_columns` from the recipe.") from error


def _unpacked(entry: SourceEntry, members: list[Member]) -> Iterator[Member]:
    for member in members:
        if entry.inside is None:
            yield member
            continue
        with member.open() as stream, archive_members(Source.named(member.path, stream, ReadOptions())) as contents:
            for inner in contents:
                if re.fullmatch(entry.inside, inner.path):
                    yield Member(f"{member.path}/{inner.path}", inner.open)
