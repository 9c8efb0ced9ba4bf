"""Several labels for one document, from the readers to the writers."""

import csv
import io
import json
import pickle
import zipfile
from dataclasses import asdict, replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import urdutc
from tests.support import COMMERCE, FIXTURES, FOUR, SPORTS, invented, json_rows, run
from urdutc import Document, InputError, read_corpus
from urdutc.files.writing import write_corpus
from urdutc.model.model import parameters_of
from urdutc.model.parameters import FurtherLabels
from urdutc.training.dataset import Dataset
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart


def mixed(seed):
    """A third of the documents go on with words of a second class."""
    documents, others = invented(45, seed), invented(46, seed + 100, words=25)
    for number in range(0, len(documents), 3):
        other = others[number + 1]
        documents[number].text += f" {other.title} {other.text}"
        documents[number].labels = [documents[number].label, other.label]
    return documents


def fit(documents, **settings):
    return urdutc.train([d.full_text for d in documents], [d.labels for d in documents], **settings)


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sets") / "sets.urdutc"
    fit(mixed(0), classifier="svm").save(path)
    return path


def test_a_document_keeps_its_main_label_and_its_list_in_step():
    document = Document(1, SPORTS, labels=["a", "b", "a"])
    assert (document.label, document.labels) == ("a", ["a", "b"])
    assert document == Document(1, SPORTS, label=["a", "b"]) == pickle.loads(pickle.dumps(document))
    assert document != Document(1, SPORTS, label="a")
    changes = [{"text": ""}, {"label": "b"}, {"label": None}, {"labels": ["c"]}]
    assert [replace(document, **change).labels for change in changes] == [["a", "b"], ["b"], [], ["c"]]
    assert replace(document, labels=Document(2, SPORTS, label="d").labels).labels == ["d"]
    assert Document(**asdict(document)) == document
    assert Document(**asdict(document) | {"label": "c"}).labels == ["c", "b"]
    assert Document(1, SPORTS, label="a", _further=("b",)) == document  # as 1.1's asdict gave it
    assert Document(1, SPORTS, label="").label == ""


