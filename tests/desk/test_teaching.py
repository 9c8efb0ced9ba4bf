"""Teaching at the desk: what it builds on, what it learns from, and what it shows afterwards."""

import pytest

import urdutc
from tests.desk.support import as_csv, stories_csv
from tests.support import COMMERCE, SPORTS, invented
from tests.training.test_adapting import MORE_POLIO, POLIO
from urdutc.desk import auditing, browsing, correcting, lesson, sections, teaching, undoing
from urdutc.desk.examples import teaching_offer
from urdutc.desk.jobs import Job

DOCUMENTS = invented(30, words=12)
FILE = {"a.csv": stories_csv(DOCUMENTS)}
OTHER_FILE = {"b.csv": stories_csv(invented(10, seed=1, words=12))}
SECTIONS = {"sports": "کھیل", "commerce": "Money", "politics": "State", "entertainment": "State"}


def teach(desk, batch, this_batch_only=False, **choices):
    key = teaching.teach(desk.workspace, batch, this_batch_only, Job(), **choices)
    return desk.workspace.shelf.load(key), desk.workspace.shelf.entry(key)["report"]


def in_own_sections(desk, batch):
    for name in dict.fromkeys(SECTIONS.values()):
        sections.add(desk.workspace, name)
    correcting.correct(desk.workspace, batch, {n: [SECTIONS[d.label]] for n, d in enumerate(DOCUMENTS[:24])})


def guesses(desk, batch):
    sheet = desk.workspace.sheet(batch)
    return [sheet.verdict(number)["guess"][0] for number in range(len(sheet))]


def test_a_few_corrections_build_on_the_batchs_model_even_after_their_batch_is_deleted(desk):
    first = desk.add(FILE, "topics")
    before = guesses(desk, first)
    correcting.correct(desk.workspace, first, {0: ["weather"], 1: ["labour"]})
    model, report = teach(desk, first)
    assert model.labels == urdutc.load("topics").labels and guesses(desk, first)[:2] == ["weather", "labour"]
    assert sum(a != b for a, b in zip(before[2:], guesses(desk, first)[2:], strict=True)) <= 6
    assert (report["earlier_model"], report["is_afresh"], report["accuracy"]) == ("topics", False, None)

    second = desk.add(OTHER_FILE, "1")
    desk.workspace.delete_batch(first)
    correcting.correct(desk.workspace, second, {2: ["religion"]})
    model, report = teach(desk, second)
    assert model.predict([DOCUMENTS[0].full_text])[0].label == "weather" and report["examples"] == 1
    assert model.card["base"]["name"] == "My model 1" and len(model.labels) == 17


def test_two_small_sections_add_to_the_model_and_a_whole_scheme_replaces_it(desk):
    batch = desk.add(FILE | {"p.txt": "\n".join(POLIO)}, choices=[{}, {"lines": True}])
    for name in ("polio", "drops"):
        sections.add(desk.workspace, name)
    correcting.correct(desk.workspace, batch, {120 + n: [["polio", "drops"][n % 2]] for n in range(6)})
    assert not teaching_offer(desk.workspace, batch)["afresh"]
    undoing.undo(desk.workspace, batch)
    in_own_sections(desk, batch)
    assert teaching_offer(desk.workspace, batch)["afresh"]
    assert len(teach(desk, batch, afresh=False)[0].labels) == 7  # کھیل is the Urdu name of sports
    assert teach(desk, batch, afresh=True)[0].labels == ["Money", "State", "کھیل"]


def test_two_schemes_are_mixed_only_on_request(desk):
    own, ready, fresh = desk.add(FILE), desk.add(OTHER_FILE, "topics"), desk.add(OTHER_FILE)
    correcting.correct(desk.workspace, ready, {n: ["sport"] for n in (2, 6, 10)})
    in_own_sections(desk, own)
    assert [(b["id"], b["is_used"]) for b in teaching_offer(desk.workspace, own)["batches"]] == [
        (own, True),
        (ready, False),
    ]
    assert teach(desk, ready)[1]["sections"].keys() == {"sport"}
    assert teach(desk, fresh)[0].labels == ["Money", "State", "کھیل"]  # it has no checked stories of its own
    assert "sport" in teach(desk, own, batches=[own, ready])[0].labels


def test_this_batch_only_a_story_counts_once_and_the_later_label_wins(desk):
    first, second = desk.add(FILE), desk.add(FILE)
    correcting.correct(desk.workspace, second, {0: ["other"], 1: ["commerce"]})
    correcting.correct(desk.workspace, first, {0: ["sports"], 1: ["commerce"], 2: ["sports"]})

    def sizes(this_batch_only):
        return {
            label: about["examples"] for label, about in teach(desk, second, this_batch_only)[1]["sections"].items()
        }

    assert sizes(False) == {"commerce": 1, "sports": 2}
    assert sizes(True) == {"commerce": 1, "other": 1}


