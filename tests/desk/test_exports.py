"""Importing an export again. The desk and `train` must read each edit in the same way."""

import csv
import datetime
import io
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

import urdutc
from tests.desk.support import Desk, as_csv
from tests.support import COMMERCE, SPORTS, run
from urdutc.desk import correcting, sections
from urdutc.desk.examples import checked_stories

CHECKED = ["other", "sports"]


def exported(desk, format="csv"):
    """A checked story with two labels, and two stories that the model labelled."""
    batch = desk.add({"a.csv": as_csv(["id", "text"], [1, f"آج {SPORTS}"], [2, COMMERCE], [3, SPORTS])})
    correcting.correct(desk.workspace, batch, {0: CHECKED})
    return desk.export(batch, format)


def edit(path, row=0, without=(), **cells):
    rows = list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))
    rows[row].update(cells)
    names = [name for name in rows[0] if name not in without]
    path.write_text(as_csv(names, *([each[name] for name in names] for each in rows)), encoding="utf-8")
    return path


def persons_labels(desk, path, **choice):
    files = {path.name: path.read_bytes()}
    [layout] = desk.survey(files)["layouts"]
    sheet = desk.workspace.sheet(desk.add(files, layouts={layout["key"]: choice}))
    return [sheet.persons_labels(number) for number in range(len(sheet))]


@pytest.fixture
def other_desk(tmp_path):
    desk = Desk(tmp_path / "other")
    yield desk
    desk.workspace.close()


@pytest.mark.parametrize(
    ("row", "cells", "labels"),
    [
        (1, {"final_label": "Politics "}, ["politics"]),
        (1, {"final_label": "politics", "final_labels": '["politics"]'}, ["politics"]),
        (1, {"final_labels": '["politics"]'}, ["politics"]),
        (1, {"final_labels": "politics, other"}, ["politics", "other"]),
        (1, {"final_labels": "[“politics”, “other”]"}, ["politics", "other"]),
        (1, {"final_label": "commerce، politics"}, ["commerce", "politics"]),
        (1, {"labelled_by": "Ali"}, ["commerce"]),
        (0, {"final_label": "sports"}, ["sports", "other"]),
        (0, {"final_label": "politics"}, ["politics", "sports"]),
        (0, {"final_labels": "other"}, ["other"]),
        (0, {"final_labels": "[]"}, ["other"]),
        (0, {"final_label": ""}, None),
    ],
)
def test_an_edit_is_a_persons_at_the_desk_and_the_same_for_train(desk, row, cells, labels):
    path, expected = edit(exported(desk), row, **cells), [CHECKED, None, None]
    expected[row] = labels
    assert persons_labels(desk, path) == expected
    assert urdutc.read_corpus(path)[row].labels == (labels or [])


@pytest.mark.parametrize(
    "without",
    [
        [],
        ["final_labels"],
        ["final_label"],
        ["labelled_by"],
        ["urdutc_record"],
        ["final_label", "final_labels", "labelled_by", "confidence"],
    ],
)
def test_deleting_a_column_makes_no_guess_a_persons(desk, without):
    path = edit(exported(desk), without=without)
    [layout] = desk.survey({"a.csv": path.read_bytes()})["layouts"]
    assert layout["export"] == {"checked": 1, "model": 2, "unrecorded": 0} and layout["questions"] == []
    assert persons_labels(desk, path) == [CHECKED, None, None]
    assert persons_labels(desk, path, label_column="none") == [None] * 3


def test_two_different_edits_are_a_question_at_the_desk_and_a_warning_for_train(desk, caplog):
    path = edit(exported(desk), 1, final_label="politics", final_labels="other")
    assert desk.survey({"a.csv": path.read_bytes()})["layouts"][0]["questions"] == ["if_unclear"]
    assert persons_labels(desk, path, if_unclear="final_labels")[1] == ["other"]
    assert urdutc.read_corpus(path)[1].labels == ["politics"] and "line 3: 'final_label' and" in caplog.text


def test_without_a_record_an_edit_is_found_by_the_story_or_else_the_desk_asks(desk, other_desk):
    text = "ٹیم نے بجٹ پر بات کی"  # a doubtful story, so its confidence identifies it
    path = desk.export(desk.add({"a.csv": as_csv(["text"], [text], [COMMERCE])}), "csv")
    edit(path, 0, without=["urdutc_record"], final_label="own", final_labels='["own"]')
    [layout] = other_desk.survey({"a.csv": path.read_bytes()})["layouts"]
    assert layout["questions"] == ["if_unrecorded"] and layout["export"]["unrecorded"] == 2
    assert persons_labels(other_desk, path) == [None, None]
    other_desk.workspace.delete_batch(1)
    assert persons_labels(other_desk, path, if_unrecorded="person") == [["own"], ["commerce"]]
    assert persons_labels(desk, path) == [["own"], None]


@pytest.mark.parametrize("name", ["Lawyers'", "Politics [national]", '"Top" sport', "+Money", "(misc)"])
def test_no_name_looks_like_an_edit(desk, name):
    batch = desk.add({"a.csv": as_csv(["text"], [SPORTS])})
    correcting.correct(desk.workspace, batch, {0: [sections.add(desk.workspace, name)]})
    for format in ("csv", "xlsx"):
        path = desk.export(batch, format)
        assert desk.survey({path.name: path.read_bytes()})["layouts"][0]["export"] == {"checked": 1, "unrecorded": 0}
        assert urdutc.read_corpus(path)[0].labels == [name.lower()]


