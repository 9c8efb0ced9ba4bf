"""A stream of bytes with a name: a file, standard input, or a member of an archive."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

from urdutc.corpus.options import MAX_DOCUMENT, MAX_WHOLE_FILE, MEGABYTE, TOO_LARGE, ReadOptions
from urdutc.errors import InputError
from urdutc.text.encoding import BOM, SAMPLE_BYTES, decode, detect_encoding, error_handler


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
        head = self.stream.read(SAMPLE_BYTES)
        self.stream = io.BufferedReader(_Rejoined(head, self.stream), SAMPLE_BYTES)
        return head

    @cached_property
    def encoding(self) -> str:
        return self.options.encoding or detect_encoding(self.head)

    @cached_property
    def sample(self) -> str:
        return decode(self.head, self.encoding).lstrip(BOM)

    def read_document(self) -> bytes:
        return self._read(MAX_DOCUMENT, TOO_LARGE)

    def read_whole(self) -> bytes:
        remedy = "Save it as JSONL or CSV, which are read row by row"
        return self._read(MAX_WHOLE_FILE, f"it is over {MAX_WHOLE_FILE // MEGABYTE} MB. {remedy}")

    def decode(self, data: bytes) -> str:
        return decode(data, self.options.encoding).lstrip(BOM)

    def lines(self) -> Iterator[str]:
        """Lines with their endings. A lone CR ends a line only in a file that has no LF."""
        newline = "\r" if "\r" in self.sample and "\n" not in self.sample else "\n"
        unsure = self.options.encoding is None and self.encoding == "utf-8" and self.head.isascii()
        text = io.TextIOWrapper(self.stream, self.encoding, error_handler(self.encoding), newline)
        number = 0
        while line := text.readline(MAX_DOCUMENT + 1):
            number += 1
            if len(line) > MAX_DOCUMENT:
                raise self.error(f"line {number} is over the limit of {MAX_DOCUMENT // MEGABYTE} MB. Split it")
            if unsure and not line.isascii():  # the sample was all ASCII, and so settled nothing
                line = decode(line.encode("utf-8", "surrogateescape"))
            yield line.lstrip(BOM)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}.")

    def _read(self, limit: int, message: str) -> bytes:
        parts, size = [], 0
        while part := self.stream.read(MEGABYTE):
            parts.append(part)
            size += len(part)
            if size > limit:
                raise self.error(message)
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
