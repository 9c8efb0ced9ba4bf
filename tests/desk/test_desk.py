import datetime
import gzip
import io
import json
import sqlite3
import zipfile

import openpyxl
import pytest

import urdutc
from tests.desk.support import Desk, as_csv, stories_csv
from tests.support import COMMERCE, ENGLISH, FIXTURES, SPORTS, invented, json_rows, run
from urdutc.desk import browsing, correcting, exporting, importing, sections, teaching, undoing
from urdutc.desk.jobs import CancelledError, Job
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace

DOCUMENTS = invented(30, words=12)
FILE = {"a.csv": stories_csv(DOCUMENTS)}


def labels_of(desk, batch):
    sheet = desk.workspace.sheet(batch)
    return [sheet.verdict(number)["labels"] for number in range(len(sheet))]


@pytest.mark.parametrize("name", ["news", "topics"])
def test_a_batch_has_the_models_labels_across_blocks_and_pages(desk, name, monkeypatch):
    monkeypatch.setattr(importing, "_BLOCK_STORIES", 7)
    batch, predictions = desk.add(FILE, name), urdutc.load(name).predict([d.full_text for d in DOCUMENTS])
    stories, key = [], 0
    while key is not None:
        page = desk.page(batch, key=key)
        stories, key = stories + page["stories"], page["next_key"]
    assert [(s["id"], s["headline"], s["labels"]) for s in stories] == [
        (d.id, d.title, p.labels) for d, p in zip(DOCUMENTS, predictions, strict=True)
    ]
    label = predictions[0].label
    assert (
        page["counts"]["labels"][label]
        == desk.page(batch, label=label)["total"]
        == sum(label in p.labels for p in predictions)
    )
    assert desk.ids(batch, search="D117") == ["d117"]
    doubts = [story["confidence"] for story in desk.page(batch, doubtful_first=True)["stories"]]
    assert doubts == pytest.approx(sorted(p.confidence for p in predictions)[:50], abs=1e-4)
    assert "".join(text for text, _ in browsing.story(desk.workspace, batch, 9)["pieces"]) == DOCUMENTS[9].full_text


def test_every_file_note_and_unreadable_row_is_there(desk):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("in/a.txt", SPORTS)
    files = {
        "a.csv": as_csv(["text"], ["???? ?? ???"], [ENGLISH]),
        "b.zip": packed.getvalue(),
        "../c.bin": b"\0\1" * 50,
    }
    batch = desk.add(
        files | {"dir/.DS_Store": "x", "d.txt": f"{SPORTS}\n{COMMERCE}"}, choices=[{}, {}, {}, {"lines": True}]
    )
    stories = desk.page(batch)["stories"]
    assert [s["reason"] or s["labels"][0] for s in stories] == [
        "unreadable",
        "not_urdu",
        "sports",
        "unreadable",
        "sports",
        "commerce",
    ]
    assert "a.csv, line 2: it has no Urdu left" in stories[0]["problem"]
    assert desk.ids(batch, reason="unreadable") == ["a.csv:2", "../c.bin"]
    assert ".DS_Store" in desk.workspace.notes(batch)[0]
    assert list(desk.workspace.scratch.iterdir()) == []


def test_the_preview_shows_the_columns_even_where_none_could_be_chosen(desk):
    upload = desk.upload({"a.csv": as_csv(["x", "y", "kind"], [SPORTS, COMMERCE, "own"])})
    [preview] = upload.preview([])
    assert preview["columns"] == ["x", "y", "kind"] and "could be in column" in preview["rows"][0]["problem"]
    [preview] = upload.preview([{"text_column": "y", "label_column": "kind"}])
    assert (preview["rows"][0]["text"], preview["rows"][0]["labels"]) == (COMMERCE, ["own"])


def test_a_files_labels_are_a_persons_only_on_request(desk):
    file = {"a.csv": as_csv(["text", "label"], [SPORTS, "own"], [COMMERCE, ""])}
    assert labels_of(desk, desk.add(file)) == [["sports"], ["commerce"]]
    assert labels_of(desk, desk.add(file, choices=[{"label_column": "label"}])) == [["own"], ["commerce"]]


