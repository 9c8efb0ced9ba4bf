"""Background jobs. They run one at a time, report their progress, and can be cancelled."""

import logging
import queue
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from urdutc.desk.store import NotFoundError
from urdutc.errors import UrdutcError, message_of

_FINISHED_KEPT = 20


class CancelledError(Exception):
    """Raised by `Job.advance` to stop a job that was cancelled."""


@dataclass
class Job:
    kind: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    status: str = "waiting"  # then running; then done, failed or cancelled
    step: str = "Waiting for other work"
    share: float | None = None
    result: Any = None
    problem: str | None = None
    is_cancelled: bool = False

    @property
    def is_active(self) -> bool:
        return self.status in ("waiting", "running")

    def advance(self, step: str, share: float | None = None) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.step, self.share = step, share


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._queue: queue.SimpleQueue[tuple[Job, Callable[[Job], Any]] | None] = queue.SimpleQueue()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def start(self, kind: str, work: Callable[[Job], Any], at_once: bool = False) -> Job:
        """Queue the work and return its job. Work that changes nothing can skip the queue with `at_once`."""
        for old in [job for job in self.all() if not job.is_active][:-_FINISHED_KEPT]:
            self._jobs.pop(old.id, None)
        job = Job(kind)
        self._jobs[job.id] = job
        if at_once:
            threading.Thread(target=_run, args=(job, work), daemon=True).start()
        else:
            self._queue.put((job, work))
        return job

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, id: str) -> Job:
        if id not in self._jobs:
            raise NotFoundError(
                "The server no longer has that task, perhaps because urdutc serve was restarted. Start it again."
            )
        return self._jobs[id]

    def stop(self, seconds: float) -> bool:
        """Cancel all jobs. Return True if the worker stopped within `seconds`."""
        for job in self.all():
            job.is_cancelled = True
        self._queue.put(None)
        self._worker.join(seconds)
        return not self._worker.is_alive()

    def _work(self) -> None:
        for job, work in iter(self._queue.get, None):
            _run(job, work)


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        job.status = "running"
        job.result = work(job)
        job.status = "done"
    except CancelledError:
        job.status = "cancelled"
    except UrdutcError as error:
        job.problem, job.status = message_of(error), "failed"
    except OSError as error:
        job.problem, job.status = f"{error.strerror or error}. Check the free disk space.", "failed"
    except Exception:
        logging.getLogger("urdutc").exception("The desk's %s failed", job.kind)
        job.problem, job.status = "urdutc had an internal error. The terminal has the details.", "failed"
