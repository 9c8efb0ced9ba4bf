import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import urdutc
from tests.support import SAMPLE, SPORTS, run
from urdutc.batch.json_lines import json_lines
from urdutc.model.decisions import Decisions
from urdutc.model.panel import Verdicts


def test_it_writes_what_the_command_does_and_returns_the_summary(tmp_path, capsys):
    options = {"model": "topics", "also": "tags", "precision": 0.9, "resume": True, "summary": tmp_path / "s.json"}
    done = []
    summary = urdutc.classify_files(SAMPLE, tmp_path / "a.csv", **options, on_progress=done.append)
    assert capsys.readouterr() == ("", "")
    run("classify", SAMPLE, "--model", "topics", "--also", "tags", "--precision", 0.9, "-o", tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert summary == json.loads((tmp_path / "s.json").read_text(encoding="utf-8"))
    assert summary["documents"] == done[-1] == len(urdutc.read_corpus(SAMPLE)) and summary["labels"]["sport"] == 3


def test_a_bad_file_is_a_row_and_a_notice(tmp_path, caplog):
    (tmp_path / "a.csv").write_text(f"x,y\n{SPORTS},{SPORTS}\n", encoding="utf-8")
    paths, notices = [tmp_path / "a.csv", tmp_path / "gone"], []
    summary = urdutc.classify_files(paths, tmp_path / "o.jsonl", text_column="y", on_notice=notices.append)
    assert (summary["labels"]["sports"], summary["declined"]) == (1, {"unreadable": 1})
    assert [notice.severity for notice in notices[:3]] == ["note", "error", "result"]
    assert notices[1].message.startswith(f"{paths[1]}: no such file") and not caplog.text
    with pytest.raises(urdutc.InputError, match="`max_declined`"):
        urdutc.classify_files(paths, tmp_path / "o.jsonl", text_column="y", max_declined=0.1)
    assert "gone: no such file" in caplog.text


@pytest.mark.parametrize(
    "wrong",
    [
        {"text_colum": "a"},
        {"top_k": 0},
        {"output_format": "xml"},
        {"jobs": -1},
        {"also": 3},
        {"model": 3},
        {"summary": True},
        {"summary": "o.json"},
    ],
)
def test_a_mistake_is_named_before_anything_is_written(wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(urdutc.SettingError, match=next(iter(wrong))):
        urdutc.classify_files(SAMPLE, "o.json", **wrong)
    assert not list(tmp_path.iterdir())


def test_a_line_has_its_released_form():
    number = r"[01]\.\d{6}"
    scores = ", ".join([f'"[a-z]+": {number}'] * 5)
    line = f'{{"id": "text:1", "label": "sports", "confidence": {number}, "scores": {{{scores}}}, "reason": null, '
    written = run("classify", "--text", SPORTS, "--format", "jsonl").stdout
    assert re.fullmatch(line + r'"labels": \["sports"\]}\n', written)


@given(
    st.lists(st.text(), min_size=3, max_size=3, unique=True),
    st.one_of(st.integers(), st.text()),
    st.lists(st.floats(0, 1), min_size=3, max_size=3),
    st.sampled_from([None, 1, 2]),
)
def test_any_labels_and_ids_make_valid_json(names, identifier, probabilities, top_k):
    best = int(np.argmax(probabilities))
    decisions = Decisions(names, np.array([probabilities, [0, 0, 0]], float), np.array([best, 0]), {1: "empty"}, {})
    written = json_lines([identifier, 1], Verdicts(decisions, {"5% b": [names, []]}), top_k)
    first, second = map(json.loads, written.removesuffix("\n").split("\n"))
    ranked = sorted(zip(names, probabilities, strict=True), key=lambda pair: -pair[1])[:top_k]
    assert list(first["scores"]) == [name for name, _ in ranked]
    assert first["scores"] == pytest.approx(dict(ranked), abs=5.1e-7)
    assert (first["id"], first["labels"], first["5% b"]) == (identifier, [names[best]], names)
    assert (second["label"], second["scores"], second["reason"]) == (None, {}, "empty")


def test_a_model_in_memory_is_used_and_hashed_as_its_file_would_be(tmp_path):
    model = urdutc.load("topics")
    model.save(tmp_path / "m")
    ours, saved = (urdutc.classify_files(SAMPLE, tmp_path / "o.csv", model=each) for each in (model, tmp_path / "m"))
    assert (ours["labels"], ours["model"]["sha256"]) == (saved["labels"], saved["model"]["sha256"])
