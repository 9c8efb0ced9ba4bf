import csv
import gzip
import io
import json
import os
import subprocess
import sys

import openpyxl
import pytest

from tests.support import COMMAND, COMMERCE, ENGLISH, SAMPLE, SPORTS, invented, json_rows, run

FORMULAS = ["=1+1", "+x", "-x", "@x"]


def jsonl(*arguments, **options):
    return json_rows(run("classify", "--format", "jsonl", *arguments, **options).stdout)


def test_one_row_per_line_blank_ones_included():
    rows = jsonl(
        "--lines", "-", stdin=f"{SPORTS}\n\n{ENGLISH}\n{COMMERCE}", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert [row["label"] or row["reason"] for row in rows] == ["sports", "empty", "not_urdu", "commerce"]
    assert list(rows[0]) == ["id", "label", "confidence", "scores", "reason", "labels"]
    assert [row["labels"] for row in rows] == [["sports"], [], [], ["commerce"]]


def test_ids_are_kept_and_titles_are_read():
    records = [{"id": 7, "title": SPORTS, "text": None}, {"id": "خبر", "text": COMMERCE}]
    rows = jsonl(stdin=gzip.compress("\n".join(map(json.dumps, records)).encode()))
    assert [(row["id"], row["label"]) for row in rows] == [(7, "sports"), ("خبر", "commerce")]


def test_one_bad_file_doesnt_end_the_batch(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4")
    done = run("classify", tmp_path / "a.pdf", tmp_path / "gone", SAMPLE / "sports", "--format", "jsonl", code=1)
    assert [row["label"] or row["reason"] for row in json_rows(done.stdout)] == ["unreadable"] * 2 + ["sports"] * 3
    assert "a.pdf: it is cut short or damaged" in done.stderr and "gone: no such file" in done.stderr


def test_top_k_labels_and_min_confidence():
    [row] = jsonl("--text", SPORTS, "--top-k", 2, "--labels", "sports,other,commerce", "--min-confidence", 1)
    assert (row["label"], row["reason"], next(iter(row["scores"])), len(row["scores"])) == (
        None,
        "low_confidence",
        "sports",
        2,
    )
    [header, first, second] = csv.reader(
        io.StringIO(run("classify", "--text", SPORTS, "--text", "", "--top-k", 2, "--format", "csv").stdout)
    )
    assert header == ["id", "label", "confidence", "reason", "label_2", "confidence_2"]
    assert (first[1], second[3], len(second)) == ("sports", "empty", 6)


@pytest.mark.parametrize(
    "options",
    [
        "--labels weather",
        "--top-k 0",
        "-o a.xls",
        "-o a.xlsx.gz",
        "--format xlsx",
        "--model gone",
        "-o gone/out.csv",
        "--min-confidence nan",
    ],
)
def test_wrong_usage(options, tmp_path):
    assert run("classify", "--text", SPORTS, *options.split(), code=2, cwd=tmp_path).stdout == ""


@pytest.fixture
def table(tmp_path):
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["note", "متن", "label"], *([note, SPORTS, "-5"] for note in FORMULAS)])
    return tmp_path / "in.csv"


def test_csv_for_excel_keeps_the_columns_and_runs_no_formula(table, tmp_path):
    run("classify", table, "--keep-columns", "-o", tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(io.StringIO(text[1:]))
    assert text[0] == "\N{ZERO WIDTH NO-BREAK SPACE}"
    assert header[:4] == ["note", "متن", "label", "urdutc_label"]
    assert [row[:4] for row in rows] == [["'" + note, SPORTS, "-5", "sports"] for note in FORMULAS]


def test_xlsx_holds_text_as_text(table, tmp_path):
    run("classify", table, SAMPLE / "other/space.txt", "--keep-columns", "-o", tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert [(row[0].value, row[0].data_type, row[1].value) for row in rows[:4]] == [(f, "s", SPORTS) for f in FORMULAS]
    assert [cell.value for cell in header][3:6] == ["id", "text", "urdutc_label"]
    assert rows[4][5].value == "other"


def test_the_output_never_overwrites_its_input(table, tmp_path):
    before = table.read_bytes()
    (tmp_path / "link.csv").symlink_to(table)
    for source, output in ((table, table), (table, tmp_path / "link.csv"), (tmp_path, table)):
        assert "also an input" in run("classify", source, "-o", output, code=2).stderr
    assert table.read_bytes() == before


def test_a_failed_run_leaves_the_old_output(tmp_path):
    (tmp_path / "out.xlsx").write_bytes(b"old")
    done = run("classify", "--keep-columns", "-o", tmp_path / "out.xlsx", stdin=SPORTS * 1000, code=1)
    assert "Excel cell" in done.stderr
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out.xlsx", b"old")]


def test_a_typo_leaves_the_old_output(table, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    assert "left as it was" in run("classify", table, "--text-column", "x", "-o", tmp_path / "out.csv", code=1).stderr
    assert (tmp_path / "out.csv").read_text() == "old"


def test_two_jobs_give_the_same_output():
    lines = "\n".join(document.text for document in invented(1500, words=6))
    assert jsonl("--lines", "--jobs", 2, stdin=lines) == jsonl("--lines", stdin=lines)


def test_it_streams():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([*COMMAND, "classify", "--lines"], **pipes)
    process.stdin.write(f"{SPORTS}\n".encode() * 2100)
    process.stdin.flush()
    assert process.stdout.readline().startswith(b"LABEL")  # while the input is still open
    assert process.communicate()[1].startswith(b"2,100 document(s)")


def test_predicting_imports_no_heavy_package():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "classify", SAMPLE],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "sklearn", "pandas", "spacy", "rich", "jinja2", "joblib", "lxml", "matplotlib"}
