"""Taggers, from training to every way of using them."""

import csv
import io
import json
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

import urdutc
from tests.desk.support import as_csv
from tests.support import COMMERCE, ENGLISH, FIXTURES, SPORTS, invented, json_rows, run
from tests.training.test_adapting import MORE_POLIO, ORDINARY, POLIO
from urdutc.model.model import predictor_of
from urdutc.training.promising import thresholds_for, thresholds_in_every_part

TAGS = ["commerce", "sports"]
FILM = "نئی فلم میں اداکارہ کا کردار"


def tagged(seed, per_class=30):
    """Politics and entertainment have no tag. Half of the sport goes on with commerce, and has both."""
    documents, more = invented(per_class, seed, words=20), invented(4 * per_class, seed + 9, ["commerce"], 10)
    for number, document in enumerate(documents):
        document.labels = [document.label] if document.label in TAGS else []
        if number % 8 == 2:
            document.text += f" {more[number].full_text}"
            document.labels = ["sports", "commerce"]
    return documents


def fit(documents, **settings):
    return urdutc.train([d.full_text for d in documents], [d.labels for d in documents], independent=True, **settings)


@pytest.fixture(scope="module")
def tagger_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tagger") / "desks.urdutc"
    fit(tagged(0)).save(path)
    return path


@pytest.fixture(scope="module")
def tagger(tagger_file):
    return urdutc.load(tagger_file)


def test_a_text_gets_any_number_of_labels_and_none_is_an_answer(tagger):
    one, both, none, declined = tagger.predict([SPORTS, f"{SPORTS} {COMMERCE}", FILM, ENGLISH])
    assert tagger.labels == TAGS and (one.label, one.labels) == ("sports", ["sports"])
    assert both.labels == sorted(TAGS, key=both.scores.get, reverse=True) and sum(both.scores.values()) > 1.2
    assert (none.label, none.labels, none.reason) == (None, [], None) and none.confidence == max(none.scores.values())
    assert (declined.reason, declined.scores) == ("not_urdu", {})
    assert tagger.predict([SPORTS], ["commerce"])[0].scores == {"commerce": one.scores["commerce"]}
    assert tagger.predict([SPORTS], min_confidence=1)[0] == replace(one, label=None, labels=[])


@pytest.mark.parametrize("settings", [{}, {"preset": "paper"}, {"classifier": "logistic"}], ids=str)
def test_it_is_accurate_calibrated_and_scored_as_scikit_learn_does(settings):
    model, test = fit(tagged(0), **settings), tagged(1, 60)
    found, predictions = urdutc.evaluate(model, test), model.predict(d.full_text for d in test)
    truth, marks = ([[tag in item.labels for tag in TAGS] for item in items] for items in (test, predictions))
    assert (found.micro_f1, found.macro_f1) == pytest.approx(
        [f1_score(truth, marks, average=a) for a in ("micro", "macro")]
    )
    assert found.micro_f1 > 0.85 and found.documents == 240 and len(found.errors) == round(240 * (1 - found.accuracy))
    assert model.predict_proba(d.full_text for d in test).mean() == pytest.approx(np.mean(truth), abs=0.04)
    assert found.intervals["micro_f1"][0] <= found.micro_f1 <= found.intervals["micro_f1"][1]


def test_an_empty_list_is_a_negative_example_and_none_is_not(caplog):
    texts = [d.full_text for d in invented(10, words=12)]
    labels = [["sports"] if number % 4 == 2 else [] for number in range(40)]
    model = urdutc.train([*texts, SPORTS], [*labels, None], independent=True)
    assert [p.labels for p in model.predict([SPORTS, COMMERCE])] == [["sports"], []]
    assert "30 of its training documents had none" in model.card["summary"] and "Left out 1" in caplog.text
    with pytest.raises(urdutc.InputError, match="Every document has the label 'sports'"):
        urdutc.train(texts, [own or None for own in labels], independent=True)
    with pytest.raises(urdutc.InputError, match="list of labels is empty"):
        urdutc.train(texts, [[]] * 40, independent=True)


