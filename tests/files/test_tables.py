import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import COMMERCE, SPORTS
from urdutc import InputError, read_corpus
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream

ROWS = [("a", SPORTS, "sports"), ("b", COMMERCE, "commerce"), ("c", SPORTS, "sports"), ("d", COMMERCE, "commerce")]
RECORDS = [dict(zip(("id", "text", "label"), row, strict=True)) for row in ROWS]


def table(header="id,text,label", separator=",", end="\n"):
    return end.join([header, *(separator.join(row) for row in ROWS)]) + end


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_corpus(tmp_path / name, **options)


def triples(documents):
    return [(document.id, document.text, document.label) for document in documents]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table()),
        ("a.csv", table("id;text;label", ";", "\r\n").encode("utf-8-sig")),
        ("a.csv", table("id|text|label", "|", "\r")),
        ("a.txt", table("id\ttext\tlabel", "\t").encode("utf-16")),
        ("a.tsv", table("id\ttext\tlabel", "\t").encode("utf-16-be")),
        ("a.csv", "Date:,2024-01-01,Section:\nTitle:,Daily report,Date:\n" + table()),
        ("a.csv", f"{SPORTS},2024-01-01,desk\n" + table()),
        ("a.csv", "sep=;\n" + table("id;text;label", ";")),
        ("a.csv", "News export\nDecember,,\n\n" + table().replace("\nb", "\n,,\n\nb")),
        ("a.csv", table("Article IDs, Contents ,Gold Label")),
        ("a.csv", table("نمبر شمار,متن,زمرہ")),
        ("a.csv", table("id,foo,bar")),
        ("a.csv", table() + "id,text,label\n"),
        ("a.csv", table().replace(SPORTS, f"<p class=x><b>{SPORTS}</b>&nbsp;</p>")),
        ("a.csv", table().replace("sports\nb", "sports.\nb")),
        ("a.csv", table().replace("sports\nb", " SPORTS \nb")),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.jsonl", json.dumps(RECORDS)),
        ("a.json", json.dumps({"description": "An export of the news", "response": {"docs": RECORDS}})),
        ("a.json", json.dumps([record | {"author": {"id": 7}, "image": {"category": "x"}} for record in RECORDS])),
        ("a.json", json.dumps({"hits": [{"score": 1, "hit": record} for record in RECORDS]})),
        ("a.json", json.dumps({"count": 4, "articles": RECORDS})),
        ("a.json", json.dumps({key: dict(enumerate(r[key] for r in RECORDS)) for key in RECORDS[0]})),
        ("a.json", json.dumps({"columns": list(RECORDS[0]), "data": ROWS})),
        ("a.xml", "<c>" + "".join(f'<d id="{i}" topic="{c}"><body><p>{t}</p></body></d>' for i, t, c in ROWS) + "</c>"),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_every_saving_gives_the_same_documents(tmp_path, name, content):
    assert triples(read(tmp_path, name, content)) == ROWS


def test_workbook_with_a_cover_sheet_and_title_rows(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Title", "Author", "Description"])
    sheet = workbook.create_sheet("news")
    for row in [["Export"], [], ["ID", "Body", "Category"], [7, SPORTS, "Sports"], [], [8, COMMERCE, "commerce"]]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert triples(read_corpus(tmp_path / "a.xlsx")) == [(7, SPORTS, "sports"), (8, COMMERCE, "commerce")]


@pytest.mark.parametrize("content", [f"{SPORTS}\n{COMMERCE}\n", f"{SPORTS},sports\n{COMMERCE},commerce\n"])
def test_a_table_without_a_header_loses_no_row(tmp_path, content):
    assert [document.text for document in read(tmp_path, "a.csv", content)] == [SPORTS, COMMERCE]


def test_an_unclear_column_is_named_with_its_option(tmp_path):
    content = f"x,y\n{SPORTS},{COMMERCE}\n"
    with pytest.raises(InputError, match=r"'x' or 'y'.*`text_column`") as raised:
        read(tmp_path, "a.csv", content)
    assert raised.value.setting == "text_column"
    assert read(tmp_path, "a.csv", content, text_column="Y")[0].text == COMMERCE
    with pytest.raises(InputError, match=r"no column 'z'.*'x', 'y'"):
        read(tmp_path, "a.csv", content, text_column="z")


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.csv", table().replace("b,", "b,one, two,"), "line 3: 5 cells"),
        ("a.csv", table().encode().replace(b"b,", b"b,\xff"), "line 3: a byte"),
        ("a.csv", table().replace(COMMERCE, "???? ??? ????? ??", 1), "line 3: it has no Urdu"),
        ("a.jsonl", "\n".join([json.dumps(RECORDS[0]), "{broken", *map(json.dumps, RECORDS[2:])]), "line 2: not JSON"),
        ("a.jsonl", "\n".join(map(json.dumps, [*RECORDS[:3], {"id": "x"}])), "line 4: no text column"),
    ],
    ids=lambda value: "",
)
def test_a_bad_row_is_reported_and_the_rest_are_read(tmp_path, name, content, place):
    errors = []
    assert len(read(tmp_path, name, content, encoding="utf-8", on_error=errors.append)) == 3
    assert len(errors) == 1
    assert f"{name}, {place}" in errors[0]


