"""Atomic output: a file or a folder is written completely or not at all."""

import errno
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from urdutc.errors import SettingError

SCRATCH_NAME = re.compile(r"\.urdutc-[0-9a-f]{8}[.-]")  # matches the start of the names that `beside` gives


def beside(path: str | os.PathLike[str], ending: str) -> Path:
    """Return a hidden path in the same folder, for temporary work on `path`. Its name is always short."""
    target = Path(path).resolve()
    return target.with_name(f".urdutc-{zlib.crc32(os.fsencode(target.name)):08x}{ending}")


def is_device(path: str | os.PathLike[str]) -> bool:
    """True if the path is a device or a pipe, not a file or a folder."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise if the output can't be written at `path`. Call this before the work, so that no time is wasted."""
    folder = Path(path).absolute().parent
    if not folder.is_dir():
        raise SettingError(f"{path}: the folder {folder} doesn't exist. Create it, or choose another path.")
    if Path(path).is_dir() and any(Path(path).iterdir()):
        raise SettingError(f"{path} is a folder that already holds files. Choose another name.")
    if sys.platform == "win32" and os.path.isfile(path):  # Windows can't replace a file that is open
        try:
            Path(path).open("r+b").close()
        except PermissionError as error:
            fact = f"{path} is open in another program, such as Excel, or is read-only."
            raise SettingError(f"{fact} Close it, or choose another name.") from error


def _sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to the disk, if the system supports that."""
    if path.is_dir() and sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, for a file or a folder, that takes the place of `path` on success."""
    check_writable(path)
    if is_device(path):
        yield Path(path)  # write to it directly, because a rename would replace the device
        return
    target, temporary = Path(path).resolve(), beside(path, f"-{os.urandom(6).hex()}.part")
    try:
        yield temporary
        for written in [*temporary.rglob("*"), temporary] if temporary.is_dir() else [temporary]:
            _sync(written)  # otherwise a power cut could leave an empty file under the final name
        if target.is_file():
            shutil.copymode(target, temporary)
        elif target.is_dir() and temporary.is_dir():
            target.rmdir()  # Windows can't replace a folder, even an empty one
        os.replace(temporary, target)
        with suppress(PermissionError):  # a folder may allow writing, but not reading
            _sync(target.parent)
    finally:
        _remove(temporary)


@contextmanager
def scratch_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary folder next to `path`. If the run is killed, `remove_leftovers` can find it there."""
    place = Path(tempfile.gettempdir(), "urdutc") if is_device(path) else path
    folder = beside(place, f"-{os.urandom(6).hex()}.part")
    try:
        folder.mkdir()
        yield folder
    finally:
        _remove(folder)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def remove_leftovers(path: str | os.PathLike[str]) -> None:
    """Remove the partial files that a killed run left for `path`. Call this only if no other run is writing it."""
    pattern = beside(path, "-*.part")
    for leftover in pattern.parent.glob(pattern.name):
        _remove(leftover)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace", newline="\n")
