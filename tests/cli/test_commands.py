import json
import os
import subprocess
import sys

import pytest

import urdutc
from tests.support import SAMPLE, SPORTS, run


def test_train_evaluate_and_info(corpus_file, tmp_path):
    model = tmp_path / "m.urdutc"
    assert "naive Bayes (NB) over" in run("train", corpus_file, "-o", model, "--scorer", "chi").stderr
    done = run("evaluate", SAMPLE, "--model", model, "--labels", "sports,commerce", "--format", "json")
    assert {key: json.loads(done.stdout)[key] for key in ("macro_f1", "left_out")} == {"macro_f1": 1, "left_out": 9}
    assert "The model has no other" in run("evaluate", SAMPLE, "--model", model).stderr
    assert "scorer=chi" in run("info", "--model", model).stdout


def test_folders_side_by_side_are_classes():
    done = run("evaluate", SAMPLE / "sports", SAMPLE / "other", "--format", "json")
    assert (json.loads(done.stdout)["documents"], json.loads(done.stdout)["accuracy"]) == (6, 1)


def test_preprocess_prints_a_line_per_document():
    assert run("preprocess", "--lines", "--stem", stdin="كتابوں میں\n\nکا").stdout == "کتاب\n\n\n"


def test_features_point_to_their_class(corpus_file):
    terms = json.loads(run("features", corpus_file, "--top", 10, "--format", "json").stdout)
    assert {term["term"]: term["label"] for term in terms}["فلم"] == "entertainment"
    assert [term["score"] for term in terms] == sorted((term["score"] for term in terms), reverse=True)


def test_explain_adds_up_and_its_page_keeps_markup_as_text(tmp_path):
    done = run("explain", "--text", f"{SPORTS} <b>ڈالر</b>", "--top", 2, "--html", tmp_path / "why.html")
    *parts, margin = (float(line.split()[0]) for line in done.stdout.strip().splitlines()[1:])
    assert sum(parts) == pytest.approx(margin, abs=0.005)
    page = (tmp_path / "why.html").read_text(encoding="utf-8")
    assert 'dir="rtl"' in page and ">کرکٹ</mark>" in page and "<b>" not in page


def test_a_missing_extra_gets_one_line():
    program = "import sys; sys.modules['fastapi'] = None; from urdutc.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "serve"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[serve]"' in done.stderr


def test_version_and_completion():
    assert run("--version").stdout == f"urdutc {urdutc.__version__}\n"
    words = {"_URDUTC_COMPLETE": "bash_complete", "COMP_WORDS": "urdutc corpus ch", "COMP_CWORD": "2"}
    assert run(env=os.environ | words).stdout.strip() == "plain,check"


def test_evaluate_warns_about_the_training_data(tmp_path):
    run("train", SAMPLE, "-o", tmp_path / "mine")
    assert "mine was trained on about 100%" in run("evaluate", SAMPLE, "--model", tmp_path / "mine").stderr