def test_it_is_saved_in_format_3_with_the_same_answers(tagger, tagger_file):
    texts, trained = [d.full_text for d in tagged(1, 5)], fit(tagged(0))
    assert trained.predict(texts) == tagger.predict(texts) == pickle.loads(pickle.dumps(tagger)).predict(texts)
    assert [tagger.predict([text])[0] for text in texts] == tagger.predict(texts)
    assert json.loads(zipfile.ZipFile(tagger_file).read("urdutc.json"))["format"] == 3


def test_a_model_of_format_3_gives_its_stored_predictions():
    stored = json_rows((FIXTURES / "format-3-predictions.jsonl").read_text(encoding="utf-8"))
    predictions = urdutc.load(FIXTURES / "format-3.urdutc").predict([row["text"] for row in stored])
    assert [p.labels for p in predictions] == [row["labels"] for row in stored]
    assert np.allclose([p.confidence for p in predictions], [row["confidence"] for row in stored], atol=1e-5)


@pytest.mark.parametrize(
    "change",
    [{"tagging": {"threshold": 2}}, {"tagging": {"offsets": [0]}}, {"promise": {"unmeasured": [9]}}],
    ids=str,
)
def test_an_edited_tagger_is_refused(tagger_file, tmp_path, change):
    with zipfile.ZipFile(tagger_file) as sound, zipfile.ZipFile(tmp_path / "m", "w") as edited:
        manifest = json.loads(sound.read("urdutc.json"))
        manifest |= {key: manifest[key] | value for key, value in change.items()}
        for name in sound.namelist():
            edited.writestr(name, json.dumps(manifest) if name == "urdutc.json" else sound.read(name))
    with pytest.raises(urdutc.ModelFileError, match="not valid"):
        urdutc.load(tmp_path / "m")


def test_each_label_is_explained_exactly(tagger, tagger_file, tmp_path):
    text = f"{SPORTS} {COMMERCE}"
    margins = predictor_of(tagger).score([text]).margins[0]
    for tag, word, margin in zip(TAGS, ("ڈالر", "کرکٹ"), margins, strict=True):
        explanation = tagger.explain(text, [tag])
        assert explanation.rival is None and dict(explanation.words)[word] > 0
        assert explanation.bias + sum(value for _, value in explanation.words) == pytest.approx(margin, abs=1e-5)
    shown = run("explain", "--model", tagger_file, "--text", text, "--text", FILM, "--html", tmp_path / "a.html").stdout
    headings = [line.split(" (")[0] for line in shown.splitlines() if line and line[0] != " "]
    assert sorted(headings[:2]) == TAGS and headings[2].startswith("no label; the nearest is")
    assert "No label applies. The nearest label is" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_every_door_gives_the_same_tags(tagger, tagger_file):
    texts = [" ".join(d.full_text.split()) for d in tagged(1, 4)] + [ENGLISH]
    expected = tagger.predict(texts)
    options = ["classify", "--model", tagger_file, "--lines"]
    rows = json_rows(run(*options, "--format", "jsonl", "--jobs", 2, stdin="\n".join(texts)).stdout)
    assert [(r["label"], r["labels"], r["reason"]) for r in rows] == [(p.label, p.labels, p.reason) for p in expected]
    done = run(*options, "--format", "csv", stdin="\n".join(texts))
    assert [json.loads(row["labels"]) for row in csv.DictReader(io.StringIO(done.stdout))] == [
        p.labels for p in expected
    ]
    labelled = sum(bool(prediction.labels) for prediction in expected)
    assert f"17 document(s): {labelled} labelled, {16 - labelled} with no label, 1 declined." in done.stderr
    assert run(*options, stdin=FILM).stdout.splitlines()[1].split()[:2] == ["-", "-"]
    nlp = spacy.blank("ur")
    nlp.add_pipe("urdutc", config={"model": str(tagger_file)})
    assert [(doc._.urdutc_labels, doc.cats) for doc in nlp.pipe(texts)] == [(p.labels, p.scores) for p in expected]


