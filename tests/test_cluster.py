import os
import signal
import subprocess
import sys
from unittest import mock

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from tests.support import COMMAND, SPORTS, invented, run


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_killed_worker_loses_and_doubles_nothing(cluster, tmp_path):
    for number in range(20):
        (tmp_path / f"{number}.txt").write_text(
            "\n".join(d.text for d in invented(500, number, words=5)), encoding="utf-8"
        )
    arguments = ["classify", tmp_path, "--lines", "--format", "jsonl"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "--scheduler", cluster.scheduler.address], stdout=subprocess.PIPE
    ) as process:
        first = process.stdout.readline()  # the rest can't all be done: the pipe is full
        # The worker that holds the model and most results.
        holders = cluster.has_what()
        os.kill(cluster.run(os.getpid)[max(holders, key=lambda worker: len(holders[worker]))], signal.SIGKILL)
        output = first + process.stdout.read()
    cluster.wait_for_workers(2)  # its nanny starts another
    assert process.returncode == 0
    assert output.decode() == run(*arguments).stdout


@pytest.mark.parametrize("command", ["benchmark --scorers ig,chi --classifiers svm,nb", "ablate --steps stemming"])
def test_experiments_give_the_same_results(cluster, corpus_file, tmp_path, command):
    for name, where in (("here", ["--jobs", 1]), ("there", ["--scheduler", cluster.scheduler.address])):
        run(*command.split(), corpus_file, "--folds", 3, "--features", 30, "--out", tmp_path / name, *where)
    here, there = (pd.read_csv(tmp_path / name / "results.csv").drop(columns="seconds") for name in ("here", "there"))
    pd.testing.assert_frame_equal(here, there, check_exact=True)


def test_workers_that_cannot_see_the_files_are_sent_them(cluster, tmp_path, request):
    def blindfold():
        mock.patch.multiple("urdutc.files.small_files", _stamp=lambda path: None, open=None, create=True).start()

    cluster.run(blindfold)
    request.addfinalizer(lambda: cluster.run(lambda: mock.patch.stopall()))
    for number in range(2000):
        (tmp_path / f"{number}.txt").write_text(f"{SPORTS} {number}", encoding="utf-8")
    there = run("classify", tmp_path, "--scheduler", cluster.scheduler.address)
    assert there.stdout == run("classify", tmp_path).stdout


def test_a_scheduler_without_urdutc_gets_a_message(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "urdutc.version", None)  # the scheduler runs in this process
    done = run("classify", "--text", SPORTS, "--scheduler", cluster.scheduler.address, code=2)
    assert "scheduler" in done.stderr and "has no urdutc" in done.stderr


def test_tags_and_review_are_the_same_on_a_cluster(cluster, corpus_file):
    arguments = ["classify", corpus_file, "--model", "topics", "--also", "tags", "--precision", 0.9, "--format", "csv"]
    there = run(*arguments, "--scheduler", cluster.scheduler.address).stdout
    assert there == run(*arguments).stdout and "cricket" in there
