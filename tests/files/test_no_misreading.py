"""A table reads back whole, or the reader says why not. What we write stays text, and reads back the same."""

import bz2
import csv
import datetime
import errno
import gzip
import io
import json
import tempfile
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.test_tables import ROWS, read, table, triples
from tests.support import COMMERCE, SPORTS, run
from urdutc import Document, InputError, SettingError, read_corpus
from urdutc.files.formats import delimited
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream
from urdutc.files.writing import write_corpus

S, C = SPORTS, COMMERCE
TRICKY = st.lists(
    st.sampled_from(
        [
            "خبر",
            "متن",
            "text",
            "id",
            "no",
            "label",
            S,
            '"',
            '""',
            ",",
            ";",
            "|",
            "\t",
            "\n",
            "\r\n",
            "\r",
            " ",
            "'",
            "=",
            "-",
        ]
    ),
    max_size=5,
).map("".join)


@settings(max_examples=600)
@given(
    st.lists(st.tuples(TRICKY.map(lambda text: f"{C}{text}") | TRICKY, TRICKY), min_size=1, max_size=6),
    st.permutations(["text", "note", "id"]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\r\n", "\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_reads_back_whole_or_is_refused(cells, header, separator, ending, quoting):
    rows = [{"id": f"r{number}", "text": text, "note": note} for number, (text, note) in enumerate(cells)]
    lines = []
    for row in [dict(zip(header, header, strict=True)), *rows]:
        line = io.StringIO()
        csv.DictWriter(line, header, delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + ending)
    items = list(read_stream("a.csv", lambda: io.BytesIO("".join(lines).encode()), ReadOptions()))
    unguarded = [{name: delimited.from_csv(cell) for name, cell in row.items()} for row in rows]
    assert [item.row for item in items] == unguarded


@given(
    st.lists(
        st.tuples(TRICKY, st.sampled_from(["=a", "+92 3", "<r>a & b</r>", "_x0041_", "'=b", "5"])),
        min_size=1,
        max_size=4,
    ),
    st.data(),
)
def test_whatever_we_write_we_read_back(tmp_path_factory, rows, data):
    name = data.draw(st.sampled_from(["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.parquet"]))
    documents = [
        Document(f"@{n}", f"{text}{S}{text}".strip(), "", label, {"=x": label}) for n, (text, label) in enumerate(rows)
    ]
    write_corpus(documents, path := tmp_path_factory.mktemp("written") / name)
    assert read_corpus(path) == documents
    if name.endswith("sv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not any(
                cell.lstrip().startswith(tuple("=+-@"))
                for row in csv.reader(file, delimiter=",\t"[name == "a.tsv"])
                for cell in row
            )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"text,kind,reviewed\n{S},news,no\n{C},blog,yes\n", [S, C]),
        (f"{S}\nخبریں\n{C}\n", [S, "خبریں", C]),
        (f"text\n{S}\ntext\n{C}\n", [S, "text", C]),
        (f",0\n0,{S}\n1,{C}\n", [S, C]),
        (f"text\r{S}\r{C}\n", [S, C]),
        (f'id,text\r1,"{S}\n{C}"\r2,{C}\r', [f"{S}\n{C}", C]),
        (f"text,label\n{S},a\nlabel,text\nb,{C}\n", [S, C]),
        (f'id, text\n1, "{S}, {C}"\n', [f"{S}, {C}"]),
        (f"id,text\n1,قیمت < 5 {S} > 3&nbsp;روپے\n", [f"قیمت < 5 {S} > 3 روپے"]),
        (json.dumps({"content": "تازہ خبریں آج کی", "items": [{"text": S}, {"text": C}]}), [S, C]),
        (json.dumps({"content": S, "comments": [{"text": C}]}), [S]),
    ],
    ids=lambda value: "",
)
def test_no_row_is_lost_or_merged(tmp_path, content, expected):
    assert [d.text for d in read(tmp_path, "a.json" if content[0] == "{" else "a.csv", content)] == expected


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"1,{S}\nid,text\n2,{C}\n", "line 2 looks like a header.*`header_row`"),
        (f"id,text\n1,{S}\nbody,category\n{C},a\n", "line 3 looks like the header of another table"),
        (f"id,text,label\n1,{S}, {C},\n2,{C},a\n", "line 2: 4 cells"),
        (f'text,label\n"{S},a\n\n{C},b\n{S}",c\n', "lines 2 to 5: read as one quoted cell"),
    ],
    ids=lambda value: "",
)
def test_or_the_reader_says_so(tmp_path, caplog, content, said):
    errors = []
    read(tmp_path, "a.csv", content, on_error=errors.append)
    with pytest.raises(ValueError, match=said):
        raise ValueError(caplog.text + "".join(errors))


