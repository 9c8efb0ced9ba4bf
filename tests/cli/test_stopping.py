"""Runs that are killed, signalled, starved of disk or cut off, and how they are carried on."""

import errno
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import COMMAND, FIXTURES, SAMPLE, invented, run
from urdutc.files.writing import write_jsonl

# The command, but that it stops itself with a signal when it has kept its second piece.
STOPPING = """
import os, signal, sys, time
from urdutc.batch import journal
from urdutc.cli import main
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be run under nohup
journal._SECONDS_AT_RISK, add, added, number = 0, journal.Journal.add, [], int(sys.argv.pop(1))
def add_and_stop(self, piece):
    add(self, piece)
    added.append(piece)
    if len(added) == 2:
        os.kill(os.getpid(), number)
        time.sleep(60)
journal.Journal.add = add_and_stop
main()
"""


def stopped(number, *arguments, first=""):
    command = [sys.executable, "-c", first + STOPPING, str(int(number)), "classify", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=120)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "in.jsonl"
    write_jsonl(invented(1300, words=5), path)
    path.write_bytes(b"{broken\n".join([b'{"text": "x", "date": "2020-01-01"}\n', path.read_bytes()]))
    return path


@pytest.mark.parametrize(
    "options", ["-o out.jsonl", "-o out.csv.gz --jobs 2", "-o out.csv --keep-columns", "-o out.xlsx --top-k 2"]
)
def test_a_killed_run_is_carried_on_to_the_same_bytes(many, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments, output = [many, *options.split()], tmp_path / options.split()[1]
    unbroken = run("classify", *arguments, code=1)
    expected = output.read_bytes()
    output.unlink()
    assert stopped(signal.SIGKILL, many, *options.removesuffix("--jobs 2").split()).returncode == -signal.SIGKILL
    assert not output.exists()
    first, *rest = run("classify", *arguments, "--resume", code=1).stderr.splitlines()
    assert re.match(r"Resuming after the [45],\d{3} documents", first)
    assert rest == unbroken.stderr.splitlines()
    assert output.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("changed", ["input", "model", "options"])
def test_it_starts_again_after_a_change(many, changed, tmp_path):
    source, model = shutil.copy(many, tmp_path), shutil.copy(FIXTURES / "format-1.urdutc", tmp_path / "model")
    arguments = [source, "--model", model, "-o", tmp_path / "out.csv"]
    stopped(signal.SIGKILL, *arguments)
    if changed == "input":
        (tmp_path / many.name).write_bytes(many.read_bytes().replace(b'"d1"', b'"e1"'))
    elif changed == "model":
        shutil.copy(FIXTURES / "format-2.urdutc", model)
    else:
        arguments += ["--top-k", 1]
    assert (
        f"Starting from the beginning: the {changed} changed" in run("classify", *arguments, "--resume", code=1).stderr
    )
    resumed = (tmp_path / "out.csv").read_bytes()
    run("classify", *arguments, code=1)
    assert resumed == (tmp_path / "out.csv").read_bytes()


def test_a_failure_that_has_been_fixed_is_not_carried_on(many, tmp_path):
    run("corpus", "convert", SAMPLE, "-o", tmp_path / "a.parquet")
    arguments = [tmp_path / "a.parquet", many, "-o", tmp_path / "out.csv"]
    run("classify", *arguments, code=1)
    expected = (tmp_path / "out.csv").read_bytes()
    assert b"parquet" in stopped(signal.SIGKILL, *arguments, first="import sys; sys.modules['pyarrow'] = None").stderr
    assert "the readable part of the input changed" in run("classify", *arguments, "--resume", code=1).stderr
    assert (tmp_path / "out.csv").read_bytes() == expected


def test_a_run_that_read_nothing_keeps_no_progress(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    run("classify", tmp_path / "missing.csv", "-o", tmp_path / "out.csv", "--resume", code=1)
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_damaged_progress_is_set_aside(many, tmp_path):
    stopped(signal.SIGKILL, many, "-o", tmp_path / "out.csv")
    [journal] = tmp_path.glob(".*.resume")
    journal.write_bytes(b"junk" * 1000)
    assert "Resuming" not in run("classify", many, "-o", tmp_path / "out.csv", "--resume", code=1).stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "out.csv"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing_behind(many, number, tmp_path):
    done = stopped(number, many, "-o", tmp_path / "out.csv")
    assert done.returncode == 128 + number and b"Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []
    stopped(number, many, "-o", tmp_path / "out.csv", "--resume")
    assert [path.suffix for path in tmp_path.iterdir()] == [".resume"]
    assert "Resuming" in run("classify", many, "-o", tmp_path / "out.csv", "--resume", code=1).stderr


def with_workers():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([*COMMAND, "classify", "--lines", "--jobs", "2"], bufsize=0, **pipes)
    process.stdin.write(b"one\n")
    process.stdout.readline()
    return process, [child for child in psutil.Process(process.pid).children() if "popen" in str(child.cmdline())]


def test_a_killed_worker_gets_one_line():
    process, workers = with_workers()
    for worker in workers:
        worker.kill()
    errors = process.communicate(b"two\n", timeout=60)[1].decode()
    assert process.returncode == 1 and re.fullmatch("Error: A worker process was killed.*--jobs.\n", errors)


def test_workers_end_with_their_parent():
    process, workers = with_workers()
    process.kill()
    process.communicate(timeout=60)  # which waits for every process that holds the pipes
    deadline = time.monotonic() + 60
    while (alive := list(filter(is_alive, workers))) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(workers) == 2 and not alive


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_gets_one_line(jobs, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(d.text for d in invented(1500, words=5)), encoding="utf-8")
    command = [*COMMAND, "classify", tmp_path / "in.txt", "--lines", "--jobs", str(jobs)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert re.fullmatch("Stopped early.*\n", process.stderr.read().decode())


def test_a_closed_pipe_as_windows_reports_it():
    program = f"""
import sys, urdutc.batch.labelling as labelling, urdutc.cli
def refuse(*arguments): raise OSError({errno.EINVAL}, "Invalid argument")
labelling.write_pieces = refuse
urdutc.cli.main()"""
    done = subprocess.run([sys.executable, "-c", program, "classify", "--text", "x"], capture_output=True, text=True)
    assert re.fullmatch("Stopped early.*\n", done.stderr)


def test_explain_writes_its_page_whoever_reads_the_output(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "explain", SAMPLE, "--html", tmp_path / "a.html"], stdout=writing, stderr=-1)
    os.close(writing)
    assert b"Traceback" not in done.stderr and (tmp_path / "a.html").read_bytes().endswith(b"</html>")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("format", ["xlsx", "csv", "parquet"])
def test_a_full_disk_gets_one_line(format):
    done = run("classify", SAMPLE / "sports", "--format", format, "-o", "/dev/full", code=1)
    assert re.fullmatch("Error: .*No space left.*\n", done.stderr)


@pytest.mark.parametrize("limit", [3_000, 300_000, 1_500_000])
def test_a_file_that_may_grow_no_further_costs_nothing(many, limit, tmp_path):
    (tmp_path / "out.xlsx").write_text("old")
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    done = run("classify", many, "-o", tmp_path / "out.xlsx", code=1, **limited)
    assert done.stderr.splitlines()[-1].startswith("Error: ") and "Exception" not in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.xlsx", "old")]


def test_stopping_with_tasks_still_waiting_prints_no_traceback():
    program = """
import time
from urdutc.parallel import ordered_map
def tasks():
    yield from range(6)
    raise SystemExit(143)
list(ordered_map(lambda shared, task: time.sleep(60), None, tasks(), jobs=2))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=50)
    assert (done.returncode, done.stderr) == (143, b"")


def test_a_slow_pool_thread_leaves_no_warning_about_semaphores():
    """On a busy machine, the thread that feeds the workers can be the one that frees the semaphores."""
    program = """
import threading, time
from joblib.externals.loky.backend import queues, resource_tracker
from urdutc.parallel import ordered_map
feed, unregister, freeing = queues.Queue._feed, resource_tracker.unregister, threading.Event()
def feed_and_end_late(*arguments):
    feed(*arguments)
    time.sleep(0.1)
def unregister_slowly(*arguments):
    if threading.current_thread().name == "QueueFeederThread":
        freeing.set()
        time.sleep(0.05)
    unregister(*arguments)
queues.Queue._feed, resource_tracker.unregister = feed_and_end_late, unregister_slowly
list(ordered_map(lambda shared, task: task, None, range(4), jobs=2))
freeing.wait(5)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=50)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_kill_while_a_workbook_is_written_leaves_nothing_after_a_resume(many, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    (tmp_path / f"temporary/urdutc-{2**22 + 1}-x.shared").touch()  # as a killed run with workers leaves it
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    dying = "import os, xlsxwriter; xlsxwriter.Workbook.close = lambda self: os.kill(os.getpid(), 9)"
    arguments = ["classify", str(many), "-o", str(tmp_path / "out.xlsx")]
    subprocess.run([sys.executable, "-c", f"{dying}; from urdutc.cli import main; main()", *arguments], check=False)
    assert any(path.is_dir() for path in tmp_path.glob(".*.part"))
    subprocess.run([*COMMAND, *arguments, "--resume", "--jobs", "2"], check=False)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["out.xlsx", "temporary"]