def test_a_documents_labels_are_an_ordinary_list_and_a_column():
    document = Document(1, SPORTS)
    document.labels.append("a")
    copy = replace(document, id=2)
    copy.labels.insert(0, "b")
    assert (document.label, copy.label) == ("a", "b")
    frame = pd.DataFrame([document, copy])
    assert list(frame.columns) == ["id", "text", "title", "label", "meta", "row", "labels"]
    assert frame.labels.tolist() == [["a"], ["b", "a"]]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.jsonl", json.dumps({"text": SPORTS, "label": ["Sports", "politics"]}), {}),
        ("a.jsonl", json.dumps({"text": SPORTS, "categories": ["sports", "politics", ""]}), {}),
        ("a.jsonl", json.dumps({"text": SPORTS, "label": "sports", "labels": ["politics", "sports"]}), {}),
        ("a.csv", f'text,labels\n{SPORTS},"[""sports"", ""politics""]"', {}),
        ("a.csv", f"text,labels\n{SPORTS},\"['sports', 'politics']\"", {}),
        ("a.csv", f"text,label\n{SPORTS},sports | Politics|", {"label_separator": "|"}),
        ("a.ft", f"__label__sports __label__politics {SPORTS}", {}),
        ("a.xml", f"<d><text>{SPORTS}</text><category>sports</category><category>politics</category></d>", {}),
    ],
    ids=lambda value: "",
)
def test_every_way_to_write_two_labels(tmp_path, name, content, options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert [d.labels for d in read_corpus(tmp_path / name, **options)] == [["sports", "politics"]]


@pytest.mark.parametrize(
    ("record", "message"),
    [({"label": "a", "labels": ["b"]}, "isn't among its 'labels'"), ({"labels": [0, 1, 0]}, "a row of 0 and 1")],
)
def test_labels_that_would_be_a_guess_are_refused(tmp_path, record, message):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": SPORTS} | record))
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        read_corpus(tmp_path / "a.jsonl")


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.tsv", "a.ft"])
def test_sets_are_written_and_read_back(tmp_path, name):
    write_corpus(mixed(0)[1:9], tmp_path / name)
    assert [d.labels for d in read_corpus(tmp_path / name)] == [d.labels for d in mixed(0)[1:9]]


@pytest.mark.parametrize("name", ["a.arff", "folders"])
def test_a_format_for_one_label_drops_none_in_silence(tmp_path, name):
    with pytest.raises(InputError, match="several labels"):
        write_corpus(mixed(0), tmp_path / name)


@pytest.mark.parametrize("classifier", ["svm", "nb"])
def test_second_labels_are_learned_and_scored_as_scikit_learn_does(classifier):
    model, test = fit(mixed(0), classifier=classifier), mixed(1)
    predictions, result = model.predict([d.full_text for d in test]), urdutc.evaluate(model, test)
    assert model.labels == sorted(FOUR)
    assert all(p.labels[0] == p.label and sum(p.scores.values()) == pytest.approx(1) for p in predictions)
    truth, given = ([[label in item.labels for label in FOUR] for item in items] for items in (test, predictions))
    assert (result.set_micro_f1, result.set_macro_f1) == pytest.approx(
        [f1_score(truth, given, average=average) for average in ("micro", "macro")]
    )
    main_only = [[label == p.label for label in FOUR] for p in predictions]
    assert result.set_micro_f1 > f1_score(truth, main_only, average="micro") + 0.03


def test_a_label_that_is_never_the_main_one_is_given_too():
    def tagged(seed):
        return [replace(d, labels=[d.label, "leisure"]) if d.label == "sports" else d for d in invented(seed=seed)]

    model = fit(tagged(0), classifier="svm")
    assert urdutc.evaluate(model, tagged(1)).set_macro_f1 > 0.9
    assert model.predict([SPORTS], ["sports", "commerce"])[0].labels == ["sports"]
    assert model.predict([SPORTS], min_confidence=1)[0].labels == []


def test_only_a_model_of_sets_needs_the_new_format(model_file, tmp_path):
    fit(invented()).save(tmp_path / "plain")
    formats = [
        json.loads(zipfile.ZipFile(path).read("urdutc.json"))["format"] for path in (tmp_path / "plain", model_file)
    ]
    assert formats == [1, 2]


def test_a_model_of_format_2_gives_its_stored_predictions():
    stored = json_rows((FIXTURES / "format-2-predictions.jsonl").read_text(encoding="utf-8"))
    predictions = urdutc.load(FIXTURES / "format-2.urdutc").predict([row["text"] for row in stored])
    assert [p.labels for p in predictions] == [row["labels"] for row in stored]
    assert np.allclose([p.confidence for p in predictions], [row["confidence"] for row in stored])


def test_every_writer_gives_the_labels(model_file, tmp_path):
    texts = [d.full_text for d in mixed(1)[:12]] + [""]
    expected = [p.labels for p in urdutc.load(model_file).predict(texts)]
    assert {len(labels) for labels in expected} >= {0, 1, 2}
    arguments = ["classify", "--model", model_file, *(part for text in texts for part in ("--text", text))]
    assert [row["labels"] for row in json_rows(run(*arguments, "--format", "jsonl").stdout)] == expected
    header, *rows = csv.reader(io.StringIO(run(*arguments, "--format", "csv").stdout))
    assert (header[:4], header[-1]) == (["id", "label", "confidence", "reason"], "labels")
    assert [json.loads(row[-1]) for row in rows] == expected
    run(*arguments, "-o", tmp_path / "a.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert [json.loads(row[header.index("labels")]) for row in rows] == expected
    _, *lines = run(*arguments).stdout.splitlines()
    assert [line.split()[2] for line in lines] == [",".join(labels[1:]) or "-" for labels in expected]
    assert "labels" not in run("classify", "--text", COMMERCE, "--format", "csv").stdout


def test_the_commands_take_a_separator(tmp_path):
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text", "label"], *([d.full_text, ";".join(d.labels)] for d in mixed(0))])
    corpus = [tmp_path / "a.csv", "--label-separator", ";"]
    assert "can give a text several labels" in run("train", *corpus, "-o", tmp_path / "m").stderr
    assert "Over sets of labels: micro-F1" in run("evaluate", *corpus, "--model", tmp_path / "m").stdout


def test_further_labels_come_in_order_of_probability(model_file):
    parameters = parameters_of(urdutc.load(model_file))
    generous = urdutc.Model(replace(parameters, further=FurtherLabels(1.0, (-1e9,) * 4)), {})
    for prediction in generous.predict([d.full_text for d in mixed(1)[:8]]):
        assert prediction.labels == sorted(FOUR, key=prediction.scores.get, reverse=True)


def test_a_further_label_weighs_less_than_the_main_one():
    documents = [Document(1, SPORTS, labels=["b", "a"]), Document(2, COMMERCE, labels=["a"])]
    recipe = Recipe(classifier="svm").settled(2)
    part = TrainingPart(Dataset.build(documents, recipe), np.arange(2), recipe)
    vectors = part.fold_vectors(part.feature_space(recipe), recipe)
    assert (vectors.classes.tolist(), vectors.weights.tolist()) == ([1, 0, 0], [1, 1, 0.35])
