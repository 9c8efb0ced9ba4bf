import io
import zipfile

import openpyxl
import pytest

import urdutc
from tests.desk.support import as_csv
from tests.support import COMMERCE, SPORTS

TABLES = [[["text"], [SPORTS]], [["x", "y"], *[[SPORTS, COMMERCE]] * 2], [["y", "x"], *[[COMMERCE, SPORTS]] * 3]]
TABLES += [[["a", "b", "c"], [SPORTS, SPORTS, 1], [SPORTS, SPORTS, 2]]]


def as_files():
    return {f"{number:02}.csv": as_csv(*TABLES[number if number < 4 else 0]) for number in range(25)}


def as_zip():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in as_files().items():
            archive.writestr(name, text)
    return {"a.zip": packed.getvalue()}


def as_workbook():
    workbook, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for number in range(25):
        sheet = workbook.create_sheet(f"s{number}")
        for row in TABLES[number if number < 4 else 0]:
            sheet.append(row)
    workbook.save(file)
    return {"a.xlsx": file.getvalue()}


@pytest.mark.parametrize("make", [as_files, as_zip, as_workbook])
def test_tables_are_grouped_by_their_columns_and_each_group_is_asked_about_once(desk, make):
    plain, first, second = desk.survey(make())["layouts"]
    assert [(each["part_count"], each["questions"]) for each in (plain, first, second)] == [
        (22, []),
        (2, ["text_column"]),
        (1, ["text_column"]),
    ]
    layouts = {first["key"]: {"text_column": "y"}, second["key"]: {"leave_out": True}}
    found = desk.survey(make(), layouts)
    assert [part["stories"] for part in found["layouts"][1]["parts"]] == [2, 3] and found["stories"] == 27
    assert not any(layout["questions"] for layout in found["layouts"])
    batch = desk.add(make(), layouts=layouts)
    assert desk.page(batch)["counts"] == {
        "all": 27,
        "checked": 0,
        "labels": {"sports": 22, "commerce": 5},
        "reasons": {},
    }
    assert "you chose to leave it out" in desk.workspace.notes(batch)[-1]


def test_a_lone_picture_is_nothing_to_import(desk):
    files = {"photo.jpg": b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(range(256))}
    assert desk.survey(files)["stories"] == 0
    with pytest.raises(urdutc.InputError, match=r"no story.*it is a picture") as refusal:
        desk.add(files)
    assert "UTF-8" not in str(refusal.value) and desk.workspace.batches() == []


def test_a_blank_line_is_no_story(desk):
    files = {"a.txt": "\n\n".join([SPORTS] * 10)}
    layouts = {desk.survey(files)["layouts"][0]["key"]: {"lines": True}}
    assert desk.survey(files, layouts)["stories"] == desk.page(desk.add(files, layouts=layouts))["total"] == 10
