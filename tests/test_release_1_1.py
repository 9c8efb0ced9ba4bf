"""What users stored with release 1.1.0 opens whole, and gives the answers that it gave then."""

import json
import lzma
import pickle

import pytest

import urdutc
from tests.desk.support import Desk
from tests.support import FIXTURES
from urdutc.desk import teaching, undoing
from urdutc.desk.jobs import Job

RELEASE = FIXTURES / "release-1.1.0"
ANSWERS = json.loads((RELEASE / "answers.json").read_text(encoding="utf-8"))
TEXTS = ANSWERS["texts"]


def assert_answers(predictions, name):
    for found, answer in zip(predictions, ANSWERS[name], strict=True):
        assert (found.label, found.labels, found.reason) == (answer["label"], answer["labels"], answer["reason"])
        assert found.scores == pytest.approx(answer["scores"], abs=1e-9)


@pytest.fixture(scope="module")
def stored():
    return pickle.loads(lzma.decompress((RELEASE / "objects.pickle.xz").read_bytes()))


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "workspace.sqlite").write_bytes(lzma.decompress((RELEASE / "workspace.sqlite.xz").read_bytes()))
    desk = Desk(tmp_path)
    yield desk
    desk.workspace.close()


def test_a_model_and_its_pickles(stored, tmp_path):
    assert any(len(answer["labels"]) > 1 for answer in ANSWERS["model"])
    for model in (urdutc.load(RELEASE / "model.urdutc"), stored["model"], stored["ready"]):
        assert_answers(model.predict(TEXTS * 50)[: len(TEXTS)], "model")  # enough text to use the common chunks
        assert model.explain(TEXTS[0]).margin == pytest.approx(ANSWERS["margin"])
        assert (model.card["codes"], model.card["urdu_names"]) == ({"sports": "medtop:15000000"}, {"sports": "کھیل"})
        model.save(tmp_path / "again")
        assert_answers(urdutc.load(tmp_path / "again").predict(TEXTS), "model")


def test_pickled_records(stored):
    assert_answers(stored["predictions"], "model")
    assert stored["explanation"].prediction == stored["predictions"][0]
    assert [d.labels for d in stored["documents"]] == [["politics", "commerce"], ["commerce"]]
    assert stored["evaluation"].to_dict() == ANSWERS["evaluation"]


def test_a_workspace_has_its_labels_sections_and_taught_model(desk):
    workspace = desk.workspace
    assert [workspace.sheet(1).verdict(number) for number in range(41)] == ANSWERS["verdicts"]["1"]
    assert workspace.sections() == ["کھیل", "Money"]
    assert_answers(workspace.shelf.load("1").predict(TEXTS), "taught")
    assert workspace.shelf.entries()[-1]["report"] == ANSWERS["report"]
    assert [story["labels"] for story in desk.page(2, checked=True)["stories"]] == [["Money"], ["other"]]


def test_a_workspace_has_its_undo_history(desk):
    assert undoing.undo(desk.workspace, 1)["stories"][0]["labels"] == ["Money"]
    for checked in reversed(range(16)):
        assert undoing.undo(desk.workspace, 1)["counts"]["checked"] == checked
    assert not desk.page(1)["can_undo"] and desk.page(2)["can_undo"]


@pytest.mark.parametrize("name", ["export.csv", "export.jsonl", "export.xlsx"])
def test_an_export_comes_back_with_the_labels_of_people(desk, name):
    batch = desk.add({name: (RELEASE / name).read_bytes()}, choices=[{"label_column": "final_label"}])
    found = [story["labels"] for story in desk.page(batch, checked=True)["stories"]]
    expected = [verdict["labels"] for verdict in ANSWERS["verdicts"]["1"] if verdict["by_person"]]
    assert found == expected and len(found) == 16


def test_an_old_batch_gets_its_tags_when_it_is_labelled_again(desk):
    assert desk.page(2)["tag_counts"] == {} and desk.page(2, tag="cricket")["total"] == 0
    teaching.relabel(desk.workspace, 2, "news", Job())
    assert [story["labels"] for story in desk.page(2, tag="cricket")["stories"]] == [["other"]]
