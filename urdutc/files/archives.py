"""Folders, archives and compression. Members are read as streams, and are never extracted under their own names."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from urdutc.atomic import SCRATCH_NAME
from urdutc.errors import InputError
from urdutc.files.options import FREE_EXPANSION, MAX_EXPANSION, MAX_MEMBERS, ReadOptions
from urdutc.files.source import Source, unpacks_too_far

# What the standard library raises for a truncated, corrupt or encrypted archive.
ARCHIVE_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)

_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}


@dataclass(frozen=True)
class Member:
    """A file, by its path inside a folder or archive."""

    path: str
    open: Callable[[], IO[bytes]]


def _in_order(members: list[Member]) -> list[Member]:
    """Sort the members by path, comparing numbers by value, so that 2 comes before 10."""

    def key(member: Member) -> tuple[str, str]:
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), member.path), member.path

    return sorted(members, key=key)


def _failing(error: Exception) -> IO[bytes]:
    raise error


def _open_file(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file():  # opening a pipe would wait for ever
        raise InputError(f"{path}: not a regular file. Move it out of the folder.")
    return path.open("rb")


def folder_members(folder: Path) -> list[Member]:
    members: list[Member] = []
    seen: set[str] = set()

    def unlistable(error: OSError) -> None:
        members.append(Member(Path(error.filename).relative_to(folder).as_posix(), partial(_failing, error)))

    for parent, folders, names in os.walk(folder, onerror=unlistable, followlinks=True):
        # A hidden folder is not entered. It is listed like a hidden file, so that the reader can report it.
        names += [name for name in folders if name.startswith(".")]
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if (real := os.path.realpath(parent)) in seen:  # a link back to a folder that was read already
            folders.clear()
            continue
        seen.add(real)
        for path in (Path(parent, name) for name in names if not SCRATCH_NAME.match(name)):
            members.append(Member(path.relative_to(folder).as_posix(), partial(_open_file, path)))
    return _in_order(members)


def decompressed(source: Source) -> Source | None:
    """Return the decompressed content of a gz, xz or bz2 stream, or None for any other stream."""
    for magic, opener in _COMPRESSIONS.items():
        if source.head.startswith(magic):
            inner = re.sub(r"\.(gz|xz|bz2)$", "", source.name, flags=re.I)
            unpacker = _Unpacker(source, opener)
            suffix = Path(inner).suffix.lower()
            return Source(source.name, io.BufferedReader(unpacker), source.options, suffix, unpacker.packed_size)
    return None


class _Unpacker(io.RawIOBase):
    def __init__(self, source: Source, opener: Callable[[Any], Any]) -> None:
        self._source = source
        self._packed = _Counter(source.stream)
        self._stream = opener(self._packed)
        self._size = 0

    def packed_size(self) -> int:
        return self._packed.size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))
        self._size += len(data)
        check_expansion(self._source, self._size, self._packed.size)
        buffer[: len(data)] = data
        return len(data)


class _Counter:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.size = 0

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.size += len(data)
        return data


def check_expansion(source: Source, unpacked: int, packed: int, free: int | None = None) -> None:
    if unpacked > max(free or FREE_EXPANSION, MAX_EXPANSION * packed):
        raise source.error(unpacks_too_far(free or FREE_EXPANSION))


def is_archive(source: Source) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or source.head[257:262] == b"ustar"


def open_zip(source: Source, file: IO[bytes], free: int | None = None) -> zipfile.ZipFile:
    """Open a zip, unless it would unpack to too much. The declared sizes are enough: `zipfile` never reads more."""
    archive = zipfile.ZipFile(file)
    check_expansion(source, sum(entry.file_size for entry in archive.infolist()), file.seek(0, os.SEEK_END), free)
    return archive


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Return the entry's name. Many tools store UTF-8 names without setting the UTF-8 flag."""
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _open_entry(source: Source, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except RuntimeError as error:
        raise source.error(f"{entry.filename} is encrypted or packed in an unusual way. Unpack it first") from error


def _open_tar_entry(source: Source, archive: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    if not entry.isfile() or (stream := archive.extractfile(entry)) is None:
        raise source.error(f"{entry.name} is a link or a device, not a file. Pack the file itself")
    return stream


@contextmanager
def archive_members(source: Source) -> Iterator[list[Member]]:
    is_zip = source.head.startswith(b"PK")
    with source.seekable() as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if is_zip:
            archive = open_zip(source, file)
            found = [
                (_zip_name(entry), partial(_open_entry, source, archive, entry))
                for entry in archive.infolist()
                if not entry.is_dir()
            ]
        else:
            tar = tarfile.open(fileobj=file, mode="r:")  # noqa: SIM115 - closed with the file
            check_expansion(source, sum(entry.size for entry in tar), size)  # sparse members can exceed the file's size
            found = [(e.name, partial(_open_tar_entry, source, tar, e)) for e in tar if not e.isdir()]
        if len(found) > MAX_MEMBERS:
            raise source.error(f"it has over {MAX_MEMBERS:,} files. Split it into smaller archives")
        yield _in_order([Member(name.replace("\\", "/").removeprefix("./"), opener) for name, opener in found])


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    """Yield the list of files in a folder, a zip or a tar. The archive may be compressed."""
    if path.is_dir():
        yield folder_members(path)
        return
    try:
        with path.open("rb") as stream:
            source = Source.named(str(path), stream, ReadOptions())
            with archive_members(decompressed(source) or source) as members:
                yield members
    except ARCHIVE_ERRORS as error:
        raise InputError(f"{path}: can't be read as a folder, zip or tar ({error}). Download it again.") from error