def test_a_stray_quote_swallows_nothing(tmp_path):
    assert [d.id for d in read(tmp_path, "a.csv", table().replace("a,", 'a,"', 1))] == list("abcd")


def test_labels_that_differ_in_spacing_are_one(tmp_path):
    content = "text,label\n" + "".join(f"{SPORTS},{label}\n" for label in ("Show Biz", "showbiz", "SHOWBIZ"))
    assert {document.label for document in read(tmp_path, "a.csv", content)} == {"showbiz"}


@given(
    st.lists(st.text("ابپکی ,;\"\t|\n'", max_size=25).map(lambda text: f"خبر {text} ختم"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
)
def test_what_a_csv_writer_wrote_is_read_back(texts, separator, encoding):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    items = read_stream("a.csv", lambda: io.BytesIO(buffer.getvalue().encode(encoding)), ReadOptions())
    assert [item.text for item in items] == texts


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "id", "data", "columns", "x"]), inner)
    ),
    max_leaves=8,
)


@given(
    st.binary(max_size=80)
    | st.text('{}[]",;\n\r<>/a ب', max_size=40).map(str.encode)
    | JSON.map(lambda v: json.dumps(v).encode()),
    st.sampled_from(
        ["txt", "csv", "json", "jsonl", "xml", "xlsx", "docx", "ft", "eml", "rss", "inp", "parquet", "pdf"]
    ),
)
def test_no_bytes_make_a_reader_raise(data, suffix):
    for item in read_stream(f"a.{suffix}", lambda: io.BytesIO(data), ReadOptions(labelled=True)):
        assert isinstance(getattr(item, "text", None), str) or item.message.startswith("a.")


def test_xml_groups_hand_down_their_label_and_lose_nothing(tmp_path, caplog):
    docs = f"<doc><text>{SPORTS}</text></doc><doc><text/></doc><brief><text>{COMMERCE}</text></brief>"
    groups = "".join(f'<category name="{name}">{docs}</category>' for name in "ab")
    documents = read(tmp_path, "a.xml", f"<corpus><about>{SPORTS}</about>{groups}</corpus>")
    assert [(d.label, d.text) for d in documents] == [(name, text) for name in "ab" for text in (SPORTS, "", COMMERCE)]
    assert "skipped <about>" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        [("سونا مہنگا", "gold"), *[(SPORTS, "sports")] * 3],
        [(SPORTS, ""), *[(SPORTS, "sports")] * 3],
        [("پاکستان فاتح", "sports"), (SPORTS, "sports"), (COMMERCE, "commerce"), (COMMERCE, "commerce")],
        [("the team won", "sports"), ("the team lost", "sports"), ("the vote is off", "news"), ("a b c", "sports")],
    ],
)
def test_a_row_of_data_isnt_taken_for_a_header(tmp_path, rows):
    assert [(d.text, d.label or "") for d in read(tmp_path, "a.csv", "\n".join(map(",".join, rows)))] == rows


def test_names_and_folders_come_before_guesses(tmp_path):
    named = "text,category,source\n" + f"{SPORTS},sports,bbc\n" * 3 + f"{SPORTS},[unknown],voa\n"
    assert read(tmp_path, "a.csv", named)[0].label == "sports"
    assert read(tmp_path, "a.csv", f"news,urdu\n1,{SPORTS}\n")[0].text == SPORTS
    assert len(read(tmp_path, "a.txt", f"خبریں | کھیل\n{SPORTS}\n{COMMERCE}")) == 1
    assert len(read(tmp_path, "a.txt", f'["{SPORTS}"] {COMMERCE}')) == 1
    for label in "xy":
        (tmp_path / "classes" / label).mkdir(parents=True)
        read(tmp_path / "classes" / label, "a.csv", f"text,source\n{SPORTS},bbc\n")
    assert [document.label for document in read_corpus(tmp_path / "classes")] == ["x", "y"]


def test_rows_between_two_stray_quotes_are_reported(tmp_path, caplog):
    read(tmp_path, "a.tsv", f'id\ttext\n1\t"{SPORTS}\n2\t{SPORTS}\n3\t{SPORTS}"\n')
    assert "lines 2 to 4: read as one quoted cell" in caplog.text


@pytest.mark.parametrize("value", [[[SPORTS, 0], [COMMERCE, 1]], {"0": SPORTS, "1": COMMERCE}])
def test_pandas_values_and_series(tmp_path, value):
    assert [document.text for document in read(tmp_path, "a.json", json.dumps(value))] == [SPORTS, COMMERCE]


def test_numbered_classes_are_candidates_for_the_label(tmp_path, caplog):
    assert read(tmp_path, "a.csv", "text,source,y\n" + f"{SPORTS},bbc,0\n{COMMERCE},voa,1\n" * 3)[0].label is None
    assert "'source' or 'y'. Choose one with `label_column`" in caplog.text


def test_a_text_that_is_a_column_name_is_still_a_row(tmp_path):
    texts = [SPORTS, COMMERCE, "خبر", SPORTS]
    assert [document.text for document in read(tmp_path, "a.csv", "\n".join(["text", *texts]))] == texts