def test_the_commands_read_an_empty_cell_as_no_label_but_not_a_file_without_labels(tmp_path):
    rows = ([d.full_text, ",".join(d.labels)] for d in tagged(0, 10))
    (tmp_path / "a.csv").write_text(as_csv(["text", "label"], *rows), encoding="utf-8")
    (tmp_path / "b.csv").write_text(as_csv(["text"], [SPORTS]), encoding="utf-8")
    corpus = ["a.csv", "--label-separator", ","]
    said = run("train", *corpus, "b.csv", "--independent", "-o", "m", cwd=tmp_path).stderr
    assert "20 of its training documents had none" in said and "Left out 1 document(s) with no label" in said
    shown = run("evaluate", *corpus, "--model", "m", "--errors", "e.csv", cwd=tmp_path).stdout
    assert "whole set right" in shown and "on 40 documents" in shown and "Promise holds" in shown
    assert "over sets" in run("compare", *corpus, "--model", "m", "--model", "news", cwd=tmp_path).stdout

    (tmp_path / "c.csv").write_text(as_csv(["text", "label"], [SPORTS, "[]"], [COMMERCE, ""]), encoding="utf-8")
    run("train", "c.csv", "--base", "m", "-o", "n", cwd=tmp_path)
    assert [p.labels for p in urdutc.load(tmp_path / "n").predict([SPORTS, COMMERCE])] == [[], ["commerce"]]


def test_building_on_a_tagger_changes_only_the_disputed_labels(tagger, tmp_path):
    model = urdutc.train([FILM], [["commerce"]], base=tagger)
    assert [p.labels for p in model.predict([FILM, SPORTS, COMMERCE])] == [["commerce"], ["sports"], ["commerce"]]
    assert model.predict([SPORTS])[0].scores["sports"] == pytest.approx(tagger.predict([SPORTS])[0].scores["sports"])
    model.save(tmp_path / "m")
    assert urdutc.load(tmp_path / "m").predict(ORDINARY) == model.predict(ORDINARY)
    with pytest.raises(urdutc.SettingError, match="news gives every text one main label"):
        urdutc.train([SPORTS], [[]], base="news", independent=True)


def test_examples_of_a_new_tag_take_no_other_tag_away():
    base = urdutc.load("tags")
    model = urdutc.train(POLIO + ORDINARY, [["polio"]] * 6 + [None] * 15, base=base)
    texts = POLIO + MORE_POLIO + ORDINARY
    for place, (before, after) in enumerate(zip(base.predict(texts), model.predict(texts), strict=True)):
        assert set(after.labels) == set(before.labels) | ({"polio"} if place < 8 else set())
    assert not any("polio" in prediction.labels for prediction in model.predict(POLIO, precision=0.8))


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), max_size=200))
def test_every_threshold_keeps_its_promise_on_the_rows_it_came_from(rows):
    scores, is_right = np.array([score / 30 for score, _ in rows]), np.array([right for _, right in rows], bool)
    thresholds = thresholds_for(scores, is_right)
    assert all(is_right[scores >= least].mean() > precision for precision, least in thresholds)
    assert [least for _, least in thresholds] == sorted(least for _, least in thresholds)


def test_an_easy_source_cant_hide_a_hard_one():
    scores, parts = np.tile(np.linspace(0.3, 1, 1000), 4), np.repeat(["easy", "easy", "easy", "hard"], 1000)
    is_right = (parts == "easy") | (scores > 0.5)
    assert dict(thresholds_for(scores, is_right))[0.9] == 0.3
    least = dict(thresholds_in_every_part(scores, is_right, parts))[0.9]
    assert is_right[(parts == "hard") & (scores >= least)].mean() == pytest.approx(0.89, abs=0.01)
