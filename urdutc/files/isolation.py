"""Running third-party parsers in a worker process, with limits on time and memory. Workers are reused.

The limit is on processor time, so a busy machine doesn't refuse more files than an idle one.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from urdutc.files.faults import ParserError
from urdutc.files.options import MEGABYTE

FREE_SECONDS, FREE_MEMORY = 5.0, 512 * MEGABYTE
_PIECE_SECONDS_PER_MEGABYTE, _SECONDS_PER_MEGABYTE, _MEMORY_PER_BYTE = 3, 60, 50
_BUFFER = 1 << 16
_LOOK_EVERY = 0.05  # seconds
_MOST_IDLE_WORKERS, _MOST_IDLE_MEMORY = 2, 256 * MEGABYTE
_START = "import sys; sys.path[:] = sys.argv[2:]; import urdutc.files.parsers.__main__"


@dataclass(frozen=True)
class _Limits:
    piece_seconds: float  # the limit for one page, one message or one batch of rows
    seconds: float
    memory: int

    @classmethod
    def for_size(cls, size: int) -> Self:
        megabytes = size / MEGABYTE
        return cls(
            FREE_SECONDS + _PIECE_SECONDS_PER_MEGABYTE * megabytes,
            FREE_SECONDS + _SECONDS_PER_MEGABYTE * megabytes,
            FREE_MEMORY + _MEMORY_PER_BYTE * size,
        )


@dataclass
class _Task:
    """A file that a worker is parsing. The times are the worker's processor time."""

    limits: _Limits
    started: float
    last_reply: float
    is_awaited: bool = True  # False while the caller is busy, when `last_reply` may be out of date


def _widen(pipe: Any) -> None:
    """Enlarge the pipe's buffer, so that the worker can parse ahead of the caller. Only Linux allows this."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, MEGABYTE)


class _Worker:
    def __init__(self, parser: str) -> None:
        """Start the process, which imports `parser` at once."""
        command = [sys.executable, "-P", "-c", _START, parser, *map(str, sys.path)]
        self._process: Any = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=_BUFFER
        )
        _widen(self._process.stdout)
        self._task: _Task | None = None
        self._has_task = threading.Event()
        self._passed_limit: str | None = None
        self._memory = 0
        self._is_between_tasks = True
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_reusable(self) -> bool:
        is_healthy = self._is_between_tasks and self._passed_limit is None and self._process.poll() is None
        return is_healthy and self._memory < _MOST_IDLE_MEMORY

    def run(self, name: str, arguments: tuple[Any, ...], limits: _Limits) -> Iterator[Any]:
        self._is_between_tasks = False
        try:
            pickle.dump((name, arguments, limits.seconds), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            kind, value, clock = pickle.load(self._process.stdout)
        except (EOFError, OSError) as error:
            raise RuntimeError(f"The worker process for {name} didn't start. Check the installation.") from error
        self._task = task = _Task(limits, clock, clock)
        self._has_task.set()
        while kind in ("started", "piece"):
            if kind == "piece":
                task.is_awaited = False
                yield value
                task.is_awaited = True
            try:
                kind, value, task.last_reply = pickle.load(self._process.stdout)
            except (EOFError, pickle.UnpicklingError):
                raise ParserError(self._passed_limit or "the library that reads this format crashed on it") from None
        self._has_task.clear()
        self._task, self._is_between_tasks = None, True
        if kind == "failed":
            raise ParserError(value)
        if kind == "bug":
            raise RuntimeError(f"urdutc failed in its worker process:\n{value}")

    def _watch(self) -> None:
        while self._has_task.wait() and self._process.poll() is None:
            task = self._task
            time.sleep(_LOOK_EVERY)
            if task and task is self._task and (passed := self._limit_passed_by(task)):
                self._passed_limit = passed
                self._kill()

    def _limit_passed_by(self, task: _Task) -> str | None:
        import psutil  # imported late, because most files are finished before the first check

        try:
            family = self._family(psutil)
            clock = sum(sum(process.cpu_times()[:2]) for process in family)
            self._memory = sum(process.memory_info().rss for process in family)
        except psutil.Error:
            return None
        limits = task.limits
        if self._memory > limits.memory:
            return f"reading it needs more than the limit of {limits.memory // MEGABYTE:,} MB of memory"
        if task.is_awaited and clock - task.last_reply > limits.piece_seconds:
            return f"reading one part of it takes more than the limit of {limits.piece_seconds:.0f} seconds"
        if clock - task.started > limits.seconds:
            return f"reading it takes more than the limit of {limits.seconds:.0f} seconds"
        return None

    def _family(self, psutil: Any) -> list[Any]:
        """Return the worker's processes. In a virtual environment on Windows, python.exe starts Python as a child."""
        process = psutil.Process(self._process.pid)
        return [process, *process.children()] if sys.platform == "win32" else [process]

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self._kill()
        self._has_task.set()  # lets the watching thread end
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()


_idle: list[_Worker] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _close_idle_workers() -> None:
    while _idle:
        _idle.pop().close()


def _take_worker(parser: str) -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker(parser)
        if worker.is_reusable:
            return worker
        worker.close()


def start_early(parser: str) -> None:
    """Start a worker now, so that it imports its library while the caller does other work, such as loading a model."""
    _idle.append(_take_worker(parser))


def isolated(parser: str, size: int, *arguments: Any) -> Iterator[Any]:
    """Run `parse(*arguments)` of the module `parsers.<parser>` in a worker, and yield what it yields.

    The limits grow with `size`, the file's size in bytes. Raises `ParserError` if the library fails or exceeds a limit.
    """
    worker = _take_worker(parser)
    try:
        yield from worker.run(parser, arguments, _Limits.for_size(size))
    finally:
        if worker.is_reusable and len(_idle) < _MOST_IDLE_WORKERS:
            _idle.append(worker)
        else:
            worker.close()
