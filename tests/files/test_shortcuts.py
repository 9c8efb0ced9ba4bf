"""Reading in blocks, or in worker processes, gives what plain reading does."""

import csv
import io
import json
import pickle
import random

import pytest

from tests.support import SAMPLE, SPORTS, invented, run
from urdutc.documents import Document, TextBlock
from urdutc.files import blocks
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_paths
from urdutc.files.small_files import read_large_files

TEXTS = [document.text for document in invented(50, words=6)]
ODD_LINES = [
    *(b"", b"  ", b"{broken", b'"a string"', b"\xff\xfe bad", b"a\rb", b"x" * 20_000, b"\xef\xbb\xbfa", b"??? ?? ????"),
    *(b'{"body": "x", "more": {"a": 1}}', b'{"story": NaN}', b'{"story": ["a", "b"]}', b'{"story": "\\ud800"}'),
    *(b'{"story": "<p>a</p>", "id": " "}', b'{"story": " a ", "id": 1.0}', b'{"story": "a", "id": true}'),
    *(b'{"story": "a", "id": 123456789012345678901234567890}', b'{"story": "a", "headline": null}'),
    *(b'{"story": "a", "text": "b"}', b'{"story": "a"} {"story": "b"}', b'{"story": "???? ?? ????"}'),
    b'{"story": "a", "id": ' + b"[" * 200 + b"]" * 200 + b"}",
    *(b"id,headline,story", b"story,id,headline", b"1,a", b"1,a,b,c d e f", b",,", b' ,<b>a</b>," b "'),
]


def read(path, **settings):
    """Each document's id and text, or its error; the messages; and the number of blocks."""
    said, found, count = [], [], 0
    for part in read_paths([path], ReadOptions(**settings, note=said.append, warn=said.append)):
        if isinstance(part, TextBlock):
            found += zip(part.ids, part.texts, strict=True)
            count += 1
        else:
            found.append((part.id, part.full_text if isinstance(part, Document) else part))
    return found, said, count


def ordinary_line(kind, number, text):
    if kind == "csv":
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="").writerow([number, "سرخی", text])
        return buffer.getvalue().encode()
    record = {"id": number, "headline": "سرخی", "story": text}
    return (text if kind == "txt" else json.dumps(record, ensure_ascii=number % 2)).encode()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["jsonl", "txt", "csv"])
def test_blocks_give_what_single_documents_do(kind, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "_RUN_BYTES", 2000)
    rng, lines = random.Random(seed), [b"id,headline,story"] if kind == "csv" else []
    for odd in rng.sample(ODD_LINES, len(ODD_LINES)):
        lines += [*(ordinary_line(kind, len(lines) + n, rng.choice(TEXTS)) for n in range(410)), odd]
    path, ending = tmp_path / f"in.{kind}", rng.choice([b"\n", b"\r\n"])
    path.write_bytes(rng.choice([b"", b"\xef\xbb\xbf"]) + ending.join(lines) + rng.choice([b"", ending]))
    *in_blocks, count = read(path, lines=kind == "txt", encoding="utf-8", in_blocks=True)
    assert count and (*in_blocks, 0) == read(path, lines=kind == "txt", encoding="utf-8")


@pytest.mark.parametrize(("encoding", "ending"), [("utf-16", "\n"), ("utf-8", "\r")])
def test_other_encodings_and_line_ends_are_read_line_by_line(encoding, ending, tmp_path):
    (tmp_path / "a.txt").write_bytes(ending.join(TEXTS * 20).encode(encoding))
    assert read(tmp_path / "a.txt", lines=True, in_blocks=True) == read(tmp_path / "a.txt", lines=True)


def test_a_worker_reads_each_small_file():
    files = pickle.loads(pickle.dumps(list(read_large_files([str(SAMPLE)], ReadOptions()))))
    assert [(d.id, d.full_text) for file in files for d in file.read([])] == read(SAMPLE)[0]


def test_a_changed_file_is_not_visible_and_a_lost_one_is_reported(tmp_path):
    (tmp_path / "a.txt").write_text(SPORTS, encoding="utf-8")
    [file] = read_large_files([str(tmp_path)], ReadOptions())
    loaded = file.loaded()
    assert file.is_visible()
    (tmp_path / "a.txt").unlink()
    assert not file.is_visible() and loaded.is_visible()
    assert [item.text for item in loaded.read([])] == [SPORTS]
    assert "no such file" in next(file.read([])).message


@pytest.mark.parametrize("options", [["--keep-columns"], ["--format", "jsonl"]])
def test_two_jobs_give_the_same_rows_and_messages(options, tmp_path):
    lines = [json.dumps({"text": text, "date": "2024-05-06"}) for text in TEXTS * 60]
    lines[9000] = "{broken"
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    (tmp_path / "small.jsonl").write_text("\n".join(lines[8990:9010]))
    arguments = ["classify", "--text", SPORTS, *tmp_path.iterdir(), tmp_path / "gone", SAMPLE, *options]
    one, two = (run(*arguments, "--jobs", jobs, code=1) for jobs in (1, 2))
    assert one.stdout == two.stdout
    assert sorted(one.stderr.splitlines()) == sorted(two.stderr.splitlines())
