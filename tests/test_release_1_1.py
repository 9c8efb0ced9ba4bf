"""What users stored with release 1.1.0 opens whole, and gives the answers that it gave then."""

import pytest

import urdutc
from tests.desk.support import Desk
from tests.releases import Release
from urdutc.desk import teaching, undoing
from urdutc.desk.jobs import Job

RELEASE = Release("1.1.0")
ANSWERS = RELEASE.answers
TEXTS = ANSWERS["texts"]


@pytest.fixture(scope="module")
def stored():
    return RELEASE.objects()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(RELEASE.copy_workspace(tmp_path))
    yield desk
    desk.workspace.close()


def test_a_model_and_its_pickles(stored, tmp_path):
    assert any(len(answer["labels"]) > 1 for answer in ANSWERS["model"])
    for model in (urdutc.load(RELEASE.folder / "model.urdutc"), stored["model"], stored["ready"]):
        RELEASE.assert_answers(model.predict(TEXTS * 50)[: len(TEXTS)], "model")  # enough text to use the common chunks
        assert model.explain(TEXTS[0]).margin == pytest.approx(ANSWERS["margin"])
        assert (model.card["codes"], model.card["urdu_names"]) == ({"sports": "medtop:15000000"}, {"sports": "کھیل"})
        model.save(tmp_path / "again")
        RELEASE.assert_answers(urdutc.load(tmp_path / "again").predict(TEXTS), "model")


def test_pickled_records(stored):
    RELEASE.assert_answers(stored["predictions"], "model")
    assert stored["explanation"].prediction == stored["predictions"][0]
    assert [d.labels for d in stored["documents"]] == [["politics", "commerce"], ["commerce"]]
    assert stored["evaluation"].to_dict() == ANSWERS["evaluation"]


def test_a_workspace_has_its_labels_sections_and_taught_model(desk):
    workspace = desk.workspace
    assert [workspace.sheet(1).verdict(number) for number in range(41)] == ANSWERS["verdicts"]["1"]
    assert workspace.sections() == ["کھیل", "Money"]
    RELEASE.assert_answers(workspace.shelf.load("1").predict(TEXTS), "taught")
    assert workspace.shelf.entries()[-1]["report"] == ANSWERS["report"]
    assert [story["labels"] for story in desk.page(2, checked=True)["stories"]] == [["Money"], ["other"]]


def test_a_workspace_has_its_undo_history(desk):
    assert undoing.undo(desk.workspace, 1)["stories"][0]["labels"] == ["Money"]
    for checked in reversed(range(16)):
        assert undoing.undo(desk.workspace, 1)["counts"]["checked"] == checked
    assert not desk.page(1)["can_undo"] and desk.page(2)["can_undo"]


@pytest.mark.parametrize("name", ["export.csv", "export.jsonl", "export.xlsx"])
def test_an_export_comes_back_with_the_labels_of_people(desk, name):
    batch = desk.add({name: (RELEASE.folder / name).read_bytes()}, choices=[{"label_column": "final_label"}])
    found = [story["labels"] for story in desk.page(batch, checked=True)["stories"]]
    expected = [verdict["labels"] for verdict in ANSWERS["verdicts"]["1"] if verdict["by_person"]]
    assert found == expected and len(found) == 16


def test_an_old_batch_gets_its_tags_when_it_is_labelled_again(desk):
    assert desk.page(2)["tag_counts"] == {} and desk.page(2, tag="cricket")["total"] == 0
    teaching.relabel(desk.workspace, 2, "news", Job())
    assert [story["labels"] for story in desk.page(2, tag="cricket")["stories"]] == [["other"]]
