"""Several models in one run, the names that are written, and a chosen precision."""

import csv
import io
import json
import pickle
from dataclasses import replace

import openpyxl
import pytest

import urdutc
from tests.support import COMMERCE, ENGLISH, FIXTURES, SAMPLE, SPORTS, invented, json_rows, run
from tests.training.test_label_sets import mixed
from urdutc.features import encoder
from urdutc.files.writing import write_corpus
from urdutc.model.matching import Matcher
from urdutc.model.panel import Panel

ALL_THREE = ["--model", "topics", "--also", "tags", "--also", "places"]
DOCUMENTS = [*urdutc.read_corpus(SAMPLE), *invented(10, words=5), urdutc.Document("en", ENGLISH)]
TEXTS = [document.full_text for document in DOCUMENTS]


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    path = tmp_path_factory.mktemp("stories") / "stories.jsonl"
    write_corpus(DOCUMENTS, path)
    return path


@pytest.fixture(scope="module")
def models():
    return {name: urdutc.load(name) for name in ("topics", "tags", "places")}


def test_further_models_give_their_own_answers_from_one_analysis(models, monkeypatch):
    unlike = urdutc.load(FIXTURES / "format-2.urdutc")
    also = {"tags": models["tags"], "mine": unlike, "places": models["places"]}
    texts = [*TEXTS, "", " ".join(TEXTS * 150)]
    expected = {name: [p.labels for p in model.predict(texts)] for name, model in also.items()}
    panel = pickle.loads(pickle.dumps(Panel(models["topics"], also)))
    verdicts = panel.decide(texts, panel.wishes())
    assert verdicts.also == expected and verdicts.main.predictions() == models["topics"].predict(texts)
    assert len(texts[-1]) > encoder._BATCH_CHARACTERS

    calls, match = [], Matcher.match
    monkeypatch.setattr(Matcher, "match", lambda self, texts: calls.append(texts) or match(self, texts))
    panel.decide([SPORTS], panel.wishes())
    assert len(calls) == 2  # once for the three ready models, and once for the one that doesn't stem


def test_the_new_keys_come_after_the_released_ones_in_every_format(stories, models, tmp_path):
    options = ["classify", stories, *ALL_THREE, "--precision", 0.9]
    plain = json_rows(run("classify", stories, "--model", "topics", "--format", "jsonl").stdout)
    rows = json_rows(run(*options, "--format", "jsonl", "--jobs", 2).stdout)
    assert list(rows[0]) == [*plain[0], "review", "tags", "places"]
    assert [(r["label"], r["scores"]) for r in rows] == [(r["label"], r["scores"]) for r in plain]
    review = models["topics"].needs_review(TEXTS, 0.9)
    assert [row["review"] for row in rows] == review and review[-1] and not all(review)
    for name, key in (("topics", "labels"), ("tags", "tags"), ("places", "places")):
        assert [row[key] for row in rows] == [p.labels for p in models[name].predict(TEXTS, precision=0.9)]

    header, *cells = csv.reader(io.StringIO(run(*options, "--format", "csv").stdout))
    assert header[-4:] == ["labels", "review", "tags", "places"]
    assert [(row[-3] == "True", json.loads(row[-2])) for row in cells] == [(r["review"], r["tags"]) for r in rows]
    run(*options, "-o", tmp_path / "a.xlsx")
    header, *cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert header[-4:] == ("headline", "review", "tags", "places") and [row[-3] for row in cells] == review
    kept = run(*options, "--keep-columns").stdout.splitlines()[0]
    assert kept.endswith("urdutc_review,urdutc_tags,urdutc_places")


def test_a_higher_precision_gives_a_part_of_the_labels(models):
    for model in models.values():
        usual, sure = (model.predict(TEXTS, precision=precision) for precision in (None, 0.95))
        assert all(set(a.labels) <= set(b.labels) for a, b in zip(sure, usual, strict=True))
        assert 0 < sum(len(p.labels) for p in sure) < sum(len(p.labels) for p in usual)


def test_narrowing_the_labels_makes_no_story_pass(stories):
    options = ["--model", "topics", "--labels", "weather,sport", "--precision", 0.9, "--format", "jsonl"]
    rows = json_rows(run("classify", "--text", COMMERCE, "--text", SPORTS, *options).stdout)
    assert [row["review"] for row in rows] == [True, False]


def test_urdu_names_and_iptc_codes_where_a_label_has_them():
    def row(names):
        text = f"کراچی میں پاکستان کی {SPORTS}"
        [found] = json_rows(run("classify", "--text", text, *ALL_THREE, "--names", names, "--format", "jsonl").stdout)
        assert found["label"] == found["labels"][0] == next(iter(found["scores"]))
        return found["label"], found["tags"], found["places"]

    assert row("urdu") == ("کھیل", ["کرکٹ"], ["پاکستان"])
    assert row("iptc") == ("medtop:15000000", ["medtop:20000888"], ["pakistan"])


def test_two_labels_are_never_written_the_same():
    model = urdutc.train([SPORTS, COMMERCE] * 2, ["sport", "کھیل"] * 2)
    model.card["urdu_names"] = {"sport": "کھیل"}
    assert Panel(model).wishes(names="urdu").names == [["sport", "کھیل"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", FIXTURES / "format-2.urdutc", "--precision", 0.9], "from an earlier release"),
        (["--also", FIXTURES / "format-2.urdutc", "--precision", 0.9], "The model format-2 has no thresholds"),
        (["--model", "topics", "--precision", 1], "Its highest precision is 0.9"),
        (["--also", "labels.urdutc"], "the output already uses that name"),
        (["--also", "tag"], "can't open the model"),
    ],
)
def test_what_cant_be_done_is_said_before_any_row(options, message):
    done = run("classify", "--text", SPORTS, *options, code=2)
    assert message in done.stderr and not done.stdout


def test_evaluate_says_whether_the_promise_holds(tmp_path):
    documents = mixed(0)
    model = urdutc.train([d.full_text for d in documents], [d.labels for d in documents], classifier="svm")
    test = mixed(1)
    [row] = [row for row in urdutc.evaluate(model, test, precision=0.85).precision if row["precision"] == 0.85]
    passed = [
        d for d, review in zip(test, model.needs_review([d.full_text for d in test], 0.85), strict=True) if not review
    ]
    assert (row["passed"], row["holds"]) == (len(passed) / len(test), True)
    assert row["right"] == pytest.approx(urdutc.evaluate(model, passed).accuracy)
    model.save(tmp_path / "m")
    write_corpus([replace(d, labels=["sports"]) for d in test], tmp_path / "wrong.jsonl")
    table = run("evaluate", tmp_path / "wrong.jsonl", "--model", tmp_path / "m").stdout.partition("Promise holds")[2]
    assert " NO" in table and " yes" not in table
    assert urdutc.evaluate(urdutc.load(FIXTURES / "format-2.urdutc"), test).precision is None
