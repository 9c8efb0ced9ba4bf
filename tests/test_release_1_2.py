"""What users stored with release 1.2.0 opens whole, and gives the answers that it gave then."""

import json

import pytest

import urdutc
from tests.desk.support import Desk
from tests.releases import Release
from tests.support import json_rows
from urdutc.desk import undoing

RELEASE = Release("1.2.0", tolerance=1e-6)
ANSWERS = RELEASE.answers
TEXTS = ANSWERS["texts"]
CRICKET = "کرکٹ"


def checked_labels(stories):
    return {story["id"]: story["labels"] for story in stories if story["by_person"]}


@pytest.fixture(scope="module")
def stored():
    return RELEASE.objects()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(RELEASE.copy_workspace(tmp_path))
    yield desk
    desk.workspace.close()


@pytest.mark.parametrize("name", ["tagger", "social", "corrected"])
def test_a_model_and_its_pickle(stored, tmp_path, name):
    for model in (urdutc.load(RELEASE.folder / f"{name}.urdutc"), stored[name]):
        RELEASE.assert_answers(model.predict(TEXTS), name)
        model.save(tmp_path / "again")
        RELEASE.assert_answers(urdutc.load(tmp_path / "again").predict(TEXTS), name)


def test_pickled_records(stored):
    RELEASE.assert_answers(stored["predictions"], "tagger")
    assert stored["explanation"].margin == pytest.approx(ANSWERS["margin"])
    assert [d.labels for d in stored["documents"]] == [["sports", "commerce"], []]
    assert stored["evaluation"].to_dict() == ANSWERS["evaluation"]


def test_a_workspace_has_its_labels_tags_sections_and_taught_model(desk):
    for story, answer in zip(desk.page(1)["stories"], ANSWERS["stories"], strict=True):
        assert {key: story[key] for key in answer} == answer
    assert desk.workspace.sections() == [CRICKET, "Money"]
    assert desk.workspace.current_name("Cricket") == CRICKET
    assert desk.ids(1, shortlist="next", section=CRICKET) == ANSWERS["to_check"]
    RELEASE.assert_answers(desk.workspace.shelf.load("2").predict(TEXTS), "taught")


def test_each_tab_of_a_workspace_has_its_own_steps(desk):
    [redone] = undoing.redo(desk.workspace, 1, "two")["stories"]
    assert (redone["number"], redone["labels"]) == (0, ["commerce"])
    assert undoing.undo(desk.workspace, 1, "one")["step"]["kind"] == "rename"
    [undone] = undoing.undo(desk.workspace, 1, "one")["stories"]
    assert (undone["number"], undone["by_person"]) == (14, False)
    assert desk.workspace.sections() == ["Cricket", "Money"]


@pytest.mark.parametrize("name", ["export.csv", "export.jsonl", "export.xlsx"])
def test_an_export_comes_back_with_the_labels_of_people(desk, name):
    batch = desk.add({name: (RELEASE.folder / name).read_bytes()})
    found = checked_labels(desk.page(batch)["stories"])
    assert found == checked_labels(ANSWERS["stories"]) and len(found) == 5


def test_an_edit_in_an_export_is_found_from_its_record(tmp_path):
    rows = json_rows((RELEASE.folder / "export.jsonl").read_text(encoding="utf-8"))
    rows[0].update(final_label="commerce", final_labels=["commerce"])
    elsewhere = Desk(tmp_path)  # a workspace that doesn't have the stories
    batch = elsewhere.add({"edited.jsonl": "\n".join(map(json.dumps, rows))})
    found = checked_labels(elsewhere.page(batch)["stories"])
    elsewhere.workspace.close()
    assert found == checked_labels(ANSWERS["stories"]) | {"d0": ["commerce"]}