def test_tidying_the_file_makes_no_guess_a_persons(desk):
    path = exported(desk)
    rows = list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))
    header, records = rows[0], [row[-1] for row in rows[1:]]
    path.write_text(
        as_csv(header, *([*row[:-1], record] for row, record in zip(rows[1:], records[::-1], strict=True))), "utf-8"
    )
    assert persons_labels(desk, path) == [CHECKED, None, None]
    edit(path, 1, without=["urdutc_record", "labelled_by"], final_labels="commerce", confidence="")
    assert desk.survey({"a.csv": path.read_bytes()})["layouts"][0]["questions"] == ["if_unrecorded"]
    assert persons_labels(desk, path)[1:] == [None, None]


def test_a_retyped_heading_and_an_urdu_name_are_understood(desk):
    path = edit(exported(desk), 1, final_label="کھیل")
    path.write_text(path.read_text(encoding="utf-8").replace("final_label,", "Final Label,"), encoding="utf-8")
    assert persons_labels(desk, path) == [CHECKED, ["sports"], None]


def test_an_old_export_does_not_outweigh_a_newer_correction(desk):
    path = exported(desk)
    correcting.correct(desk.workspace, 1, {0: ["politics"]})
    batches = [1, desk.add({"b.csv": path.read_bytes()})]
    assert [example.labels for example in checked_stories(desk.workspace, batches, print)] == [["politics"]]


def test_a_label_keeps_its_comma_and_its_spelling_and_follows_a_rename(desk, other_desk):
    batch = desk.add({"a.csv": as_csv(["text"], [SPORTS], [COMMERCE])})
    correcting.correct(desk.workspace, batch, {0: [sections.add(desk.workspace, "Arts, Culture")]})
    path = edit(desk.export(batch, "csv"), 1, final_label="Arts, Culture")
    assert persons_labels(other_desk, path) == [["Arts, Culture"]] * 2
    sections.rename(desk.workspace, "Arts, Culture", "فنون")
    assert persons_labels(desk, path) == [["فنون"]] * 2


def test_train_leaves_out_a_story_that_the_desk_could_not_read(desk, tmp_path):
    rows = [*([f"{text} {n}"] for text in (SPORTS, COMMERCE) for n in "ابپتٹ"), ["???? ?? ???"]]
    path = desk.export(desk.add({"a.csv": as_csv(["text"], *rows)}), "csv")
    assert "left out 1 row(s) that the desk could not read" in run("train", path, "-o", tmp_path / "m").stderr


def test_a_workbook_says_which_texts_were_cut_and_dates_stay_dates(desk):
    table = io.BytesIO()
    pd.DataFrame({"text": [SPORTS * 2000, COMMERCE], "when": pd.to_datetime(["2024-03-05 09:30"] * 2)}).astype(
        {"when": "datetime64[ns]"}
    ).to_parquet(table)
    sheet = openpyxl.load_workbook(desk.export(desk.add({"a.parquet": table.getvalue()}), "xlsx")).active
    header, *rows = sheet.values
    long, short = (dict(zip(header, row, strict=True)) for row in rows)
    assert len(long["text"]) == 32_767 and "text was cut" in long["problem"] and short["problem"] is None
    assert short["when"] == datetime.datetime(2024, 3, 5, 9, 30)
    assert sheet.column_dimensions[openpyxl.utils.get_column_letter(header.index("urdutc_record") + 1)].hidden


_MACRO = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">
Sub Correct
  ThisComponent.Sheets.getByIndex(0).getCellRangeByName("C3").String = "politics, other"
  Dim how(1) As New com.sun.star.beans.PropertyValue
  how(0).Name = "FilterName"
  how(1).Name = "FilterOptions"
  how(0).Value = "Calc MS Excel 2007 XML"
  ThisComponent.storeToURL(ThisComponent.URL + ".saved.xlsx", how())
  how(0).Value = "Text - txt - csv (StarCalc)"
  how(1).Value = "44,34,76,1"
  ThisComponent.storeToURL(ThisComponent.URL + ".saved.csv", how())
  ThisComponent.close(True)
End Sub
</script:module>"""


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_an_export_that_is_edited_and_saved_in_libreoffice(desk, tmp_path):
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--norestore"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=60)
    (tmp_path / "profile/user/basic/Standard/Module1.xba").write_text(_MACRO, encoding="utf-8")
    for format, options in (("xlsx", []), ("csv", ["--infilter=CSV:44,34,76,1"])):
        path = exported(desk, format).rename(tmp_path / f"in.{format}")
        subprocess.run([*office, *options, path, "macro:///Standard.Module1.Correct"], check=True, timeout=60)
    saved = sorted(tmp_path.glob("*.saved.*"))
    assert len(saved) == 4
    for path in saved:
        assert persons_labels(desk, path) == [CHECKED, ["politics", "other"], None], path.name
        assert [d.labels for d in urdutc.read_corpus(path)] == [CHECKED, ["politics", "other"], ["sports"]]
