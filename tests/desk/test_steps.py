"""Undo and redo, and changes to sections and models."""

import random

import pytest

import urdutc
from tests.desk.support import as_csv, stories_csv
from tests.support import SPORTS, invented
from tests.web.support import wait_until
from urdutc.desk import correcting, deleting, sections, teaching, undoing
from urdutc.desk.jobs import Job
from urdutc.model import storage

DOCUMENTS = invented(10, words=12)
FILE = {"a.csv": stories_csv(DOCUMENTS)}


def checked(desk, batch):
    return {story["number"]: story["labels"] for story in desk.page(batch, checked=True)["stories"]}


def test_a_tab_undoes_only_its_own_steps_and_is_told_where_they_are(desk):
    workspace, first, second = desk.workspace, desk.add(FILE), desk.add(FILE)
    correcting.correct(workspace, first, {0: ["other"], 1: ["other"]}, "A")
    correcting.correct(workspace, first, {1: ["sports"], 2: ["sports"]}, "B")
    step = undoing.undo(workspace, second, "A")["step"]
    assert (step["kind"], step["labels"], step["stories"], step["batch"], step["kept"]) == (
        "label",
        ["other"],
        2,
        first,
        1,
    )
    assert checked(desk, first) == {1: ["sports"], 2: ["sports"]} and desk.ids(first, step=step["id"]) == ["d0", "d1"]
    assert undoing.undo(workspace, first, "A")["step"] is None and undoing.undo(workspace, first)["step"] is None
    desk.reopen()
    undoing.redo(desk.workspace, first, "A")
    assert checked(desk, first) == {0: ["other"], 1: ["sports"], 2: ["sports"]}
    undoing.undo(desk.workspace, first, "A")
    assert correcting.correct(desk.workspace, first, {5: ["other"]}, "A")["redo"] is None


def test_a_late_save_does_not_overwrite_a_newer_label(desk):
    batch = desk.add(FILE)
    correcting.correct(desk.workspace, batch, {0: ["sports"], 1: ["other"]}, "B")
    reply = correcting.correct(desk.workspace, batch, dict.fromkeys(range(3), ("other",)), "A", dict.fromkeys(range(3)))
    assert reply["conflicts"] == [0] and checked(desk, batch) == {0: ["sports"], 1: ["other"], 2: ["other"]}


def test_undo_leaves_a_label_that_another_tab_has_confirmed(desk):
    batch = desk.add(FILE)
    correcting.correct(desk.workspace, batch, {0: ["other"], 1: ["other"]}, "A")
    for tab, story in (("B", 0), ("A", 1)):
        correcting.correct(desk.workspace, batch, {story: ["other"]}, tab)
    assert undoing.undo(desk.workspace, batch, "A")["step"]["kept"] == 1 and checked(desk, batch) == {0: ["other"]}


def test_a_deleted_name_that_a_file_brings_back_can_be_restored_by_undo(desk):
    sections.delete(desk.workspace, sections.add(desk.workspace, "own"))
    batch = desk.add({"a.csv": as_csv(["text", "label"], [SPORTS, "own"])}, choices=[{"label_column": "label"}])
    correcting.correct(desk.workspace, batch, {0: ["sports"]})
    desk.reopen()
    assert undoing.undo(desk.workspace, batch)["stories"][0]["labels"] == ["own"]


def test_a_merge_needs_consent_and_a_files_label_can_be_renamed(desk):
    workspace = desk.workspace
    batch = desk.add({"a.csv": as_csv(["text", "label"], [SPORTS, "own"])}, choices=[{"label_column": "label"}])
    assert sections.rename(workspace, "own", "Games") == "Games" and checked(desk, batch) == {0: ["Games"]}
    effects = sections.effects(workspace, "Games", "Sports")
    assert (effects["kind"], effects["new"], effects["stories"]) == ("merge", "sports", 1)
    with pytest.raises(urdutc.SettingError, match="already"):
        sections.rename(workspace, "Games", "Sports", merge=False)
    assert sections.rename(workspace, "Games", "Sports") == "sports" and checked(desk, batch) == {0: ["sports"]}
    assert workspace.own_labels() == []


