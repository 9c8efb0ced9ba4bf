import json
import pickle
import random

import pytest

from tests.support import SAMPLE, SPORTS, invented, run
from urdutc.files import spans
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_paths

TEXTS = [document.text for document in invented(50, words=6)]


def by_spans(path, loaded=False, **settings):
    """The items, the messages and the number of spans, with each span sent as it would be to a worker."""
    items, said, count = [], [], 0
    options = ReadOptions(**settings, note=lambda m: said.append(("note", m)), warn=lambda m: said.append(("warn", m)))
    for found in spans.read_in_spans([str(path)], options):
        if isinstance(found, spans.Span):
            count += 1
            items += pickle.loads(pickle.dumps(found.loaded() if loaded else found)).read(said)
        else:
            items.append(found)
    return items, [entry for entry in said if entry[0] != "fail"], count


def by_one_reader(path, **settings):
    said = []
    options = ReadOptions(**settings, note=lambda m: said.append(("note", m)), warn=lambda m: said.append(("warn", m)))
    return list(read_paths([path], options)), said


@pytest.fixture(autouse=True)
def small_files_are_cut(monkeypatch):
    monkeypatch.setattr(spans, "SMALL_FILE", 100_000)


@pytest.mark.parametrize("seed", range(6))
def test_spans_give_what_one_reader_does(seed, tmp_path):
    rng, is_json = random.Random(seed), seed % 3 > 0
    odd = [b"", b"  ", b"{broken", b'"a string"', b"\xff\xfe bad", b'{"body": "x", "more": {"a": 1}}', b"a\rb"]

    def line(number):
        text = rng.choice(TEXTS)
        sound = json.dumps({"headline": "سرخی", "story": text}, ensure_ascii=seed == 1) if is_json else text
        return rng.choice(odd) if number > 1500 and rng.random() < 0.03 else sound.encode()

    path, ending = tmp_path / ("in.jsonl" if is_json else "in.txt"), rng.choice([b"\n", b"\r\n"])
    path.write_bytes(
        rng.choice([b"", b"\xef\xbb\xbf"]) + ending.join(map(line, range(9000))) + rng.choice([b"", ending])
    )
    *result, count = by_spans(path, loaded=seed == 2, lines=not is_json)
    assert count > 2 and tuple(result) == by_one_reader(path, lines=not is_json)


@pytest.mark.parametrize(
    ("name", "encoding", "ending"), [("a.txt", "utf-16", "\n"), ("a.txt", "utf-8", "\r"), ("a.csv", "utf-8", "\n")]
)
def test_what_cannot_be_cut_is_read_whole(name, encoding, ending, tmp_path):
    (tmp_path / name).write_bytes(ending.join(["text", *TEXTS * 20]).encode(encoding))
    assert by_spans(tmp_path / name, lines=True) == (*by_one_reader(tmp_path / name, lines=True), 0)


def test_each_small_file_is_a_span():
    items, _, count = by_spans(SAMPLE)
    assert [(d.id, d.text) for d in items] == [(d.id, d.text) for d in by_one_reader(SAMPLE)[0]]
    assert count == len(items)


def test_a_changed_file_is_not_visible_and_a_lost_one_is_reported(tmp_path):
    (tmp_path / "a.txt").write_text(SPORTS, encoding="utf-8")
    [span] = spans.read_in_spans([str(tmp_path)], ReadOptions())
    loaded = span.loaded()
    assert span.is_visible()
    (tmp_path / "a.txt").unlink()
    assert not span.is_visible() and loaded.is_visible()
    assert [item.text for item in loaded.read([])] == [SPORTS]
    assert "no such file" in next(span.read([])).message


def test_a_file_may_grow_while_it_is_read_but_another_is_never_taken_for_it(tmp_path):
    path, other = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    lines = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS * 100)
    path.write_text(lines)
    found = list(spans.read_in_spans([str(path)], ReadOptions()))
    with path.open("a") as file:
        file.write(lines)
    assert len(found) > 1 and [item.text for span in found for item in span.read([])] == TEXTS * 100
    other.write_text(lines * 3)
    other.replace(path)
    for span in found:
        [item] = span.loaded().read([])
        assert "changed or removed while it was read" in item.message


def test_two_jobs_give_the_same_rows_and_messages(tmp_path):
    lines = [json.dumps({"text": text, "date": "2024-05-06"}) for text in TEXTS * 60]
    lines[9000] = "{broken"
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    arguments = ["classify", "--text", SPORTS, tmp_path / "in.jsonl", tmp_path / "gone", SAMPLE, "--keep-columns"]
    one, two = (run(*arguments, "--jobs", jobs, code=1) for jobs in (1, 2))
    assert one.stdout == two.stdout
    assert sorted(one.stderr.splitlines()) == sorted(two.stderr.splitlines())
