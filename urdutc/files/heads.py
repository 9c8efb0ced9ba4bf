"""Looking at the first bytes of a stream that can't be rewound, such as a pipe."""

import io
import select
import time
from typing import IO, Any, NamedTuple

HEAD_BYTES = 1 << 16
_WAIT_SECONDS = 0.25  # how many seconds to wait for more data after a pipe's first bytes


class Head(NamedTuple):
    data: bytes
    is_live: bool = False  # the stream is a pipe that has sent whole lines, and has paused
    is_broken: bool = False  # reading past these bytes will raise an error


def read_head(stream: IO[bytes]) -> tuple[Head, IO[bytes]]:
    """Return the stream's first bytes, and a new stream that gives all the data, including those bytes."""
    read, data, deadline = getattr(stream, "read1", stream.read), b"", None
    fault, is_live = None, False
    while len(data) < HEAD_BYTES and not is_live:
        try:
            part = read(HEAD_BYTES - len(data))
        except Exception as error:  # raised later, because the rows before the error may be valid
            if not data:
                raise
            fault = error
            break
        if not part:
            break
        data, deadline = data + part, deadline or time.monotonic() + _WAIT_SECONDS
        is_live = len(data) < HEAD_BYTES and data.endswith(b"\n") and not _has_more_by(stream, deadline)
    return Head(data, is_live, fault is not None), io.BufferedReader(_Rejoined(data, read, fault), HEAD_BYTES)


def _has_more_by(stream: IO[bytes], deadline: float) -> bool:
    try:
        ready = select.select([stream], [], [], max(deadline - time.monotonic(), 0))[0]
    except (OSError, ValueError, TypeError, AttributeError):  # not a pipe, or a Windows pipe, which can't be polled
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
