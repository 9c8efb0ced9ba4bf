"""A stream of bytes with a name: a file, standard input, or a member of an archive."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

from urdutc.errors import InputError, Message
from urdutc.files.options import MAX_DOCUMENT, MAX_WHOLE_FILE, MEGABYTE, TOO_LARGE, ReadOptions
from urdutc.text.encoding import BOM, decode, error_handler, find_encoding

HEAD_BYTES = 1 << 16
# Up to the last multiple of four bytes at which a character starts, in UTF-8 and in UTF-16 alike.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)*(?=[^\x80-\xbf\xdc-\xdf][^\xdc-\xdf])")


@dataclass
class Source:
    name: str
    stream: IO[bytes]
    options: ReadOptions
    suffix: str

    @classmethod
    def named(cls, name: str, stream: IO[bytes], options: ReadOptions) -> "Source":
        return cls(name, stream, options, PurePosixPath(name).suffix.lower())

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which `stream` will still give."""
        rewinds = self._is_whole_file()
        head = self.stream.read(HEAD_BYTES)
        if rewinds:
            self.stream.seek(0)
        else:
            self.stream = io.BufferedReader(_Rejoined(head, self.stream), HEAD_BYTES)
        return head

    @cached_property
    def known_encoding(self) -> str | None:
        if self.options.encoding:
            return self.options.encoding
        whole = _WHOLE_CHARACTERS.match(self.head) if len(self.head) == HEAD_BYTES else None
        return find_encoding(whole[0] if whole else self.head)

    @property
    def encoding(self) -> str:
        if self.known_encoding is None:
            raise self.error(
                "its encoding can't be told: it isn't sound UTF-8, UTF-16 or Windows-1256",
                "Name it with {encoding}. With utf-8, a bad byte fails only its own row",
            )
        return self.known_encoding

    @cached_property
    def sample(self) -> str:
        return self.decode(self.head)

    def decode(self, data: bytes) -> str:
        return decode(data, self.encoding)

    def read_document(self) -> bytes:
        return self._read(MAX_DOCUMENT, TOO_LARGE)

    def read_whole(self) -> bytes:
        remedy = "Save it as JSONL or CSV, which are read row by row."
        return self._read(MAX_WHOLE_FILE, Message(f"it is over {MAX_WHOLE_FILE // MEGABYTE} MB.", remedy))

    def lines(self) -> Iterator[str]:
        """Lines with their endings. A lone CR ends a line only in a file that has no LF."""
        newline = "\r" if "\r" in self.sample and "\n" not in self.sample else "\n"
        text = io.TextIOWrapper(self.stream, self.encoding, error_handler(self.encoding), newline)
        number = 0
        while line := text.readline(MAX_DOCUMENT + 1):
            number += 1
            if len(line) > MAX_DOCUMENT:
                raise self.error(f"line {number} is over the limit of {MAX_DOCUMENT // MEGABYTE} MB", "Split it")
            yield line.lstrip(BOM)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The file itself where it is one, else a temporary copy of the stream."""
        if self._is_whole_file():
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy

    def error(self, fact: str, advice: str = "") -> InputError:
        """Both are given without their final stop."""
        return InputError(Message(f"{fact}.", advice and f"{advice}.").at(self.name))

    def _is_whole_file(self) -> bool:
        """An archive's member can seek too, but only by unpacking itself again."""
        is_file = isinstance(getattr(self.stream, "raw", self.stream), io.FileIO | io.BytesIO)
        return is_file and self.stream.seekable() and self.stream.tell() == 0

    def _read(self, limit: int, refusal: Message) -> bytes:
        parts, size = [], 0
        while part := self.stream.read(MEGABYTE):
            parts.append(part)
            size += len(part)
            if size > limit:
                raise InputError(refusal.at(self.name))
        return b"".join(parts)


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._read = getattr(rest, "read1", rest.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
