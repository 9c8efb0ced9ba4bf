"""What an unattended run needs: a tally, a summary, a live pipe, and a workbook for the morning."""

import hashlib
import json
import select
import shutil
import signal
import subprocess
from collections import Counter

import openpyxl
import pytest
from lxml import html

import urdutc
from tests.desk.support import as_csv
from tests.support import COMMAND, COMMERCE, ENGLISH, ROOT, SAMPLE, SPORTS, invented, json_rows, run
from urdutc.files.writing import write_jsonl

STORIES = [
    {"title": "ٹیم کی جیت", "text": SPORTS, "date": "2024-01-31T23:00:00+05:00"},
    {"title": "", "text": SPORTS, "date": "2024-03-01"},
    {"title": "=1+1", "text": COMMERCE, "date": "5 March 2024"},
    {"title": "", "text": ENGLISH, "date": "2024-03-09"},
    {"title": "", "text": "", "date": "soon"},
]


@pytest.fixture
def night(tmp_path):
    path = tmp_path / "night.jsonl"
    path.write_text("".join(json.dumps(story) + "\n" for story in STORIES))
    return path


def test_a_run_ends_with_its_tally(night):
    assert run("classify", night).stderr.splitlines()[-5:] == [
        "5 document(s): 3 labelled, 2 declined.",
        "  2  sports",
        "  1  commerce",
        "  1  (empty)",
        "  1  (not_urdu)",
    ]


def test_a_broken_feed_can_be_made_a_failure(night, tmp_path):
    run("classify", night, "--max-declined", 0.4)
    summary = tmp_path / "s.json"
    done = run("classify", night, "--max-declined", 0.39, "--format", "jsonl", "--summary", summary, code=1)
    assert "40.0% of the documents were declined" in done.stderr
    assert len(json_rows(done.stdout)) == json.loads(summary.read_text())["documents"] == 5
    assert "no document" in run("classify", "--lines", "--max-declined", 1, code=1).stderr


def test_the_summary_as_json(night, tmp_path):
    run("classify", night, "--summary", tmp_path / "s.json")
    summary = json.loads((tmp_path / "s.json").read_text())
    model = hashlib.sha256((ROOT / "resources" / "news.urdutc").read_bytes()).hexdigest()
    assert summary["model"] == {"name": "news", "sha256": model}
    assert summary["labels"] == {"sports": 2, "commerce": 1, "entertainment": 0, "other": 0, "politics": 0}
    assert summary["declined"] == {"empty": 1, "not_urdu": 1}
    assert summary["months"] == {
        "2024-01": {"labels": {"sports": 1}, "declined": 0},
        "2024-03": {"labels": {"sports": 1, "commerce": 1}, "declined": 1},
    }
    assert summary["undated"] == 1


def test_the_summary_as_a_page_keeps_labels_as_text(night, tmp_path):
    documents = invented(10, labels=["sports", "commerce"])
    model = urdutc.train([d.text for d in documents], [f"<b>{d.label}" for d in documents])
    model.save(tmp_path / "mine.urdutc")
    run("classify", night, "--model", tmp_path / "mine.urdutc", "--summary", tmp_path / "s.html")
    page = html.fromstring((tmp_path / "s.html").read_text(encoding="utf-8"))
    assert not page.xpath("//bdi//b") and "mine.urdutc" in page.text_content()
    bars = page.xpath("//figure[figcaption/b/bdi='<b>sports']/div/span/@title")
    assert bars == ["Jan 2024: 1", "Feb 2024: 0", "Mar 2024: 1"]


def test_the_summary_shows_which_tags_grew_and_leaves_out_a_mistyped_year(tmp_path):
    rows = [
        [SPORTS if day < 5 * month else COMMERCE, f"{day + 1:02}-{name}-24"]
        for month, name in enumerate(["Jan", "Feb", "Mar", "Apr"], 1)
        for day in range(25)
    ]
    (tmp_path / "a.csv").write_text(as_csv(["text", "when"], *rows, [SPORTS, "05-Mar-04"]), encoding="utf-8")
    options = ["classify", "a.csv", "--model", "topics", "--also", "tags", "--format", "jsonl", "--summary"]
    assert (
        "No document has a date in a column 'day'"
        in run(*options, "s.json", "--date-column", "day", cwd=tmp_path).stderr
    )
    run(*options, "s.html", "--date-column", "When", cwd=tmp_path)
    page = html.fromstring((tmp_path / "s.html").read_text(encoding="utf-8"))
    assert "Check these dates: 2004-03." in page.text_content()
    assert page.xpath("//table[@class='changes']//tr[td/bdi='cricket']//span/text()") == ["30.0% → 70.0% ▲"]
    assert page.xpath("//figure[figcaption/b/bdi='cricket']//small/text()") == ["Jan", "2024", "Feb", "Mar", "Apr"]

    labelled = json_rows(run(*options, "s.json", "--date-column", "when", "--precision", 0.9, cwd=tmp_path).stdout)
    summary = json.loads((tmp_path / "s.json").read_text())
    assert summary["also"]["tags"]["cricket"] == 51 and summary["also"]["tags"]["squash"] == 0
    assert summary["months"]["2024-02"]["also"]["tags"]["cricket"] == 10
    assert summary["mean_confidence"] == pytest.approx(sum(row["confidence"] for row in labelled) / 101, abs=1e-4)


