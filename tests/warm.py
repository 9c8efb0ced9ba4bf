"""Runs the command in a fork of a process that has already imported the slow libraries, though none of urdutc.

Importing them takes longer than most tests' work. This file is that process, and `run_warm` its client.
"""

import atexit
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = """
    sklearn.svm sklearn.linear_model sklearn.feature_selection sklearn.metrics pandas
    matplotlib.figure matplotlib.backends.backend_pdf trafilatura httpx feedparser jinja2 pydantic
"""
TIMEOUT = 240


@cache
def _server():
    process = subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    )
    atexit.register(process.communicate)
    return process


def run_warm(arguments, cwd=None):
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        request = [arguments, str(cwd or os.getcwd()), dict(os.environ), list(map(str, outputs))]
        _server().stdin.write(json.dumps(request).encode() + b"\n")
        code = int(_server().stdout.readline())
        return subprocess.CompletedProcess(arguments, code, *(path.read_bytes() for path in outputs))


def _become_the_command(arguments, cwd, environment, outputs):
    signal.alarm(TIMEOUT)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, cwd)  # as python -m does
    sys.argv[1:] = arguments
    runpy.run_module("urdutc", run_name="__main__", alter_sys=True)


def _serve():
    for library in LIBRARIES.split():
        import_module(library)
    for line in sys.stdin.buffer:
        if not (child := os.fork()):
            return _become_the_command(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    _serve()
