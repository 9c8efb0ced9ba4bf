"""A parallel map that keeps the order and limits the tasks in progress.

It runs in this process, in local processes, or on a Dask cluster.
"""

import gc
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from urdutc.errors import Message, SettingError, WorkerError
from urdutc.extras import require
from urdutc.version import __version__

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
_Submit = Callable[[Any], Any]

_TASKS_AHEAD = 3  # for each worker
_CONNECT_SECONDS = 10
_FEEDER_SECONDS = 1.0
_DIED = "A worker process was killed. This often means that the system ran out of memory."
_in_worker: list[Any] = []


def collect_garbage_seldom() -> None:
    """Make garbage collection less frequent. Call this only in a process that urdutc owns.

    Reading rows creates many objects but no reference cycles, so frequent collection only wastes time.
    """
    gc.set_threshold(100_000)


def ordered_map(
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task | None],
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Yield `function(shared, task)` for each task, in order.

    `shared` is sent to each worker once. `jobs=0` uses every core. While `tasks` is waiting for input, it may yield
    None. None is not run as a task, but it lets the finished results be yielded in the meantime.
    """
    if jobs == 0:
        from joblib import cpu_count

        jobs = cpu_count()
    if jobs == 1 and not scheduler:
        yield from (function(shared, task) for task in tasks if task is not None)
        return
    pool = _cluster(function, shared, scheduler) if scheduler else _processes(function, shared, jobs)
    with pool as (submit, workers):
        pending: deque[Any] = deque()
        for task in tasks:
            if task is not None:
                pending.append(submit(task))
            while pending and (len(pending) > _TASKS_AHEAD * workers or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker(packed: str, lifeline: Any) -> None:
    import signal

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()  # nothing is ever sent, and the pipe closes when the parent dies
        with suppress(OSError):
            os.remove(packed)
        os._exit(1)

    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()
    with open(packed, "rb") as file:
        _in_worker[:] = pickle.load(file)


def _run_in_worker(task: Any) -> Any:
    function, shared = _in_worker
    return function(shared, task)


@contextmanager
def _packed(value: Any) -> Iterator[str]:
    """Pickle the value to a temporary file, and yield its path. With a pipe, workers would have to start one by one."""
    import tempfile

    import cloudpickle  # unlike pickle, it can store a function from the user's script

    _remove_files_of_dead_runs(Path(tempfile.gettempdir()))
    descriptor, path = tempfile.mkstemp(prefix=f"urdutc-{os.getpid()}-", suffix=".shared")
    try:
        with open(descriptor, "wb") as file:
            cloudpickle.dump(value, file)
        yield path
    finally:
        with suppress(OSError):
            os.remove(path)


def _remove_files_of_dead_runs(folder: Path) -> None:
    """Remove the temporary files of runs that were killed together with their workers."""
    for path in folder.glob("urdutc-*-*.shared"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(path.name.split("-")[1])):
                path.unlink()


@contextmanager
def _processes(function: Any, shared: Any, jobs: int) -> Iterator[tuple[_Submit, int]]:
    with _packed((function, shared)) as packed, _pool(packed, jobs) as submit:
        yield submit, jobs


@contextmanager
def _pool(packed: str, jobs: int) -> Iterator[_Submit]:
    from multiprocessing import Pipe

    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    earlier_threads = set(threading.enumerate())
    lifeline, held = Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        jobs,
        initializer=_start_worker,
        initargs=(packed, lifeline),
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
    )
    # A worker waits until the pool's thread in this process has read its result. That thread reads one pipe buffer each
    # time that it gets the GIL, so threads should switch more often.
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    try:
        yield lambda task: pool.submit(_run_in_worker, task)
    except BrokenProcessPool as error:
        raise WorkerError(Message(_DIED, "Run again, perhaps with fewer {jobs}.")) from error
    finally:
        sys.setswitchinterval(usual_interval)
        _stop_at_once(pool)
        _wait_for_feeder(set(threading.enumerate()) - earlier_threads)
        held.close()
        lifeline.close()


def _stop_at_once(pool: Any) -> None:
    """Kill the workers. loky drops the waiting tasks, and its thread then prints a KeyError, which this hides."""
    usual = threading.excepthook

    def hide_that_error(failure: Any) -> None:
        if failure.exc_type is not KeyError or getattr(failure.thread, "name", "") != "ExecutorManagerThread":
            usual(failure)

    threading.excepthook = hide_that_error
    try:
        pool.shutdown(kill_workers=True)
    finally:
        threading.excepthook = usual


def _wait_for_feeder(threads: set[threading.Thread]) -> None:
    """Wait for the thread that sent the tasks to the workers, because loky doesn't.

    It frees the pool's semaphores as it ends. If Python exits at that moment, loky warns about a leak. The wait has a
    limit, because the thread never ends if it was sending a task to a worker that was killed.
    """
    for thread in threads:
        if thread.name == "QueueFeederThread":
            thread.join(_FEEDER_SECONDS)


def _run_packed(function: Any, shared: Any, task: bytes) -> Any:
    return function(shared, pickle.loads(task))


@contextmanager
def _cluster(function: Any, shared: Any, address: str) -> Iterator[tuple[_Submit, int]]:
    """Connect to a Dask cluster. Yield a function that submits a task, and the number of worker threads.

    joblib's Dask back end isn't used, because it scatters large arguments, and scattered data is lost when its worker
    dies. Here `shared` is the result of a task, which the scheduler can run again.
    """
    import warnings
    from concurrent.futures import CancelledError

    import cloudpickle

    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        advice = "Start one with `dask scheduler`, or change {scheduler}."
        raise SettingError(Message(f"No Dask scheduler answers at {address}.", advice)) from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        _check_installed(client, address)
        placed = client.submit(pickle.loads, cloudpickle.dumps(shared), pure=False)
        workers = max(sum(client.nthreads().values()), 1)
        try:
            yield (
                (lambda task: client.submit(_run_packed, function, placed, cloudpickle.dumps(task), pure=False)),
                workers,
            )
        except (distributed.KilledWorker, CancelledError) as error:
            fact = f"The cluster at {address} lost a task and could not recover it."
            raise WorkerError(f"{fact} See its logs, and run again.") from error


def _check_installed(client: Any, address: str) -> None:
    """Raise unless the workers and the scheduler have this version of urdutc. The scheduler unpickles the tasks."""

    def installed() -> str | None:  # nested, so that its code is sent, and running it doesn't need urdutc
        try:
            from urdutc.version import __version__ as there
        except ImportError:
            return None
        return there

    versions = {f"The Dask scheduler at {address}": client.run_on_scheduler(installed)}
    versions |= {f"The Dask worker at {at}": found for at, found in client.run(installed, on_error="ignore").items()}
    for place, found in versions.items():
        if found != __version__:
            raise SettingError(
                f"{place} has {f'urdutc {found}' if found else 'no urdutc'}. "
                f"Install urdutc {__version__} for the scheduler and for every worker."
            )
