import json
from dataclasses import replace

import pandas as pd
import pytest

from tests.support import invented, run, shared
from urdutc import read_corpus
from urdutc.experiments.protocol import make_protocol, with_shuffled_labels
from urdutc.experiments.runner import Setting, run_settings
from urdutc.files.writing import write_jsonl
from urdutc.training.recipe import Recipe

SETTINGS = [Setting(Recipe(scorer=scorer, classifier="svm", features=50).settled(0)) for scorer in ("ig", "chi")]


def results(folder, documents=None, settings=SETTINGS, seed=0, jobs=1):
    return run_settings(make_protocol(documents or invented(), folds=3, seed=seed), settings, folder, jobs)


def test_an_interrupted_run_resumes_and_other_settings_are_never_mixed_in(tmp_path):
    whole = results(tmp_path, jobs=2).table.drop(columns="seconds")
    journal = tmp_path / "cells.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:5])[:-20])
    resumed = results(tmp_path)
    assert resumed.reused == 4
    pd.testing.assert_frame_equal(resumed.table.drop(columns="seconds"), whole)
    assert results(tmp_path).reused == 6
    assert results(tmp_path, seed=1).reused == results(tmp_path, invented(seed=1)).reused == 0
    stemmed = results(tmp_path, settings=[Setting(replace(SETTINGS[0].recipe, stem=True))])
    assert (stemmed.reused, len(stemmed.table)) == (0, 3)


def test_selection_doesnt_see_the_test_fold(tmp_path):
    assert results(tmp_path).table.macro_f1.mean() > 0.85
    assert results(tmp_path, with_shuffled_labels(invented(), 0)).table.macro_f1.mean() < 0.35


def test_benchmark_writes_its_report_with_labels_as_text(tmp_path):
    hostile = "<script>a_&$"
    write_jsonl([replace(d, label=hostile) if d.label == "sports" else d for d in invented()], tmp_path / "c.jsonl")
    grid = "--scorers ig-ovr,igx,cfs --features 20,all --folds 3"
    grid += " --classifiers knn,svm-poly,nb --neighbours 1,5 --degree 1,2"
    run("benchmark", tmp_path / "c.jsonl", "--out", tmp_path / "out", *grid.split())
    table = pd.read_csv(tmp_path / "out/results.csv")
    assert len(table) == 3 * 2 * 5 * 3
    assert {"scorer", "classifier", "features", "fold", "macro_f1", "micro_f1", "accuracy", "auc", "seconds"} <= set(
        table
    )
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert (
        "<script>" not in page
        and "&lt;script&gt;" in page
        and 'dir="rtl"' in page
        and "http" not in page.split("base64")[0]
    )
    assert json.loads((tmp_path / "out/settings.json").read_text())["corpus_sha256"] in page
    assert r"\textless{}script\textgreater{}a\_\&\$" in (tmp_path / "out/tables.tex").read_text(encoding="utf-8")
    assert all(
        (tmp_path / "out" / name).stat().st_size for name in ("curves.png", "pairs.svg", "sweeps.pdf", "tables.md")
    )


def test_leaving_out_an_outlet_names_missing_classes(tmp_path):
    write_jsonl([d for d in invented() if d.label != "sports" or d.meta["outlet"] == "a"], tmp_path / "c.jsonl")
    done = run(
        "benchmark", tmp_path / "c.jsonl", "--out", tmp_path, "--group-by", "outlet", "--features", 50, "--jobs", 1
    )
    assert "Fold a: the training part has no sports" in done.stderr
    assert pd.read_csv(tmp_path / "results.csv").missing_classes[:2].tolist() == ["training: sports", "test: sports"]


def test_a_test_set_that_repeats_the_training_set_is_reported():
    assert "8 test document(s) are also in" in make_protocol(invented(), test=invented()[:8]).warnings()[0]


def test_a_fixed_test_set(tmp_path):
    protocol = make_protocol(invented(), test=invented(2, seed=1))
    assert list(map(len, run_settings(protocol, SETTINGS, tmp_path, 1).predictions)) == [8, 8]


def test_ablation_finds_a_real_effect_and_admits_none(tmp_path):
    # The two classes differ in one stopword alone.
    write_jsonl(
        [
            replace(d, text=d.text + " کیونکہ" * 9 * (n % 2), label="ab"[n % 2])
            for n, d in enumerate(invented(200, labels=["sports"]))
        ],
        tmp_path / "c.jsonl",
    )
    run("ablate", tmp_path / "c.jsonl", "--out", tmp_path, "--jobs", 1)
    verdicts = pd.read_csv(tmp_path / "comparisons.csv")
    assert verdicts.verdict.tolist() == ["no measurable difference"] * 2 + ["hurts"] * 2
    assert (verdicts.vocabulary_after < verdicts.vocabulary_before).all()
    assert len(pd.read_csv(tmp_path / "results.csv")) == 4 * 10


def test_linear_svm_with_ig_on_news4(tmp_path):
    documents, setting = read_corpus(shared("news4.jsonl.gz")), Setting(Recipe(classifier="svm").settled(0))
    scores = [
        run_settings(make_protocol(d), [setting], tmp_path, 1).table
        for d in (documents, with_shuffled_labels(documents, 0))
    ]
    assert scores[0].macro_f1.mean() >= 0.95
    assert scores[1].macro_f1.mean() == pytest.approx(0.25, abs=0.04)
