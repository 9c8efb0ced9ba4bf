"""Timing and memory, for the parts of scripts/speed.py."""

import csv
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from urdutc import Document

URDUTC = [str(Path(sys.executable).with_name("urdutc"))]


def seconds(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def fresh(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(command: list[Any]) -> tuple[float, float]:
    """Seconds, and the peak of the summed resident memory of the process and its children, in MB."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            if process.wait(0.1):
                raise SystemExit(f"Failed: {command}")
            return time.perf_counter() - started, peak / 2**20
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue


def alternating(commands: Sequence[list[Any]], rounds: int) -> list[float]:
    """Median seconds, with no watch on memory, which would take a share of a core."""
    launches = [partial(subprocess.run, command, capture_output=True, check=True) for command in commands]
    return np.median([list(map(seconds, launches)) for _ in range(rounds)], axis=0).tolist()


def write_stories(documents: Sequence[Document], count: int, path: Path) -> Path:
    """A CSV of the documents, over and over. A number makes each text distinct."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((number, documents[number % len(documents)]) for number in range(count))
        csv.writer(file).writerow(["id", "title", "text"])
        csv.writer(file).writerows([number, document.title, f"{document.text} {number}"] for number, document in rows)
    return path


def in_checkout(folder: Path) -> list[str]:
    """The command `urdutc` of another checkout, with this environment's libraries."""
    return ["env", f"PYTHONPATH={folder.resolve()}", *URDUTC]