def test_what_moved_can_be_listed_after_a_restart_and_goes_when_the_editor_goes_back(desk):
    batch = desk.add(FILE)
    before = guesses(desk, batch)
    in_own_sections(desk, batch)
    _, report = teach(desk, batch)
    desk.reopen()
    moves = lesson.moves(desk.workspace.sheet(batch))
    assert sum(move["stories"] for move in moves) == desk.page(batch, shortlist="moved")["total"] == 96
    sections.rename(desk.workspace, "Money", "Cash")
    page = desk.page(batch, shortlist="moved", moved_from="commerce", moved_to="Cash")
    pairs = enumerate(zip(before, guesses(desk, batch), strict=True))
    assert [s["number"] for s in page["stories"]] == [
        n for n, pair in pairs if n >= 24 and pair == ("commerce", "Cash")
    ]
    assert page["total"] > 15 and {story["hint"] for story in page["stories"]} == {"commerce"}
    teaching.relabel(desk.workspace, batch, report["earlier_model"], Job())
    assert guesses(desk, batch) == before and desk.page(batch)["shortlists"] == []


def test_the_models_are_compared_only_on_a_whole_random_sample_that_neither_trained_on(desk):
    batch = desk.add({"a.csv": stories_csv(DOCUMENTS + DOCUMENTS[:24] * 5)})
    in_own_sections(desk, batch)
    teach(desk, batch)
    sample = [story["number"] for story in desk.page(batch, shortlist="sample")["stories"]]
    assert len(set(sample)) == 30 and all(24 <= number < 120 for number in sample) and sample != sorted(sample)
    truth = {number: [SECTIONS[DOCUMENTS[number].label]] for number in sample}
    assert correcting.correct(desk.workspace, batch, {n: truth[n] for n in sample[1:]})["comparison"] is None
    found = correcting.correct(desk.workspace, batch, truth)["comparison"]
    right = sum([guesses(desk, batch)[number]] == truth[number] for number in sample)
    assert (found["right"], found["earlier_right"], found["is_clear"]) == (right, 0, True)
    assert found["interval"][0] < right / 30 <= found["interval"][1]


def test_a_sample_on_which_the_models_agree_names_no_winner(desk):
    batch = desk.add(FILE)
    correcting.correct(desk.workspace, batch, {2: ["sports"]})
    teach(desk, batch)
    sample = desk.page(batch, shortlist="sample")["stories"]
    found = correcting.correct(desk.workspace, batch, {s["number"]: s["guess"] for s in sample})["comparison"]
    assert (found["right"], found["is_clear"]) == (30, False)


def test_a_new_section_is_offered_the_stories_at_its_border(desk):
    near = [*MORE_POLIO, "بچوں کو خسرہ کی ویکسین لگانے کی مہم"]
    batch = desk.add(FILE | {"p.txt": "\n".join(POLIO + near)}, "topics", choices=[{}, {"lines": True}])
    sections.add(desk.workspace, "polio")
    correcting.correct(desk.workspace, batch, {120 + n: ["polio"] for n in range(6)})
    assert teach(desk, batch)[1]["sections"]["polio"]["needs_more"]
    sections.rename(desk.workspace, "polio", "پولیو")
    offered = [story["number"] for story in desk.page(batch, shortlist="next", section="پولیو")["stories"]]
    assert len(offered) == 20 and 128 in offered[:3] and not set(offered) & set(range(120, 126))
    assert desk.workspace.shelf.load("1").card["base"]["added_labels"] == ["پولیو"]


def test_checked_stories_can_be_ordered_by_how_wrong_they_look(desk):
    batch = desk.add(FILE)
    with pytest.raises(urdutc.InputError, match="first check 10 stories"):
        auditing.find_suspects(desk.workspace, batch, Job())
    correcting.correct(desk.workspace, batch, {n: [DOCUMENTS[n].label] for n in range(40, 120)} | {62: ["commerce"]})
    auditing.find_suspects(desk.workspace, batch, Job())
    first = desk.page(batch, shortlist="suspects")["stories"][0]
    assert (first["number"], first["labels"], first["hint"]) == (62, ["commerce"], "sports")


@pytest.mark.parametrize("section_first", [True, False])
def test_money_and_money_are_one_section_wherever_they_come_from(desk, section_first):
    workspace = desk.workspace
    if section_first:
        sections.add(workspace, "Money")
    batch = desk.add(
        {"a.csv": as_csv(["text", "label"], [COMMERCE, "money"], [SPORTS, ""])}, choices=[{"label_column": "label"}]
    )
    if not section_first:
        assert sections.add(workspace, "Money") == "Money"
    key = workspace.shelf.add(urdutc.train([COMMERCE, SPORTS] * 2, ["MONEY", "games"] * 2), "m.urdutc")
    workspace.changed(sheets_too=True)
    teaching.relabel(workspace, batch, key, Job())
    assert (
        set(workspace.models()[-1]["labels"])
        == set(browsing.story(workspace, batch, 0)["scores"])
        == {"Money", "games"}
    )
    assert correcting.correct(workspace, batch, {1: ["money."]})["counts"]["labels"] == {"Money": 2}
    assert sections.rename(workspace, "Money", "Sports") == "sports"
    assert desk.page(batch, label="SPORTS")["total"] == 2
