"""The desk's part of scripts/speed.py: a real server on loopback, with 10,000 stories and with 100,000."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from speed_tools import URDUTC, alternating, seconds, write_stories

from urdutc import Document

SIZES = (10_000, 100_000)
_ROUNDS = 60


def _finished(desk: httpx.Client, reply: httpx.Response) -> Any:
    job = reply.json()
    while job["status"] in ("waiting", "running"):
        time.sleep(0.05)
        job = desk.get(f"/jobs/{job['id']}").json()
    if job["status"] != "done":
        raise SystemExit(job)
    return job["result"]


def _import(desk: httpx.Client, path: Path) -> int:
    upload = desk.post("/uploads").json()["id"]
    with path.open("rb") as file:
        listing = json.dumps([[path.name, path.stat().st_size]]).encode() + b"\n"
        desk.post(
            f"/uploads/{upload}/files",
            content=(part for parts in ([listing], iter(lambda: file.read(1 << 20), b"")) for part in parts),
        )
    return _finished(desk, desk.post(f"/uploads/{upload}/import", json={"name": path.name, "model": "news"}))


def _actions(desk: httpx.Client, batch: int, size: int) -> dict[str, Callable[[int], Any]]:
    path = f"/batches/{batch}"
    return {
        "paging": lambda turn: desk.get(f"{path}?key={turn * size // _ROUNDS}"),
        "doubtful first": lambda turn: desk.get(f"{path}?doubtful_first=true&key={turn * 50}"),
        "filtering": lambda turn: desk.get(f"{path}?label=sports&checked=false&key={turn * 50}"),
        "saving": lambda turn: desk.post(f"{path}/labels", json={"labels": {turn: [["sports", "other"][turn % 2]]}}),
        "a new search": lambda turn: desk.get(f"{path}?search=کرکٹ {turn}"),
    }


def measure(name: str, documents: Sequence[Document]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [write_stories(documents, size, Path(folder, f"{size}.csv")) for size in SIZES]
        [classifying] = alternating(
            [[*URDUTC, "classify", paths[1], "-o", Path(folder, "out.csv")]], 1 if name == "articles" else 3
        )
        command = [*URDUTC, "serve", "--port", "0", "--workspace", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url, token = re.findall(
                    r"(http\S+)/\?token=(\w+)", "".join(server.stderr.readline() for _ in range(2))
                )[0]
                desk = httpx.Client(
                    base_url=f"{url}/api/desk", headers={"Authorization": f"Bearer {token}"}, timeout=600
                )
                desk.event_hooks["response"] = [httpx.Response.raise_for_status]
                _measure(name, desk, paths, classifying)
                peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) / 1024
                print(f"  the server's peak, with teaching and a CSV export: {peak:.0f} MB")
            finally:
                server.terminate()


def _measure(name: str, desk: httpx.Client, paths: list[Path], classifying: float) -> None:
    def first_search() -> None:
        desk.get(f"/batches/{batches[-1]}?search=کرکٹ")  # it waits for the index, which is made in the background

    batches = [_import(desk, paths[0])]
    first_search()
    importing = seconds(lambda: batches.append(_import(desk, paths[1])))
    print(f"The desk, {SIZES[1]:,} {name}: import {importing:.1f} s, {importing / classifying:.2f} times classify")
    print(f"  the search is ready {seconds(first_search):.1f} s later")
    small_actions, large_actions = (_actions(desk, batch, size) for batch, size in zip(batches, SIZES, strict=True))
    for action in small_actions:
        pair = small_actions[action], large_actions[action]
        small, large = np.median([[seconds(partial(act, turn)) for act in pair] for turn in range(_ROUNDS)], axis=0)
        print(f"  {action}: {1000 * large:.1f} ms, {large / small:.2f} times as long as with {SIZES[0]:,}")
    teaching = seconds(lambda: _finished(desk, desk.post(f"/batches/{batches[1]}/teach", json={})))
    print(f"  teaching and sorting again: {teaching:.1f} s")
    _finished(desk, desk.post(f"/batches/{batches[1]}/export", json={"format": "csv"}))
