"""An ordered, bounded map: in this process, in local processes, or on a Dask cluster."""

import gc
import os
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from urdutc.errors import Message, SettingError
from urdutc.extras import require

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
_Submit = Callable[[Any], Any]

_TASKS_AHEAD = 3  # for each worker
_CONNECT_SECONDS = 10
_in_worker: list[Any] = []


def collect_garbage_seldom() -> None:
    """For a process of our own. Rows make many objects and no cycles, so frequent collection only costs time."""
    gc.set_threshold(100_000)


def ordered_map(
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task],
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`function(shared, task)` for each task. `shared` travels to each worker once. 0 jobs is every core."""
    if jobs == 0:
        from joblib import cpu_count

        jobs = cpu_count()
    if jobs == 1 and not scheduler:
        yield from (function(shared, task) for task in tasks)
        return
    pool = _cluster(function, shared, scheduler) if scheduler else _processes(function, shared, jobs)
    with pool as (submit, workers):
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(submit(task))
            while pending and (len(pending) > _TASKS_AHEAD * workers or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker(packed: bytes, parent: int) -> None:
    import signal

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if os.getppid() == parent:
        threading.Thread(target=end_with_parent, daemon=True).start()
    _in_worker[:] = pickle.loads(packed)


def _run_in_worker(task: Any) -> Any:
    function, shared = _in_worker
    return function(shared, task)


@contextmanager
def _processes(function: Any, shared: Any, jobs: int) -> Iterator[tuple[_Submit, int]]:
    import cloudpickle  # which can also carry a function of the user's script
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        jobs,
        initializer=_start_worker,
        initargs=(cloudpickle.dumps((function, shared)), os.getpid()),
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
    )
    # A worker stalls until this process's pool thread has read its result, a pipeful per turn of the GIL.
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    try:
        yield (lambda task: pool.submit(_run_in_worker, task)), jobs
    finally:
        sys.setswitchinterval(usual_interval)
        pool.shutdown(kill_workers=True)


def _run_packed(function: Any, shared: Any, task: bytes) -> Any:
    return function(shared, pickle.loads(task))


@contextmanager
def _cluster(function: Any, shared: Any, address: str) -> Iterator[tuple[_Submit, int]]:
    """Not joblib's back end, which scatters large arguments: scattered data dies with its worker.

    Here `shared` is the result of a task, which the scheduler can run again.
    """
    import warnings

    import cloudpickle

    try:
        client = require("distributed", "dask").Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        advice = "Start one with `dask scheduler`, or change {scheduler}."
        raise SettingError(Message(f"No Dask scheduler answers at {address}.", advice)) from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        placed = client.submit(pickle.loads, cloudpickle.dumps(shared), pure=False)
        workers = max(sum(client.nthreads().values()), 1)
        yield (
            (lambda task: client.submit(_run_packed, function, placed, cloudpickle.dumps(task), pure=False)),
            workers,
        )
