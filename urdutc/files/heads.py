"""The first bytes of a stream that can't be rewound."""

import io
import select
import time
from typing import IO, Any, NamedTuple

HEAD_BYTES = 1 << 16
_PATIENCE = 0.25  # seconds from a pipe's first bytes


class Head(NamedTuple):
    data: bytes
    is_live: bool = False  # a pipe that has sent whole lines, and no more for now
    is_broken: bool = False  # reading on will raise


def read_head(stream: IO[bytes]) -> tuple[Head, IO[bytes]]:
    """Also a stream that gives everything from the start."""
    read, data, deadline = getattr(stream, "read1", stream.read), b"", None
    fault, is_live = None, False
    while len(data) < HEAD_BYTES and not is_live:
        try:
            part = read(HEAD_BYTES - len(data))
        except Exception as error:  # the rows before it may be sound
            if not data:
                raise
            fault = error
            break
        if not part:
            break
        data, deadline = data + part, deadline or time.monotonic() + _PATIENCE
        is_live = len(data) < HEAD_BYTES and data.endswith(b"\n") and not _has_more_by(stream, deadline)
    return Head(data, is_live, fault is not None), io.BufferedReader(_Rejoined(data, read, fault), HEAD_BYTES)


def _has_more_by(stream: IO[bytes], deadline: float) -> bool:
    try:
        ready = select.select([stream], [], [], max(deadline - time.monotonic(), 0))[0]
    except (OSError, ValueError, TypeError, AttributeError):  # no pipe, or one on Windows, which can't be asked
        return True
    return bool(ready) and time.monotonic() < deadline


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, read: Any, fault: Exception | None) -> None:
        self._head, self._read, self._fault = io.BytesIO(head), read, fault

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (data := self._head.read(len(buffer))):
            if self._fault:
                raise self._fault
            data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
