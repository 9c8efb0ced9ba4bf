"""A name means the same format in every command, and an output is safe on the disk."""

import gzip
import json
import os
import sys

import pytest

import urdutc
from tests.support import SAMPLE, run
from urdutc import atomic
from urdutc.cli import expanded
from urdutc.model.card import markdown_table
from urdutc.pages import render

COMMANDS = [["classify", SAMPLE, "-o"], ["corpus", "convert", SAMPLE, "-o"], ["corpus", "audit", SAMPLE, "-o"]]


@pytest.mark.parametrize("command", COMMANDS, ids=["classify", "convert", "audit"])
def test_json_is_json_lines_and_gz_is_gzip(tmp_path, command):
    run(*command, tmp_path / "a.json")
    assert all(isinstance(json.loads(line), dict) for line in (tmp_path / "a.json").read_bytes().splitlines())
    run(*command, tmp_path / "a.parquet.gz")
    assert gzip.decompress((tmp_path / "a.parquet.gz").read_bytes()).startswith(b"PAR1")
    assert "plain .xlsx" in run(*command, tmp_path / "a.xlsx.gz", code=2).stderr


def test_an_output_is_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(
        os, "fsync", lambda descriptor: seen.append((os.fstat(descriptor).st_size, (tmp_path / "a").exists()))
    )
    atomic.write_text(tmp_path / "a", "abc")
    assert seen[0] == (3, False) and seen[1][1]


def test_on_windows_an_open_output_is_refused_at_the_start(tmp_path, monkeypatch):
    def locked(path, mode):
        raise PermissionError

    (tmp_path / "a.xlsx").touch()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(type(tmp_path), "open", locked)
    with pytest.raises(urdutc.SettingError, match="open in another program"):
        atomic.check_writable(tmp_path / "a.xlsx")


def test_on_windows_paths_are_expanded_but_an_options_pattern_is_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.xlsx", "b.xlsx"):
        (tmp_path / name).touch()
    assert expanded(["*.xlsx", "--for", "*.xlsx", "sheet=2", "*.no"]) == [
        "a.xlsx",
        "b.xlsx",
        "--for",
        "*.xlsx",
        "sheet=2",
        "*.no",
    ]


def test_control_characters_reach_no_table_and_no_page():
    label = "a\x1b[2J\nb\u202e"
    for written in (markdown_table(["label"], [[label]]).splitlines()[2], render("base.html", title=label)):
        assert r"a\u001b[2J" in written and "\x1b" not in written and "\u202e" not in written