@pytest.mark.parametrize("options", [[], ["--precision", 0.9]])
def test_a_monitor_sees_the_share_for_review(night, tmp_path, options):
    run("classify", night, "--summary", tmp_path / "s.json", *options)
    summary = json.loads((tmp_path / "s.json").read_text())
    assert (summary["precision"], summary["review_share"]) == (0.9, 0.4)


@pytest.mark.parametrize("options", ["--summary s.txt", "--summary a.json -o a.json", "--resume", "--max-declined nan"])
def test_wrong_usage(night, options):
    assert run("classify", night, *options.split(), code=2, cwd=night.parent).stdout == ""
    assert list(night.parent.iterdir()) == [night]


@pytest.mark.parametrize(
    ("options", "line"),
    [(["--lines"], SPORTS), (["--lines", "--jobs", "2"], SPORTS), ([], json.dumps({"text": SPORTS}))],
    ids=["lines", "jobs", "jsonl"],
)
def test_a_live_pipe_is_answered_while_it_is_open(options, line):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "classify", "-", "--format", "jsonl", *options], bufsize=0, **pipes) as process:
        for _ in range(3):
            process.stdin.write(f"{line}\n".encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["label"] == "sports"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
        errors = process.stderr.read().decode()
    assert "3 labelled" in errors and "Fatal" not in errors and "Traceback" not in errors


def test_the_workbook_is_for_an_editor(night, tmp_path):
    run("classify", night, "-o", tmp_path / "out.xlsx")
    stories, counts = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets
    hidden = {n for d in stories.column_dimensions.values() if d.hidden for n in range(d.min, d.max + 1)}
    header, *rows = ([cell.value for cell in row if cell.column not in hidden] for row in stories.iter_rows())
    assert header == ["id", "label", "confidence", "reason", "headline"]
    assert [(row[1], row[4]) for row in rows[:3]] == [
        ("sports", "ٹیم کی جیت"),
        ("sports", SPORTS),
        ("commerce", "=1+1"),
    ]
    assert stories["J4"].data_type == "s" and stories["E1"].value == "score_commerce"
    assert stories.sheet_view.rightToLeft and stories.freeze_panes == "A2" and stories.auto_filter.ref == "A1:J6"
    assert stories.column_dimensions["J"].width > 40
    assert list(counts.values)[1:3] == [("sports", 2, 40), ("commerce", 1, 20)]
    assert list(counts.values)[-1] == ("All documents", 5, 100)


def test_the_sheet_of_counts_is_not_read_back_as_stories(tmp_path):
    write_jsonl(invented(1)[:1], tmp_path / "in.jsonl")
    run("classify", tmp_path / "in.jsonl", "--keep-columns", "-o", tmp_path / "out.xlsx")
    done = run("classify", tmp_path / "out.xlsx", "--format", "jsonl")
    assert len(json_rows(done.stdout)) == 1 and "skipped" not in done.stderr


@pytest.mark.parametrize("name", ["master.xlsx", "master.jsonl.gz", "master.jsonl"])
def test_a_truncated_file_never_costs_the_model(name, tmp_path):
    documents = sorted(invented(40), key=lambda document: document.label)
    write_jsonl(documents, tmp_path / "all.jsonl")
    write_jsonl(documents[30:50], tmp_path / "corrections.jsonl")
    master, model = tmp_path / name, tmp_path / "desk.urdutc"
    run("corpus", "convert", tmp_path / "all.jsonl", "-o", master)
    command = ["train", master, tmp_path / "corrections.jsonl", "-o", model]
    run(*command)
    before = model.read_bytes()
    master.write_bytes(master.read_bytes()[: master.stat().st_size * 2 // 5 + 7])
    assert "left as it was" in run(*command, code=1).stderr
    assert model.read_bytes() == before


def test_one_bad_row_does_not_stop_training(tmp_path):
    write_jsonl(invented(10), tmp_path / "in.jsonl")
    with (tmp_path / "in.jsonl").open("a") as file:
        file.write("{broken\n")
    (tmp_path / "m").write_text("old")
    run("train", tmp_path / "in.jsonl", "-o", tmp_path / "m", code=1)
    assert Counter(urdutc.load(tmp_path / "m").card["data"]["labels"]).total() == 40


def test_a_stray_photo_does_not_stop_retraining(tmp_path):
    corpus = shutil.copytree(SAMPLE, tmp_path / "corpus")
    shutil.copy(ROOT / "docs/page.png", corpus / "sports")
    (tmp_path / "m").write_text("old")
    assert "page.png" in run("train", corpus, "-o", tmp_path / "m", code=1).stderr
    assert "sports" in urdutc.load(tmp_path / "m").labels


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_live_feed_ends_with_its_summary(number, tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "classify", "--lines", "--format", "jsonl", "--summary", tmp_path / "s.json"]
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(f"{SPORTS}\n".encode())
        process.stdout.readline()
        process.send_signal(number)
        process.wait(60)
        assert b"1 labelled" in process.stderr.read()
    assert json.loads((tmp_path / "s.json").read_bytes())["labels"]["sports"] == 1


def test_a_score_on_a_models_own_labels_comes_with_a_warning(tmp_path):
    run("classify", SAMPLE, "--keep-columns", "-o", tmp_path / "sorted.csv")
    assert run("evaluate", tmp_path / "sorted.csv").stderr.count("'urdutc_label' has a model's labels") == 1