def test_a_step_whose_name_was_taken_since_is_skipped(desk):
    workspace, batch = desk.workspace, desk.add(FILE)
    sections.add(workspace, "Old", "A")
    sections.rename(workspace, "Old", "New", "A")
    sections.add(workspace, "Old", "B")
    with pytest.raises(urdutc.SettingError, match="That step was skipped"):
        undoing.undo(workspace, batch, "A")
    assert undoing.undo(workspace, batch, "A")["step"]["kind"] == "add" and workspace.sections() == ["Old"]


@pytest.mark.parametrize("seed", range(8))
def test_any_steps_can_be_undone_and_redone_exactly(desk, seed):
    chance, workspace, batch = random.Random(seed), desk.workspace, desk.add(FILE)
    names, states = ["A", "a", "B", "C", "کھیل", "sports"], [([], {})]
    for _ in range(60):
        own, name = workspace.sections(), chance.choice(names)
        labels = chance.sample([*own, "other", "politics"], 2)[: chance.randint(0, 2)]
        action = chance.choice(["add", "label", "label", *(["rename", "rename", "delete"] if own else [])])
        if action == "label":
            correcting.correct(workspace, batch, dict.fromkeys(chance.sample(range(6), 2), labels or None), "A")
        elif action == "rename":
            sections.rename(workspace, chance.choice(own), name, "A", merge=True)
        elif action == "delete":
            sections.delete(workspace, chance.choice(own), "A")
        elif name.lower() not in map(str.lower, own):
            sections.add(workspace, name, "A")
        if (state := (workspace.sections(), checked(desk, batch))) != states[-1]:
            states.append(state)
    for move, expected in ((undoing.undo, states[-2::-1]), (undoing.redo, states[1:]), (undoing.undo, states[-2::-1])):
        for state in expected:
            move(workspace, batch, "A")
            assert (workspace.sections(), checked(desk, batch)) == state


def test_merging_and_deleting_reach_a_taught_model_and_can_be_undone(desk):
    def labels():
        wait_until(lambda: not any(job.is_active for job in workspace.jobs.all()))
        return desk.page(batch)["counts"]["labels"]

    def in_file():
        return sorted(storage.from_bytes(workspace.shelf.file(key), "file")[0].labels)

    workspace, batch = desk.workspace, desk.add(FILE)
    names = {"sports": "Games", "commerce": "Money", "politics": "State", "entertainment": "Show"}
    for name in names.values():
        sections.add(workspace, name)
    correcting.correct(workspace, batch, {n: [names[d.label]] for n, d in enumerate(DOCUMENTS[:20])})
    key, before = teaching.teach(workspace, batch, True, Job(), afresh=True), labels()
    sections.rename(workspace, "Money", "State", "A", merge=True)
    assert labels() == {"Games": before["Games"], "Show": before["Show"], "State": before["State"] + before["Money"]}
    sections.delete(workspace, "Show", "A")
    assert set(labels()) == {"Games", "State"} and sum(labels().values()) == 40 and "Show" not in in_file()
    with pytest.raises(urdutc.SettingError, match="no section"):
        correcting.correct(workspace, batch, {0: ["Show"]})
    for _ in range(2):
        undoing.undo(workspace, batch, "A")
    assert labels() == before and in_file() == sorted(names.values())

    sections.rename(workspace, "Money", "State", "A", merge=True)
    before, taught_again = labels(), teaching.teach(workspace, batch, True, Job(), afresh=False)
    assert labels() == before and desk.page(batch, shortlist="moved")["total"] == 0
    assert deleting.delete_model(workspace, taught_again, Job()) == key
    assert deleting.delete_model(workspace, key, Job()) == "news" == desk.page(batch)["model"]
    assert len(checked(desk, batch)) == 20 and len(workspace.models()) == 2
    with pytest.raises(urdutc.SettingError, match="ready model"):
        deleting.delete_model(workspace, "news", Job())
