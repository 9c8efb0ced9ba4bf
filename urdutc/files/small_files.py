"""Small files that the worker processes read themselves. The result is the same as when one process reads them all.

On a folder of stories, this makes `classify` with two workers about 1.4 times as fast.
"""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from urdutc.errors import Notice, ignore, reporter
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.options import MEGABYTE, ReadOptions
from urdutc.files.reading import Opener, read_stream, walk_paths

_LARGEST = 2 * MEGABYTE
Stamp = tuple[int, int]  # a file's size, and the time of its last change


@dataclass(frozen=True)
class SmallFile:
    """A file that has not been read yet."""

    name: str
    path: str
    stamp: Stamp
    options: ReadOptions
    data: bytes | None = None  # for a worker that can't see the file

    @property
    def size(self) -> int:
        return self.stamp[0]

    def is_visible(self) -> bool:
        """True if this process can read it, and it has not changed."""
        return self.data is not None or self.stamp == _stamp(self.path)

    def loaded(self) -> Self:
        """Return a copy that holds the file's bytes. If the file has changed or can't be read, return this one."""
        with suppress(OSError), open(self.path, "rb") as file:  # `read` will report the error
            return replace(self, data=file.read(self.size + 1)) if self.is_visible() else self
        return self

    def read(self, notices: list[Notice]) -> Iterator[ItemOrBlock]:
        """Read the file's documents, and append its notes and warnings to `notices`."""
        note, warn = reporter(notices.append, "note"), reporter(notices.append, "warning")
        options = replace(self.options, note=note, warn=warn)
        return read_stream(self.name, lambda: io.BytesIO(self.data) if self.data else open(self.path, "rb"), options)


def read_large_files(paths: Sequence[str], options: ReadOptions) -> Iterator[SmallFile | ItemOrBlock]:
    """Like `read_paths`, but yield each small file as an unread `SmallFile`."""
    return walk_paths(paths, options, _unread_if_small)


def _unread_if_small(name: str, opener: Opener, options: ReadOptions) -> Iterator[SmallFile | ItemOrBlock]:
    stamp = _stamp(name)
    if stamp and 0 < stamp[0] <= _LARGEST and not options.per_file:  # only this process can tell which globs matched
        yield SmallFile(name, os.path.abspath(name), stamp, replace(options, note=ignore, warn=ignore, lost=ignore))
    else:
        yield from read_stream(name, opener, options)


def _stamp(path: str) -> Stamp | None:
    """Return the file's size and modification time, or None if the path is not a readable file."""
    with suppress(OSError):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            status = os.stat(path)
            return status.st_size, status.st_mtime_ns
    return None
