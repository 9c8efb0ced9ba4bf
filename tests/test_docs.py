"""Runs the manual. A `console` block shows commands and their output; `sh` blocks need outside data."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_examples(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, block in re.findall(r"```(console|python)\n(.*?)```", text, re.S):
        steps = [([sys.executable, "-c", block], "")] if kind == "python" else []
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            steps.append((["sh", "-ec", command], shown))
        for command, shown in steps:
            if page.name != "README.md" and re.fullmatch(r"urdutc [\w ./,=-]+", command[-1]):
                done = run(*command[-1].split()[1:], cwd=tmp_path)
            else:
                done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, (command, done.stderr)
            printed = [line.rstrip() for line in done.stdout.splitlines()]
            assert [line for line in shown.splitlines() if line not in [*printed, "..."]] == [], command