def test_a_cancelled_or_refused_import_leaves_nothing(desk, monkeypatch):
    class CancelledLate(Job):
        def advance(self, step, share=None):
            assert desk.workspace.batches() == []
            if step == "Read 30 stories":
                raise CancelledError

    monkeypatch.setattr(importing, "_BLOCK_STORIES", 10)
    with pytest.raises(CancelledError):
        desk.add(FILE, job=CancelledLate())
    monkeypatch.setattr(importing, "MOST_STORIES", 100)
    with pytest.raises(urdutc.InputError, match="over 100 stories"):
        desk.add(FILE)
    assert [desk.workspace.store.rows(f"SELECT * FROM {table}") for table in ("batches", "stories", "blocks")] == [
        []
    ] * 3


def test_corrections_and_undo_survive_a_restart(desk):
    batch = desk.add(FILE)
    guessed = labels_of(desk, batch)
    correcting.correct(desk.workspace, batch, {0: ["Sports", "other"], 1: ["sports"]})
    for _ in range(2):
        correcting.correct(desk.workspace, batch, {1: None, 2: ["other"]})
    desk.reopen()
    assert labels_of(desk, batch)[:3] == [["sports", "other"], guessed[1], ["other"]]
    assert desk.ids(batch, checked=True) == ["d0", "d2"]
    undoing.undo(desk.workspace, batch)
    assert labels_of(desk, batch)[:3] == [["sports", "other"], ["sports"], guessed[2]]
    reply = undoing.undo(desk.workspace, batch)
    assert labels_of(desk, batch) == guessed and not reply["can_undo"]
    assert reply["counts"] == desk.page(desk.add(FILE))["counts"]


def test_paging_skips_no_story_when_checked_ones_leave_the_filter(desk):
    batch, seen, key = desk.add(FILE), [], 0
    while key is not None:
        page = desk.page(batch, checked=False, doubtful_first=True, key=key)
        correcting.correct(desk.workspace, batch, {story["number"]: ["other"] for story in page["stories"]})
        seen, key = seen + [story["id"] for story in page["stories"]], page["next_key"]
    assert sorted(seen) == sorted(d.id for d in DOCUMENTS)


def test_teaching_relabels_the_rest_and_a_rename_reaches_everything(desk, tmp_path):
    batch, workspace = desk.add(FILE), desk.workspace
    with pytest.raises(urdutc.InputError, match="nothing to learn"):
        teaching.teach(workspace, batch, False, Job())
    names = {"sports": "کھیل", "commerce": "Money", "politics": "State", "entertainment": "State"}
    for name in dict.fromkeys(names.values()):
        sections.add(workspace, name)
    correcting.correct(workspace, batch, {n: [names[d.label]] for n, d in enumerate(DOCUMENTS[:24])})
    correcting.correct(workspace, batch, {2: ["Money"]})  # against all the evidence
    key = teaching.teach(workspace, batch, False, Job())
    expected = [[names[d.label]] for d in DOCUMENTS]
    assert labels_of(desk, batch)[2] == ["Money"]
    assert sum(a == b for a, b in zip(labels_of(desk, batch)[24:], expected[24:], strict=True)) > 80
    [report] = [entry["report"] for entry in workspace.shelf.entries() if entry["key"] == key]
    assert report["tested"] == 24 and report["interval"][0] < report["accuracy"] < 1
    assert {label for label, section in report["sections"].items() if section["needs_more"]} == {"کھیل", "Money"}

    with pytest.raises(urdutc.SettingError, match="already"):
        sections.rename(workspace, "Money", "كھيل")
    sections.rename(workspace, "کھیل", "کھیل کود")
    assert correcting.correct(workspace, batch, {2: ["Money", "کھیل"]})["stories"][0]["labels"] == ["Money", "کھیل کود"]
    undoing.undo(workspace, batch)
    assert set(desk.page(batch)["counts"]["labels"]) == {"کھیل کود", "Money", "State"}
    (tmp_path / "m").write_bytes(workspace.shelf.file(key))
    assert "کھیل کود" in run("classify", "--model", tmp_path / "m", "--text", SPORTS).stdout
    teaching.relabel(workspace, batch, "news", Job())
    assert (labels_of(desk, batch)[2], labels_of(desk, batch)[26]) == (["Money"], ["sports"])
    undoing.undo(workspace, batch)
    assert labels_of(desk, batch)[2] == ["کھیل کود"]


