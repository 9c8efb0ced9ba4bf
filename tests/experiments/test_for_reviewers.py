"""Results that a reviewer would check: sets of labels, baselines, weak tests, and tables fit to print."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

import urdutc
from tests.support import SPORTS, invented, run
from urdutc.corpus.artefacts import find_artefacts, without_latin_byline, without_repeated_opening
from urdutc.documents import relabelled
from urdutc.experiments import figures
from urdutc.experiments.label_sets import resampled_scores, set_scores
from urdutc.experiments.significance import from_resamples, holm
from urdutc.files.writing import write_jsonl

DOCUMENTS = invented(20, words=12)
TEXTS, LABELS = [d.full_text for d in DOCUMENTS], [d.label for d in DOCUMENTS]
MIXED = [
    urdutc.Document(f"m{n}", f"{a.full_text} {b.full_text}", labels=[a.label, b.label])
    for n, (a, b) in enumerate(zip(DOCUMENTS[:40], DOCUMENTS[41:], strict=False))
]
SETS = [*DOCUMENTS, *MIXED]
ONE = {"scorers": ["ig"], "classifiers": ["svm"], "features": [300]}


def test_a_clear_difference_stays_significant_among_hundreds_of_settings():
    clear, close = (from_resamples(mean, np.random.RandomState(0).normal(mean, 0.02, 2000)) for mean in (0.3, 0.03))
    assert holm([clear.p_value] * 500)[0] < 0.05 < close.p_value
    grid = {"scorers": ["ig", "chi", "df", "mi"], "classifiers": ["svm", "nb"], "features": [1, 2, 3, 5, 50, 200, 400]}
    summary = urdutc.benchmark(DOCUMENTS, test=invented(40, words=12)[80:], **grid).summary
    assert len(summary) > 50 and not summary.as_good_as_best[summary.score < summary.score.max() - 0.4].any()


def test_benchmark_applies_the_corrections_that_train_does():
    wrong = [relabelled(d, ["politics"]) if d.label == "sports" else d for d in DOCUMENTS]
    corpus, test = [*wrong, *wrong, *DOCUMENTS], invented(30, words=12)[80:]
    model = urdutc.train([d.full_text for d in corpus], [d.label for d in corpus], classifier="svm", features=300)
    [corrected], [plain] = (
        urdutc.benchmark(corpus, test=test, corrections=on, **ONE).summary.score for on in (True, False)
    )
    assert corrected == pytest.approx(urdutc.evaluate(model, test).macro_f1) and plain < corrected - 0.1


def test_the_cost_counts_as_a_setting_of_self_training(caplog):
    model = urdutc.train(TEXTS, [*LABELS[:24], *[None] * 56], classifier="nb", self_training=True, cost=0.01)
    assert model.card["recipe"]["cost"] == 0.01 and "no effect" not in caplog.text


def test_set_scores_are_scikit_learns():
    chance = np.random.RandomState(0)
    for _ in range(20):
        truth, given = chance.rand(2, 30, 6) < 0.2
        expected = [
            f1_score(truth, given, average="micro"),
            f1_score(truth, given, average="macro", labels=np.flatnonzero(truth.any(axis=0))),
        ]
        assert list(set_scores(truth, given).values()) == pytest.approx(expected)
    assert np.median(resampled_scores(truth, given)["set_micro_f1"]) == pytest.approx(expected[0], abs=0.03)


def test_benchmark_evaluate_and_compare_score_sets_with_intervals():
    found = urdutc.benchmark(SETS, **ONE | {"classifiers": ["svm", "knn"]}, folds=5)
    svm, knn = (row for _, row in found.summary.iterrows())
    assert svm.set_micro_f1_ci_low < svm.set_micro_f1 < svm.set_micro_f1_ci_high and svm.set_micro_f1 > knn.set_micro_f1
    assert "Main label's accuracy" in str(found) and "Over sets of labels" in str(found)
    several, one = (
        urdutc.train([d.full_text for d in SETS], [d.labels[:n] for d in SETS], classifier="svm") for n in (2, 1)
    )
    evaluation, comparison = urdutc.evaluate(several, SETS), urdutc.compare({"one": one, "several": several}, SETS)
    assert comparison.set_scores.set_micro_f1[1] == pytest.approx(evaluation.set_micro_f1)
    assert comparison.set_scores.set_micro_f1_ci_low[1] == pytest.approx(evaluation.intervals["set_micro_f1"][0])
    assert comparison.set_pairs.verdict[0] == "several is better" and "Holm" in str(comparison)


def test_taggers_can_be_benchmarked_and_compared(tmp_path):
    tagged = [relabelled(d, [label for label in d.labels if label != "politics"]) for d in SETS]
    write_jsonl(tagged, tmp_path / "a.jsonl")
    options = "--independent --preset social --features 3,2000 --folds 3 --jobs 1 --baseline".split()
    done = run("benchmark", tmp_path / "a.jsonl", "--out", tmp_path / "out", *options, "svm, ig, 3")
    assert "Micro-F1 over sets" in done.stdout and "helps" in done.stdout and "119 documents" in done.stderr
    given = [d.full_text for d in tagged], [d.labels for d in tagged]
    good, poor = (
        urdutc.train(*given, independent=True, preset="paper", classifier="svm", features=n) for n in (500, 2)
    )
    found = urdutc.compare({"poor": poor, "good": good}, tagged)
    assert found.set_pairs.verdict[0] == "good is better" and found.scores.empty
    assert found.set_scores.set_micro_f1[1] == pytest.approx(urdutc.evaluate(good, tagged).micro_f1)


def test_compare_warns_of_a_models_training_data_even_of_a_part(ready):
    model = urdutc.train(TEXTS, LABELS)
    assert (
        "mine was trained on about 100%" in urdutc.compare({"mine": model, "news": ready}, DOCUMENTS[:30]).warnings[0]
    )
    assert urdutc.compare([model, ready], invented(30, words=12)[80:]).warnings == []


def test_any_scorer_or_classifier_can_be_the_baseline_and_few_folds_are_warned_of():
    grid = {"scorers": ["ig", "chi", "df"], "classifiers": ["svm", "nb"], "features": [2, 300], "folds": 3}
    by_scorer, by_classifier = (urdutc.benchmark(DOCUMENTS, **grid, baseline=name) for name in ("df", "nb"))
    assert list(by_scorer.comparisons.change) == ["ig for df", "chi for df"] * 2
    assert by_classifier.comparisons[["change", "terms"]].to_numpy().tolist() == [["svm for nb", "2 to 212"]]
    assert any("With only 3 folds" in warning for warning in by_scorer.warnings)
    assert not any("folds" in warning for warning in urdutc.benchmark(DOCUMENTS, **grid | {"folds": 10}).warnings)
    with pytest.raises(urdutc.SettingError, match="one of chi, df, ig, nb, svm"):
        urdutc.benchmark(DOCUMENTS, **grid, baseline="gini")


def test_a_sweep_names_the_value_that_is_held():
    summary = urdutc.benchmark(
        DOCUMENTS, **ONE | {"classifiers": ["svm-poly"]}, degree=[1, 2], gamma=[0.1, 1], folds=3
    ).summary
    titles = [" ".join(panel.get_title().split()) for panel in figures.sweeps(summary, "F1").axes]
    assert re.search(r"gamma [\d.]+", titles[0]) and re.search(r"degree \d", titles[1])


def test_tables_show_each_classifiers_terms_and_fit_an_article(tmp_path):
    many = [replace(d, label=f"{d.label}-and-society-{n % 16 // 4}") for n, d in enumerate(invented(60, words=12))]
    write_jsonl(many, tmp_path / "my_corpus.jsonl")
    common = [tmp_path / "my_corpus.jsonl", "--folds", 3, "--jobs", 1, "--classifiers", "svm,nb-bernoulli"]
    shown = run("ablate", *common, "--out", tmp_path / "a").stdout
    assert re.search(r"nb-bernoulli .* 302 +binary", shown) and re.search(r"svm .* tfidf", shown)
    run("benchmark", *common, "--scorers", "df,dfx", "--out", tmp_path / "b")
    latex = "".join((tmp_path / name / "tables.tex").read_text(encoding="utf-8") for name in "ab")
    labels = re.findall(r"\\label\{(.*?)\}", latex)
    assert len(set(labels)) == len(labels) == latex.count(r"my\_corpus.jsonl, 240 documents, 3 stratified folds")
    assert (tmp_path / "b/confusion.png").exists() and json.loads((tmp_path / "a/settings.json").read_bytes())["corpus"]
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to compile the tables")
    page = r"\documentclass{article}\begin{document}\input{a/tables}\clearpage\input{b/tables}\end{document}"
    (tmp_path / "paper.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and re.findall(r"Overfull \\hbox.*", done.stdout) == []


def test_a_repeated_opening_and_a_latin_byline_are_noticed():
    story = " ".join(TEXTS[:6])
    pasted, signed = f"{story[:150].replace(' ', '', 1)} {story}", f"{story} A Writer reports from Lahore"
    assert (without_repeated_opening(pasted), without_latin_byline(signed).strip()) == (story, story)
    assert without_repeated_opening(story) == without_latin_byline(story) == story
    texts = [(pasted, "politics"), (signed, "politics"), (story, "sports"), (SPORTS, "sports")]
    found = find_artefacts([urdutc.Document(n, text, label=label) for n, (text, label) in enumerate(texts)])
    assert found["repeated_opening"] == {"documents": [0], "share_by_label": {"politics": 0.5, "sports": 0}}
    assert found["latin_byline"]["documents"] == [1]