def test_the_user_has_the_last_word(tmp_path):
    assert triples(read(tmp_path, "a.csv", f"x,{S},y\n" + table(), header_row=2)) == ROWS
    assert len(read(tmp_path, "a.csv", f"text\n{S}\n{C}", header_row="none")) == 3
    assert triples(read(tmp_path, "a.dat", table("id~text~label", "~"), delimiter="~")) == ROWS
    found = read(tmp_path, "sport-7.txt", f"[1]\n{S}\n{C}\n\n[2]\n{C}\n", split=r"^\[\d+\]$", label_pattern="^[a-z]+")
    assert [(d.id[-2:], d.text, d.label) for d in found] == [(":2", f"{S}\n{C}", "sport"), (":6", C, "sport")]
    workbook = openpyxl.Workbook()
    workbook.active.append([S])
    workbook.create_sheet("Old").append([C])
    workbook["Old"].sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    assert [read_corpus(tmp_path / "a.xlsx", sheet=sheet)[0].text for sheet in (None, "old", 2)] == [S, C, C]
    for wrong in ({"header_row": 0}, {"delimiter": "ab"}, {"split": "("}, {"per_file": {"*": {"colour": 1}}}):
        with pytest.raises(SettingError):
            read_corpus(tmp_path / "a.xlsx", **wrong)


