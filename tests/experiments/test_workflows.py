"""The Python functions give the commands' figures, and write nothing unasked."""

import io
import json

import pandas as pd
import pytest

import urdutc
from tests.support import SAMPLE, invented, run


def assert_same(frame, path):
    written = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    timeless = [name for name in written if name != "seconds"]
    pd.testing.assert_frame_equal(written[timeless], pd.read_csv(path)[timeless])
    assert list(frame) == list(pd.read_csv(path))


def test_evaluate(ready, corpus_file):
    printed = json.loads(run("evaluate", corpus_file, "--format", "json").stdout)
    assert urdutc.evaluate(ready, urdutc.read_corpus(corpus_file)).to_dict() == printed


def test_benchmark(corpus_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grid = {"scorers": ["ig", "gr"], "classifiers": ["svm", "knn"], "features": [20, "all"], "neighbours": [1, 3]}
    found = urdutc.benchmark(invented(), **grid, folds=3, stem=True)
    assert not list(tmp_path.iterdir())
    flags = [part for name, values in grid.items() for part in (f"--{name}", ",".join(map(str, values)))]
    run("benchmark", corpus_file, *flags, "--folds", 3, "--stem", "--jobs", 1, "--out", "out")
    assert_same(found.results, "out/results.csv")
    assert_same(found.summary, "out/summary.csv")
    assert "| svm " in str(found)


def test_ablate(corpus_file, tmp_path):
    found = urdutc.ablate(invented(), steps=["stemming"], folds=3, out=tmp_path / "python")
    run("ablate", corpus_file, "--steps", "stemming", "--folds", 3, "--jobs", 1, "--out", tmp_path / "command")
    for folder in ("python", "command"):
        assert_same(found.results, tmp_path / folder / "results.csv")
        assert_same(found.comparisons, tmp_path / folder / "comparisons.csv")


def test_sibling_folders_are_classes():
    documents = urdutc.read_corpus([SAMPLE / "sports", SAMPLE / "other"])
    assert [document.label for document in documents] == ["sports"] * 3 + ["other"] * 3


@pytest.mark.parametrize("wrong", [str(SAMPLE), ["a text"], pd.DataFrame({"text": ["a"]})])
def test_what_isnt_documents_is_refused(wrong):
    with pytest.raises(urdutc.SettingError, match="list of Documents"):
        urdutc.benchmark(wrong)


def test_an_error_carries_its_setting_and_the_command_names_the_flag(corpus_file, tmp_path):
    with pytest.raises(urdutc.SettingError, match="`group_by`") as raised:
        urdutc.benchmark(invented(), group_by="{year}")
    assert raised.value.setting == "group_by"
    done = run("benchmark", corpus_file, "--group-by", "{year}", "--out", tmp_path, code=2)
    assert "no field '{year}'" in done.stderr and "--group-by" in done.stderr
