"""A researcher's own scorer, classifier, stemmer and stop list; and the evidence that a run leaves."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_selection import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import urdutc
from tests.support import COMMERCE, FIXTURES, FOUR, SPORTS, invented, run
from urdutc.experiments import finished_cells
from urdutc.experiments.significance import bootstrap, mcnemar, show_p
from urdutc.files.writing import write_jsonl

DOCUMENTS = invented(20, words=6)
SMALL = {"scorers": ["ig"], "classifiers": ["svm"], "features": [30], "folds": 3}
MODULE = """
from sklearn.linear_model import RidgeClassifier
from helper import SIGN
ridge, words = RidgeClassifier(alpha=2), ["میچ", "ٹیم"]
def rare(X, y): return SIGN * X.getnnz(axis=0)
def first_two(word): return word[:2]
def broken(X, y): return 1 / 0
"""


def test_objects_work_across_processes_and_get_a_verdict():
    def worst(X, y):
        return -chi2(X, y)[0]

    classifiers = [LogisticRegression(), GaussianNB(), "logistic"]
    grid = {"scorers": ["ig", chi2, worst], "classifiers": classifiers, "features": [5], "folds": 10}
    one, two = (urdutc.benchmark(invented(40), **grid, stem=lambda word: word[:4], jobs=jobs) for jobs in (1, 2))
    assert one.predictions.equals(two.predictions)
    assert one.predictions["LogisticRegression, ig, 5"].equals(one.predictions["logistic, ig, 5"])
    verdicts = one.comparisons[one.comparisons.classifier == "logistic"].set_index("change").verdict
    assert verdicts.to_dict() == {"chi2 for ig": "no measurable difference", "worst for ig": "hurts"}


def test_a_scorer_sees_only_the_training_part():
    seen = []
    urdutc.benchmark(
        DOCUMENTS, **SMALL | {"scorers": [lambda X, y: seen.append((X, y)) or np.ones(X.shape[1])]}, min_df=2
    )
    assert sum(len(y) for _, y in seen) == 2 * len(DOCUMENTS) and all(X.getnnz(axis=0).min() >= 2 for X, _ in seen)


def test_scores_of_the_wrong_shape_are_blamed_on_the_scorer():
    with pytest.raises(urdutc.SettingError, match=r"^lambda gave scores of shape \(3,\)"):
        urdutc.benchmark(DOCUMENTS, **SMALL | {"scorers": [lambda X, y: np.ones(3)]})


def test_by_name_on_the_command_line_and_never_resumed_after_a_change(corpus_file, tmp_path):
    (tmp_path / "mine.py").write_text(MODULE, encoding="utf-8")
    options = "--scorers ig,mine:rare --classifiers mine:ridge --stopwords mine:words --features 20 --folds 2"

    def scores(sign, jobs=1):
        (tmp_path / "helper.py").write_text(f"SIGN = {sign}")
        said = run("benchmark", corpus_file, *options.split(), "--jobs", jobs, "--out", "out", cwd=tmp_path).stderr
        return "Resumed: 4 of 4" in said, pd.read_csv(tmp_path / "out/summary.csv").score[1]

    first, again, changed = scores("1", jobs=2), scores("1"), scores("-1.0", jobs=2)
    assert (first[0], again, changed[0]) == (False, (True, first[1]), False) and changed[1] < first[1]
    failed = run("features", corpus_file, "--scorer", "mine:broken", cwd=tmp_path, code=2).stderr
    assert re.search(r"mine.py, line 7: ZeroDivisionError.*--scorer", failed)
    assert run("preprocess", "--text", "کرکٹ میچ", "--stemmer", "mine:first_two", cwd=tmp_path).stdout == "کر می\n"
    assert (
        "holds no code"
        in run("train", corpus_file, "-o", "m", "--stemmer", "mine:first_two", cwd=tmp_path, code=2).stderr
    )


def test_nor_after_a_change_to_ours_or_to_an_objects_state(tmp_path, monkeypatch):
    def cells(cost=1):
        urdutc.benchmark(DOCUMENTS, **SMALL | {"classifiers": [LinearSVC(C=cost)]}, out=tmp_path / "out")
        return len((tmp_path / "out/cells.jsonl").read_text().splitlines())

    package = shutil.copytree(finished_cells.Path(urdutc.__file__).parent, tmp_path / "copy")
    monkeypatch.setattr(finished_cells, "__file__", str(package / "experiments/finished_cells.py"))
    assert [cells(), cells(), cells(2)] == [3, 3, 6]
    (package / "features/formulas.py").write_text("# changed")
    assert cells() == 9


def test_in_the_preprocessor_the_selector_and_a_model(tmp_path):
    assert urdutc.Preprocessor(stem=lambda word: word[:2], stopwords=["كركٹ"])("کرکٹ کا میچ") == ["کا", "می"]
    counts = np.array([[1, 9, 1], [0, 0, 1], [1, 0, 0], [0, 0, 0]])
    by_sum = {"scorer": lambda X, y: np.ravel(X.sum(axis=0)), "k": 1}
    assert [urdutc.TermSelector(**by_sum, min_df=n).fit(counts, list("abab")).get_support(True)[0] for n in (1, 2)] == [
        1,
        0,
    ]
    texts, labels = [d.text for d in DOCUMENTS], [d.label for d in DOCUMENTS]
    urdutc.train(texts, labels, scorer=chi2, stopwords=["میچ"]).save(tmp_path / "m")
    assert urdutc.load(tmp_path / "m").card["recipe"]["scorer"] == "chi2"
    model = urdutc.train(texts, labels, stem=lambda word: word[:3], preset="few")
    assert model.predict([SPORTS])[0].label == "sports"
    with pytest.raises(urdutc.SettingError, match="needs your stemmer"):
        model.save(tmp_path / "n")
    assert not (tmp_path / "n").exists()


@pytest.mark.parametrize("classifier", ["logistic", "nb-complement"])
def test_the_new_baselines_can_be_saved(classifier, tmp_path):
    urdutc.train([d.full_text for d in DOCUMENTS], [d.label for d in DOCUMENTS], classifier=classifier).save(
        tmp_path / "m"
    )
    assert [p.label for p in urdutc.load(tmp_path / "m").predict([SPORTS, COMMERCE])] == ["sports", "commerce"]


def test_the_files_bear_out_the_scores_and_outside_predictions_join_them(corpus_file, tmp_path):
    options = [
        "--scorers",
        "ig",
        "--classifiers",
        "nb",
        "--features",
        8,
        "--folds",
        3,
        "--repeats",
        2,
        "--out",
        tmp_path,
    ]
    run("benchmark", corpus_file, *options)
    folds, predictions, by_class, results = (
        pd.read_csv(tmp_path / f"{n}.csv") for n in ("folds", "predictions", "per_class", "results")
    )
    assert folds.groupby("fold").id.nunique().tolist() == [120] * 6
    scores = [f1_score(fold.label, fold["nb, ig, 8"], average="macro") for _, fold in predictions.groupby("fold")]
    assert results.macro_f1.tolist() == pytest.approx(scores)
    expected = precision_recall_fscore_support(
        predictions.label, predictions["nb, ig, 8"], average=None, zero_division=0
    )
    assert pytest.approx(np.array(expected)) == by_class[["precision", "recall", "f1", "support"]].to_numpy().T

    oracle = predictions[["fold", "id"]].assign(prediction=predictions.label.str.upper())[::-1]
    oracle.to_csv(tmp_path / "bert.csv", index=False)
    done = run("benchmark", corpus_file, *options, "--predictions", tmp_path / "bert.csv")
    assert re.search(r"bert( +-){4} +100.0", done.stdout) and re.search("bert for nb, ig, 8.*helps", done.stdout)
    for table, cause in (
        (oracle[1:], "1 document.s. have no prediction"),
        (oracle.assign(prediction="x"), "no label 'x'"),
    ):
        with pytest.raises(urdutc.InputError, match=cause):
            urdutc.benchmark(invented(), **SMALL, repeats=2, predictions={"bert": table})


def test_intervals_ties_and_too_many_features():
    found = urdutc.benchmark(invented(), scorers=["ig", "chi"], classifiers=["svm"], features=[2, 5000, 9000], folds=5)
    folds = found.results.macro_f1[:5]
    reach = stats.t.ppf(0.975, 4) * np.sqrt(folds.var() * (1 / 5 + 1 / 4))
    assert (found.summary.ci_low[0], found.summary.ci_high[0]) == pytest.approx(
        (folds.mean() - reach, folds.mean() + reach)
    )
    assert found.summary.as_good_as_best.tolist() == [False, True, True] * 2
    assert "4 settings of svm tie exactly" in str(found) and "5,000, 9,000 features means all" in str(found)
    assert (show_p(0.0002), show_p(0.02)) == ("<0.001", "0.020")


def test_where_folds_lack_classes_the_pooled_score_leads_everywhere(tmp_path):
    documents = [replace(d, meta={"outlet": "=1+1" if d.label == "politics" else d.meta["outlet"]}) for d in invented()]
    found = urdutc.benchmark(documents, **SMALL, group_by="outlet", out=tmp_path)
    [summary] = found.summary.itertuples()
    assert (
        summary.score == summary.pooled_macro_f1 < summary.macro_f1 and summary.ci_low < summary.score < summary.ci_high
    )
    for name in ("tables.md", "tables.tex", "report.html"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "Pooled macro-F1" in text and "the training part has no politics" in text
    assert all("'=1+1" in (tmp_path / f"{name}.csv").read_text() for name in ("results", "folds", "predictions"))


def test_top_terms_leave_the_test_documents_out(tmp_path):
    test = [replace(d, text=f"{d.text} ژالہ") if d.label == "sports" else d for d in invented(60, seed=1)]
    urdutc.benchmark(DOCUMENTS, **SMALL, test=test, out=tmp_path)
    assert "ژالہ" not in (tmp_path / "tables.md").read_text(encoding="utf-8")


def test_values_are_swept_or_chosen_inside_the_fold():
    uneven = [d for n, d in enumerate(invented(40)) if d.label == "sports" or n < 60]
    values = SMALL | {"cost": [1e-6, 1], "weighting": ["tfidf", "binary"]}
    swept, tuned = urdutc.benchmark(uneven, **values), urdutc.benchmark(uneven, **values, tune=True)
    assert swept.summary.method.tolist()[:2] == ["svm weighting=tfidf C=1e-06", "svm weighting=tfidf C=1"]
    assert tuned.results.chosen.str.endswith("cost=1.0").tolist() == [True] * 3
    assert tuned.summary.score[0] > swept.summary.score[0] + 0.3


def test_ablate_over_classifiers_stop_lists_and_a_fixed_test():
    every_word = " ".join(d.full_text for d in DOCUMENTS if d.label != "sports").split()
    lists = {"stop_lists": ["default", every_word], "classifiers": ["nb", LogisticRegression()]}
    found = urdutc.ablate(DOCUMENTS, steps=["stopwords"], **lists, test=invented(40, seed=1)).comparisons
    assert found.classifier.tolist() == ["nb"] * 2 + ["LogisticRegression"] * 2
    assert (found.verdict == "hurts").tolist()[1::2] == [True] * 2 and found.change[0] == "removing stopwords: default"


def test_the_prior_by_term_frequency():
    counts = np.array([[9, 0], [0, 1], [0, 1], [0, 1]])
    scores = {
        prior: urdutc.TermSelector("dfx", prior=prior).fit(counts, list("abbb")).scores_
        for prior in ("mass", "frequency")
    }
    assert scores["mass"] == pytest.approx([4, 4]) and scores["frequency"] == pytest.approx([12 / 9, 12])


def test_the_bootstrap_and_mcnemar_agree_with_the_plain_ways():
    random = np.random.RandomState(1)
    truth = random.randint(3, size=200)
    predicted = np.where(random.rand(200) < 0.7, truth, random.randint(3, size=200))
    plain = [f1_score(truth[rows], predicted[rows], average="macro") for rows in random.randint(200, size=(400, 200))]
    quick = bootstrap(truth, [predicted], "macro_f1")
    assert (quick.mean(), quick.std()) == pytest.approx((np.mean(plain), np.std(plain)), abs=0.005)
    assert (mcnemar(3, 12), mcnemar(0, 0)) == pytest.approx((stats.binomtest(3, 15).pvalue, 1))


def test_compare_and_evaluates_intervals_and_errors(ready, tmp_path):
    write_jsonl(documents := [replace(d, title="") for d in invented(40, words=5)], corpus := tmp_path / "c.jsonl")
    poor = urdutc.train([d.text for d in DOCUMENTS], [d.label for d in DOCUMENTS], features=3)
    poor.save(tmp_path / "m")
    printed = json.loads(
        run("compare", corpus, "--model", "news", "--model", tmp_path / "m", "--format", "json").stdout
    )
    [pair], found = printed["pairs"], urdutc.evaluate(ready, documents)
    assert pair["verdict"] == "news is better" and pair["p_mcnemar"] < 0.001
    assert pair["difference"] == pytest.approx(urdutc.evaluate(poor, documents).macro_f1 - found.macro_f1)
    assert urdutc.compare([ready, ready], documents, FOUR).pairs.verdict[0] == "no measurable difference"
    assert found.intervals["macro_f1"][0] < found.macro_f1 < found.intervals["macro_f1"][1]
    done = run(
        "evaluate", corpus, "--model", FIXTURES / "format-1.urdutc", "--model", "news", "--errors", tmp_path / "e.csv"
    )
    errors = pd.read_csv(tmp_path / "e.csv")
    assert "urdutc compare" in done.stderr and "95% intervals" in done.stdout
    assert len(errors) == round(160 * (1 - found.accuracy)) and errors.confidence.is_monotonic_decreasing


def test_fit_to_print(tmp_path):
    documents = [replace(d, label={"sports": "کھیل", "politics": "a_b & 5%"}.get(d.label, d.label)) for d in DOCUMENTS]
    urdutc.benchmark(documents, scorers=["df", "dfx"], features=[9, 30], folds=3, out=tmp_path)
    latex = (tmp_path / "tables.tex").read_text(encoding="utf-8")
    assert all(part in latex for part in (r"\label{tab:benchmark-", r"$\pm$", r"\textbf{"))
    assert b"/Type3" not in (tmp_path / "curves.pdf").read_bytes()
    assert (tmp_path / "report.html").read_text(encoding="utf-8").lower().count("linear support vector machine") == 1
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to compile the tables")
    (tmp_path / "a.tex").write_text(r"\documentclass{article}\begin{document}\input{tables}\end{document}")
    assert subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True).returncode == 0