def test_options_can_differ_between_files(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(f"x,y\n{S},{C}\n", encoding="utf-8")
    done = run("classify", tmp_path, "--text-column", "x", "--for", "b.*", "text-column=y", "--for", "c.csv", "lines")
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == ["sports", "commerce"]
    assert "No file matches 'c.csv'. Check --for." in done.stderr


def test_labels_arent_made_up(tmp_path, caplog):
    assert {d.label for d in read(tmp_path, "a.tsv", f"{S}\ttrain\n{C}\ttrain\n{S}\ttest\n{C}\tval\n")} == {None}
    articles = f'<a n="1"><para>{S}</para></a><a n="2"><list><para>{C}</para></list></a><a n="3"><para>{S}</para></a>'
    assert {d.label for d in read(tmp_path, "a.xml", f"<b>{articles}</b>")} == {None}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("mine/train.csv", table())
        archive.writestr("mine/test.csv", f"text\n{S}\n")
    assert [d.label for d in read_corpus(tmp_path / "a.zip")] == [None, *(label for _, _, label in ROWS)]


@pytest.mark.parametrize(("content", "option"), [(f"[1]\n{S}\n[2]\n{C}", "split"), (f"{S}\n{C}\n" * 3, "lines")])
def test_a_text_that_looks_like_several_gets_a_note(tmp_path, caplog, content, option):
    assert len(read(tmp_path, "a.txt", content)) == 1 and f"`{option}`" in caplog.text


def test_xml_in_its_declared_encoding_with_its_title_under_meta(tmp_path):
    xml = (
        '<?xml version="1.0" encoding="ISO-8859-6"?><d><meta><title>قلم</title></meta><body><p>طالب علم</p></body></d>'
    )
    for encoding in ("iso-8859-6", "utf-8"):
        assert read(tmp_path, "a.xml", xml.encode(encoding))[0].full_text == "قلم\nطالب علم"


def test_a_cut_gzip_gives_its_sound_rows_first(tmp_path):
    errors = []
    data = gzip.compress(("id,text\n" + "".join(f"{n},{S} {n * 7919}\n" for n in range(300))).encode())
    found = read(tmp_path, "a.csv.gz", data[: len(data) // 2], on_error=errors.append)
    assert len(found) > 50 and [d.text for d in found] == [f"{S} {n * 7919}" for n in range(len(found))]
    assert "cut short" in errors[0]


def test_the_same_error_is_shown_a_few_times_and_then_counted():
    done = run("classify", "--input-format", "csv", stdin="text\n" + "???? ?? ???\n" * 30, code=1)
    assert (
        done.stderr.count("Error") == 3 and "27 more like this" in done.stderr and done.stdout.count("unreadable") == 30
    )


def test_escape_codes_dont_reach_the_terminal(tmp_path):
    (tmp_path / "a.csv").write_text(
        f"id,text,label\n\x1b[2J,{S},\x9b1m\n2,{C},b\n3,{S} آج,b\n4,{C} آج,b\n", encoding="utf-8"
    )
    for command in (["classify"], ["explain"], ["corpus", "check"], ["train", "-o", tmp_path / "m"], ["features"]):
        done = run(*command, tmp_path / "a.csv")
        assert not {"\x1b", "\x9b"} & set(done.stdout + done.stderr), command


def test_fasttext_folders_and_arff_keep_their_promises(tmp_path):
    documents = [
        Document(n, f"{S} __label__spam \\__label__x", label=label)
        for n, label in enumerate(["test", "2020", "con", "a b"])
    ]
    for name, renamed in (("a.ft", {"a b": "a_b"}), ("folders", {"test": "test_", "2020": "2020_", "con": "_con"})):
        said = []
        write_corpus(documents, tmp_path / name, warn=said.append)
        assert {(d.text, d.label) for d in read_corpus(tmp_path / name)} == {
            (d.text, renamed.get(d.label, d.label)) for d in documents
        }
        assert all(f"{old!r} as {new!r}" in said[0] for old, new in renamed.items())
    write_corpus([Document(1, "a")], tmp_path / "a.arff")
    assert (tmp_path / "a.arff").read_text() == "@relation urdutc\n\n@attribute text string\n\n@data\n'a'\n"


def test_kept_cells_stay_as_they_were(tmp_path):
    row = (
        S,
        datetime.datetime(2020, 1, 2, 3, 4),
        datetime.time(9, 30),
        datetime.timedelta(hours=30),
        None,
        True,
        "  a",
    )
    workbook = openpyxl.Workbook()
    for cells in (["text", *"abcdef"], row):
        workbook.active.append(cells)
    workbook.save(tmp_path / "a.xlsx")
    run("classify", tmp_path / "a.xlsx", "--keep-columns", "-o", tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[1][:7] == row
    assert f"{S},  a," in run("classify", "--keep-columns", "--input-format", "csv", stdin=f"text,x\n{S},  a\n").stdout
    written = run(
        "classify", "--keep-columns", "--format", "jsonl", stdin=f'{{"text": "{S}", "x": NaN, "e": {{}}}}'
    ).stdout
    assert {"x": None, "e": {}}.items() <= json.loads(written, parse_constant=pytest.fail).items()


def stray_cell(place):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"], workbook.active[place] = S, "x"
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.xlsx", lambda: stray_cell("XFD3000"), "column XFD and row 3,000"),
        ("a.xlsx", lambda: stray_cell("Z1048576"), "limit of 4,000,000"),
        ("a.json.gz", lambda: gzip.compress(b"[" + b"{}," * 4_000_000, 1), "over 3,000,000 values"),
        ("a.json.gz", lambda: gzip.compress(b'["' + b"a" * 40_000_000), "unpacks to over 32 MB"),
        ("a.csv.bz2", lambda: bz2.compress(b"text\n" + b"\n" * 2_000_000), "over 1,100,000 blank lines"),
        ("a.csv", lambda: "text" + ",c" * 10_000 + f"\n{S}\n", "over the limit of 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_small_file_that_would_cost_much_is_refused_at_a_stated_limit(tmp_path, name, make, limit):
    with pytest.raises(InputError, match=limit):
        read(tmp_path, name, make())


def test_stray_quotes_cost_in_proportion_and_a_huge_cell_gets_one_error(tmp_path, monkeypatch):
    fed, reader = [], csv.reader
    monkeypatch.setattr(
        csv, "reader", lambda lines, **dialect: reader((fed.append(1) or line for line in lines), **dialect)
    )
    assert len(read(tmp_path, "a.csv", "id,text\n" + f'1,"{S}\n' * 2000)) == 2000
    assert len(fed) < 10_000
    monkeypatch.setattr(delimited, "MAX_DOCUMENT", 200_000)
    errors = []
    read(tmp_path, "a.csv", f'id,text\n1,{S}\n2,"' + f"{S}\n" * 10_000 + '"\n', on_error=errors.append)
    assert len(errors) == 1 and "line 3 opens a quoted cell that is over the limit" in errors[0]


def test_a_full_temporary_disk_isnt_blamed_on_the_archive(tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.txt", S)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Full())
    with pytest.raises(InputError, match=r"temporary copy.*No space left.*TMPDIR"):
        read(tmp_path, "a.zip.gz", gzip.compress(packed.getvalue()))
