"""Files as spans of bytes that other processes can read for themselves, with the same result as one reader has.

A span is a small file, or a run of lines in a large one. Such a run is read behind the file's opening, so that
the encoding, the format and the columns are chosen as they are for the whole.
"""

import codecs
import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, NamedTuple, Self

import numpy as np

from urdutc.documents import Item, Unreadable
from urdutc.errors import InputError, ignore
from urdutc.files.archives import decompressed, is_archive
from urdutc.files.formats import detect_format
from urdutc.files.formats.json_records import is_line_by_line
from urdutc.files.heads import HEAD_BYTES
from urdutc.files.options import MAX_BLANK_ROWS, MAX_DOCUMENT, MEGABYTE, ReadOptions
from urdutc.files.reading import Opener, read_stream, walk_paths
from urdutc.files.source import SAMPLE_ROWS, Source

SMALL_FILE = 2 * MEGABYTE
_LONGEST_OPENING, _LONGEST_SPAN = 6 * MEGABYTE, 24 * MEGABYTE
_FEWEST_OPENINGS, _MOST_OPENINGS = 3, 24  # a span's length; the last ones are short, so that the workers end together
_FILLED = re.compile(rb"[!-~]")  # a line of JSON that isn't blank has one
_CHANGED = "it was changed or removed while it was read. Run again."
Said = list[tuple[str, str]]  # "note", "warn" or "fail", and the message


class Stamp(NamedTuple):
    size: int
    time: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        return cls(status.st_size, status.st_mtime_ns, status.st_ino)

    def is_same_as(self, other: "Stamp | None") -> bool:
        """On another machine, the same file may have another inode."""
        return other is not None and (self.size, self.time) == (other.size, other.time)

    def has_grown_from(self, earlier: "Stamp") -> bool:
        return self.inode == earlier.inode and self.size > earlier.size


@dataclass(frozen=True)
class Span:
    name: str
    path: str
    stamp: Stamp
    options: ReadOptions
    start: int
    end: int
    opening: int = 0  # how many bytes of the file are read first,
    opening_items: int = 0  # and how many items those give
    data: bytes | None = None  # for a reader that can't see the file

    def is_visible(self) -> bool:
        """On this machine, and as it was."""
        return self.data is not None or self.stamp.is_same_as(_stamp(self.path))

    def loaded(self) -> Self:
        with suppress(OSError, InputError):  # which reading it will report
            return replace(self, data=self._bytes())
        return self

    def read(self, said: Said) -> Iterator[Item]:
        before = len(said)
        options = replace(
            self.options, note=lambda text: said.append(("note", text)), warn=lambda text: said.append(("warn", text))
        )
        items = read_stream(self.name, lambda: io.BytesIO(self._bytes()), options)
        if len(list(islice(items, self.opening_items))) == self.opening_items:
            del said[before:]  # they belong to the first span
        else:
            items = iter([Unreadable(self.name, f"{self.name}: {_CHANGED}")])
        for item in items:
            if isinstance(item, Unreadable):
                said.append(("fail", item.message))
            yield item

    def _bytes(self) -> bytes:
        if self.data is not None:
            return self.data
        with open(self.path, "rb") as file:
            now = Stamp.of(os.fstat(file.fileno()))
            if not (now.is_same_as(self.stamp) or now.has_grown_from(self.stamp)):
                raise InputError(f"{self.name}: {_CHANGED}")
            opening = file.read(self.opening)
            file.seek(self.start)
            return opening + file.read(self.end - self.start)


def read_in_spans(paths: Sequence[str], options: ReadOptions) -> Iterator[Span | Item]:
    """As `read_paths`, but with a span in place of the items that another process can read."""
    return walk_paths(paths, options, _spans_or_items)


def _spans_or_items(name: str, opener: Opener, options: ReadOptions) -> Iterator[Span | Item]:
    stamp = _stamp(name)
    if stamp is None or not stamp.size:
        yield from read_stream(name, opener, options)
        return
    quiet = replace(options, note=ignore, warn=ignore, lost=ignore)
    whole = Span(name, os.path.abspath(name), stamp, quiet, 0, stamp.size)
    if whole.end <= SMALL_FILE and not options.per_file:  # an archive's members must be matched to the globs here
        yield whole
        return
    spans = None
    with suppress(InputError, OSError), opener() as file:
        spans = _runs_of_lines(whole, file)
    yield from spans or read_stream(name, opener, options)


def _runs_of_lines(whole: Span, file: IO[bytes]) -> list[Span] | None:
    """None where reading one line depends on those before it, or where a limit will stop the reading."""
    if not _has_independent_lines(Source.named(whole.name, file, whole.options.for_file(whole.name))):
        return None
    file.seek(0)
    lines = filled = 0
    while filled <= SAMPLE_ROWS or file.tell() <= HEAD_BYTES:
        line = file.readline(_LONGEST_OPENING)
        if not line or file.tell() >= _LONGEST_OPENING:
            return None
        lines, filled = lines + 1, filled + (len(line.strip()) > 8 or bool(_FILLED.search(line)))
    first = replace(whole, end=file.tell())
    later = replace(whole, opening=first.end, opening_items=sum(1 for _ in first.read([])))
    spans, missing = [first], 0
    while (start := spans[-1].end) < whole.end:
        length = max(min((whole.end - start) // 4, _MOST_OPENINGS * first.end), _FEWEST_OPENINGS * first.end)
        file.seek(start + min(length, _LONGEST_SPAN))
        end = min(file.tell() + len(file.readline(MAX_DOCUMENT)), whole.end)
        count = _count_lines(file, start, end)
        if end - start > MAX_DOCUMENT or count > MAX_BLANK_ROWS:
            return None
        spans.append(replace(later, start=start, end=end, options=replace(whole.options, line_gap=(lines, missing))))
        missing += count
    return spans


def _has_independent_lines(source: Source) -> bool:
    if decompressed(source) or is_archive(source):
        return False
    format = detect_format(source)
    if not ((format == "text" and source.options.lines) or (format == "jsonl" and is_line_by_line(source))):
        return False
    return codecs.lookup(source.encoding).name in ("utf-8", "utf-8-sig", "cp1256") and not source.has_lone_returns


def _count_lines(file: IO[bytes], start: int, end: int) -> int:
    """Several times as fast as `bytes.count`, which matters because the workers wait for it."""
    file.seek(start)
    parts = (file.read(min(MEGABYTE, end - place)) for place in range(start, end, MEGABYTE))
    return sum(int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord("\n"))) for part in parts)


def _stamp(path: str) -> Stamp | None:
    """Of a readable file."""
    with suppress(OSError):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            return Stamp.of(os.stat(path))
    return None