def test_random_labels_get_an_honest_report(desk):
    batch = desk.add(FILE)
    correcting.correct(desk.workspace, batch, {n: [["sports", "other"][n // 4 % 2]] for n in range(80)})
    teaching.teach(desk.workspace, batch, True, Job(), afresh=True)
    assert desk.workspace.shelf.entries()[-1]["report"]["accuracy"] < 0.7


@pytest.mark.parametrize("format", ["xlsx", "csv", "jsonl"])
@pytest.mark.parametrize(
    ("files", "choices"),
    [
        ({"a.csv": as_csv(["text", "label", "confidence"], [SPORTS, "old", 1], [COMMERCE, "old", 2])}, []),
        ({"a.csv": as_csv(["x", "y"], [ENGLISH, SPORTS], [ENGLISH, COMMERCE])}, [{"text_column": "y"}]),
        ({"a.csv": as_csv(["body"], [SPORTS]), "b.txt": COMMERCE}, []),
        ({"a.txt": f"{SPORTS}\n{COMMERCE}"}, [{"lines": True}]),
    ],
    ids=["with labels", "chosen column", "mixed", "lines"],
)
def test_an_export_reads_back_with_no_options_again_and_again(desk, format, files, choices):
    for _ in range(2):
        batch = desk.add(files, choices=choices)
        correcting.correct(desk.workspace, batch, {0: ["other", "sports"]})
        path = desk.export(batch, format)
        found = [(d.text, d.labels, d.meta["labelled_by"]) for d in urdutc.read_corpus(path)]
        assert found == [(SPORTS, ["other", "sports"], "person"), (COMMERCE, ["commerce"], "model")]
        files, choices = {path.name: path.read_bytes()}, []
    assert len(urdutc.read_corpus(desk.export(batch, format, checked_only=True))) == 1


@pytest.mark.parametrize("column", ["final_label", "final_labels"])
@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_comes_back_with_only_the_labels_of_people(desk, format, column, caplog):
    batch = desk.add({"a.csv": as_csv(["text"], [SPORTS], [COMMERCE])})
    correcting.correct(desk.workspace, batch, {0: ["other", "sports"]})
    path = desk.export(batch, format)
    again = desk.add({path.name: path.read_bytes()}, choices=[{"label_column": column}])
    assert [d.labels for d in urdutc.read_corpus(desk.export(again, format, True))] == [["other", "sports"]]
    assert "a model's labels" not in caplog.text
    urdutc.read_corpus(path)
    assert caplog.text.count("a model's labels") == 1


def test_a_guess_that_was_edited_in_the_export_is_a_persons(desk):
    path = desk.export(desk.add({"a.csv": as_csv(["text"], [SPORTS], [COMMERCE])}), "csv")
    edited = path.read_bytes().replace(b",commerce,", b",politics,")
    again = desk.add({"b.csv": edited}, choices=[{"label_column": "final_label"}])
    assert [d.labels for d in urdutc.read_corpus(desk.export(again, "csv", True))] == [["politics"]]


def test_an_export_keeps_the_original_cells_and_keeps_text_text(desk):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    rows = [("when", "note", "text", "n"), (datetime.datetime(2020, 5, 1, 9, 30), "@SUM(1)", f"  {SPORTS}", 7)]
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    batch = desk.add({"a.xlsx": file.getvalue()})
    assert [row[:4] for row in openpyxl.load_workbook(desk.export(batch, "xlsx")).active.values] == rows
    assert ",'@SUM(1)," in desk.export(batch, "csv").read_text(encoding="utf-8")


def test_deleting_a_batch_gives_its_space_back_and_spares_the_others(desk):
    kept, deleted = desk.add(FILE), desk.add({"a.csv": stories_csv(invented(300))})
    [(before,)] = desk.workspace.store.rows("PRAGMA page_count")
    desk.workspace.delete_batch(deleted)
    assert desk.workspace.store.rows("PRAGMA page_count")[0][0] < before / 4 and desk.page(kept)["total"] == 120
    with pytest.raises(NotFoundError):
        correcting.correct(desk.workspace, deleted, {0: ["other"]})
    assert desk.add(FILE) > deleted


def test_a_workspace_that_is_in_use_too_new_or_foreign_is_refused_unchanged(desk, tmp_path):
    with pytest.raises(urdutc.SettingError, match="open in another"):
        Workspace(desk.workspace.folder)
    for script, message in (
        ("PRAGMA user_version = 99", "format 99"),
        ("CREATE TABLE t (a)", "other program"),
        (None, "is damaged"),
    ):
        path = tmp_path / message / "workspace.sqlite"
        path.parent.mkdir()
        sqlite3.connect(path).executescript(script) if script else path.write_text(SPORTS * 9, encoding="utf-8")
        before = path.read_bytes()
        with pytest.raises(urdutc.SettingError, match=message):
            Workspace(path.parent)
        assert path.read_bytes() == before


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    (tmp_path / "workspace.sqlite").write_bytes(
        gzip.decompress((FIXTURES / "workspace-format-1.sqlite.gz").read_bytes())
    )
    desk = Desk(tmp_path)
    assert labels_of(desk, 1) == [["کھیل", "other"], ["commerce"], []]
    assert desk.workspace.sections() == ["کھیل"] and desk.ids(1, search="كركٹ") == ["7"]
    assert json.loads(desk.export(1, "jsonl").read_text(encoding="utf-8").splitlines()[0])["page"] == "3"
    assert desk.workspace.shelf.load("1").predict([SPORTS])[0].label == "sports"
    assert undoing.undo(desk.workspace, 1)["stories"][0]["labels"] == ["sports"]
    desk.workspace.close()


def test_stories_have_tags_and_places_to_filter_and_export_by(desk):
    texts = [d.full_text for d in DOCUMENTS]
    batch = desk.add({"a.csv": as_csv(["text", "tags"], *([text, "mine"] for text in texts))}, "topics")
    tags, places = ([p.labels for p in urdutc.load(name).predict(texts)] for name in ("tags", "places"))
    teaching.relabel(desk.workspace, batch, "news", Job())
    desk.reopen()
    page = desk.page(batch)
    assert [(s["tags"], s["places"]) for s in page["stories"]] == list(zip(tags, places, strict=True))[:50]
    assert page["tag_counts"]["tags"]["cricket"] == desk.page(batch, tag="cricket")["total"] > 0
    both = [n for n in range(120) if "cricket" in tags[n] and "pakistan" in places[n]]
    assert [s["number"] for s in desk.page(batch, tag="cricket", place="pakistan")["stories"]] == both != []
    name = exporting.export(desk.workspace, batch, "jsonl", False, Job(), tag="cricket", place="pakistan")
    rows = json_rows((desk.workspace.scratch / name).read_text(encoding="utf-8"))
    assert [(r["tags"], r["urdutc_tags"], r["places"]) for r in rows] == [("mine", tags[n], places[n]) for n in both]
    with pytest.raises(urdutc.SettingError, match="is a tagger"):
        desk.workspace.shelf.add(urdutc.load("places"), "places.urdutc")


def test_only_the_unchecked_stories_that_need_review_can_be_listed(desk):
    batch = desk.add(FILE, "topics")
    review = urdutc.load("topics").needs_review([d.full_text for d in DOCUMENTS], 0.9)
    first, *rest = [d.id for d, needs in zip(DOCUMENTS, review, strict=True) if needs]
    correcting.correct(desk.workspace, batch, {int(first[1:]): ["arts"]})
    assert desk.ids(batch, review=0.9) == rest[:50] and 0 < len(rest) < 119
