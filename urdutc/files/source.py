"""A stream of bytes with a name: a file, standard input, or a member of an archive."""

import codecs
import io
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, Any, TypeVar

from urdutc.errors import InputError, Message
from urdutc.files.heads import HEAD_BYTES, Head, read_head
from urdutc.files.options import (
    FREE_WHOLE_EXPANSION,
    MAX_BLANK_ROWS,
    MAX_DOCUMENT,
    MAX_EXPANSION,
    MAX_WHOLE_FILE,
    MEGABYTE,
    TOO_LARGE,
    TOO_LONG,
    ReadOptions,
)
from urdutc.text.encoding import BOM, decode, error_handler, find_encoding

Row = TypeVar("Row")
SAMPLE_ROWS = 200
# Matches up to the last multiple of four bytes at which a character starts, both in UTF-8 and in UTF-16.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)*(?=[^\x80-\xbf\xdc-\xdf][^\xdc-\xdf])")
_DECLARED = re.compile(rb"""(?i)<(?:\?xml|meta)\b[^<>]{0,200}?(?:encoding|charset)=["']?([\w-]+)""")
_FREE_MARKS, _BYTES_PER_MARK = 3_000_000, 10


@dataclass
class Source:
    name: str
    stream: IO[bytes]
    options: ReadOptions
    suffix: str
    packed_size: Callable[[], int] | None = None  # returns how many bytes of a compressed file have been read
    left_out: Counter[str] = field(default_factory=Counter)  # counts the rows that are not examples, by reason

    @classmethod
    def named(cls, name: str, stream: IO[bytes], options: ReadOptions) -> "Source":
        return cls(name, stream, options, PurePosixPath(name).suffix.lower())

    def for_table(self, columns: Sequence[str]) -> "Source":
        """Return this source with the options that the caller wants for a table that has these columns."""
        own = self.options.choose(self.name, columns)
        return replace(self, options=replace(self.options, **own)) if own else self

    @cached_property
    def _head(self) -> Head:
        if self.is_whole_file():
            head = Head(self.stream.read(HEAD_BYTES))
            self.stream.seek(0)
        else:
            head, self.stream = read_head(self.stream)
        return head

    @property
    def head(self) -> bytes:
        """The first bytes. Looking at them doesn't remove them from `stream`."""
        return self._head.data

    @property
    def is_live(self) -> bool:
        """True for a pipe that has sent whole lines, and has paused."""
        return self._head.is_live

    @cached_property
    def known_encoding(self) -> str | None:
        if self.options.encoding:
            return self.options.encoding
        is_cut = len(self.head) == HEAD_BYTES or self._head.is_broken
        whole = _WHOLE_CHARACTERS.match(self.head) if is_cut else None
        found = find_encoding(whole[0] if whole else self.head)
        # A file that was converted to Unicode often still declares its old encoding. So the declaration is used only if
        # the bytes are not Unicode.
        if found in (None, "cp1256") and (declared := _DECLARED.search(self.head[:2000])):
            with suppress(LookupError, UnicodeError):
                name = codecs.lookup(declared[1].decode()).name
                self.head.decode(name)
                return found if name.startswith("utf") else name
        return found

    @property
    def encoding(self) -> str:
        if self.known_encoding is None:
            raise self.error(
                "its encoding can't be detected: it isn't valid UTF-8, UTF-16 or Windows-1256",
                "Name it with {encoding}. If you name utf-8, only the rows that have invalid bytes will fail",
            )
        return self.known_encoding

    @cached_property
    def sample(self) -> str:
        return self.decode(self.head)

    def decode(self, data: bytes) -> str:
        return decode(data, self.encoding)

    def read_document(self) -> bytes:
        return b"".join(self._parts(MAX_DOCUMENT, TOO_LARGE))

    def read_whole(self, marks: bytes = b"") -> bytes:
        """Return all the bytes, within the size limits.

        `marks` are the characters for which the parser builds an object, such as < in XML. A file that has very many of
        them and little text is refused, because it would use too much memory.
        """
        remedy = "Save it as JSONL or CSV, which are read row by row"
        parts, size, marked = [], 0, 0
        for part in self._parts(MAX_WHOLE_FILE, Message(f"it is over {MAX_WHOLE_FILE // MEGABYTE} MB.", f"{remedy}.")):
            parts.append(part)
            size, marked = size + len(part), marked + sum(map(part.count, marks))
            if marked > _FREE_MARKS + size / _BYTES_PER_MARK:
                raise self.error(f"it has over {_FREE_MARKS:,} values or elements, and hardly any text", remedy)
            if self.packed_size and size > max(FREE_WHOLE_EXPANSION, MAX_EXPANSION * self.packed_size()):
                raise self.error(unpacks_too_far(FREE_WHOLE_EXPANSION))
        return b"".join(parts)

    @property
    def has_lone_returns(self) -> bool:
        return re.match("[^\r\n]*\r+[^\r\n]", self.sample) is not None

    def lines(self, any_ending: bool = False, first: int = 1) -> Iterator[str]:
        """Yield the lines, with their endings.

        A CR without LF ends a line only if the first line ends that way, or if `any_ending` is true. `first` is the
        number of the next line in the stream.
        """
        newline = "" if any_ending or self.has_lone_returns else "\n"
        text = io.TextIOWrapper(self.stream, self.encoding, error_handler(self.encoding), newline)
        number, blank = first - 1, 0
        while line := text.readline(MAX_DOCUMENT + 1):
            number += 1
            if len(line) > MAX_DOCUMENT:
                raise self.error(f"line {number} is {TOO_LONG}", "Split it")
            if len(line) < 20 and not line.strip(' \t\r\n,;|"'):
                blank += 1
                if blank > MAX_BLANK_ROWS + 3 * (number - blank):
                    raise self.error(f"it has over {MAX_BLANK_ROWS:,} blank lines, and little else", "Remove them")
            yield line.lstrip(BOM)

    def first_rows(self, rows: Iterable[Row]) -> tuple[list[Row], Iterator[Row]]:
        """Return a sample of the first rows, and an iterator over the other rows.

        For a live pipe, it doesn't wait for rows that haven't been sent yet. If reading fails after the first row, the
        iterator raises the error, so that the caller gets the earlier rows first.
        """
        wanted = sum(map(bool, map(str.strip, self.sample.split("\n")))) if self.is_live else SAMPLE_ROWS
        rows, first = iter(rows), []
        try:
            for row in islice(rows, min(max(wanted, 1), SAMPLE_ROWS)):
                first.append(row)
        except Exception as error:
            if not first:
                raise
            return first, _raising(error)
        return first, rows

    @property
    def path(self) -> str | None:
        """The path at which another process can open the source, or None if it is not a whole file on disk."""
        name = getattr(self.stream, "name", None) if self.is_whole_file() else None
        return os.path.abspath(name) if isinstance(name, str | os.PathLike) and os.path.isfile(name) else None

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Yield a stream that can seek: the file itself if the source is a file, or else a temporary copy."""
        if self.is_whole_file():
            yield self.stream
            return
        with tempfile.TemporaryFile(buffering=0) as copy:
            while part := memoryview(self.stream.read(MEGABYTE)):
                try:
                    while part:
                        part = part[copy.write(part) :]
                except OSError as error:
                    fact = f"its temporary copy in {tempfile.gettempdir()} can't be written ({error.strerror})"
                    raise self.error(fact, "Free some space there, or set TMPDIR to another folder") from error
            copy.seek(0)
            yield io.BufferedReader(copy)

    def error(self, fact: str, advice: str = "") -> InputError:
        """Return an error that names this source. Give `fact` and `advice` without their final full stops."""
        return InputError(Message(f"{fact}.", advice and f"{advice}.").at(self.name))

    def is_whole_file(self) -> bool:
        """True for a real file, or bytes in memory, positioned at the start.

        An archive's member doesn't count. It can seek, but only by unpacking itself again.
        """
        is_file = isinstance(getattr(self.stream, "raw", self.stream), io.FileIO | io.BytesIO)
        return is_file and self.stream.seekable() and self.stream.tell() == 0

    def _parts(self, limit: int, refusal: Message) -> Iterator[bytes]:
        size = 0
        while part := self.stream.read(MEGABYTE):
            size += len(part)
            if size > limit:
                raise InputError(refusal.at(self.name))
            yield part


def unpacks_too_far(free: int) -> str:
    return (
        f"it unpacks to over {free // MEGABYTE} MB and over {MAX_EXPANSION} times its size, "
        "which is too much for real text. If you trust it, unpack it yourself"
    )


def _raising(error: Exception) -> Iterator[Any]:
    """Return an iterator that raises `error` when its first item is asked for."""
    yield from ()
    raise error
