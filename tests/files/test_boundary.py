"""One bad file never stops a run."""

import io
import os
import random
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

from tests.files.builders import pdf
from tests.support import COMMERCE, SPORTS, json_rows, run
from urdutc.files import isolation
from urdutc.files.formats import plain
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream

MAIL = f"Subject: s\nMIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n\n{SPORTS}\n"
SLOW_MAIL = MAIL.replace("; charset", ";" * 90_000 + "charset")


def items(name, data):
    data = data.encode() if isinstance(data, str) else data
    return list(read_stream(name, lambda: io.BytesIO(data), ReadOptions()))


def parquet(**columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file, compression="zstd")
    return file.getvalue()


def test_a_message_that_passes_the_time_limit_costs_only_itself(monkeypatch):
    monkeypatch.setattr(isolation, "FREE_SECONDS", 0.5)
    first, slow, last = items("a.mbox", "".join(f"From \n{each}\n" for each in (MAIL, SLOW_MAIL, MAIL)))
    assert (
        first.text == last.text == SPORTS
        and "a.mbox:2: reading one part of it takes more than the limit" in slow.message
    )


def test_a_file_that_passes_the_memory_limit_is_refused_and_the_next_is_read(monkeypatch):
    long_text = pyarrow.DictionaryArray.from_arrays(pyarrow.array([0] * 1000, "int32"), [os.urandom(500_000).hex()])
    monkeypatch.setattr(isolation, "FREE_MEMORY", 150 << 20)
    monkeypatch.setattr(isolation, "_MEMORY_PER_BYTE", 0)
    [refused] = items("a.parquet", parquet(text=long_text))
    assert "more than the limit of 150 MB of memory" in refused.message and items("a.eml", MAIL)[0].text == SPORTS


def test_a_dictionary_column_and_impossible_times_are_read():
    texts = pyarrow.array([f"{SPORTS} {number}" for number in range(60_000)]).dictionary_encode()
    assert [item.text for item in items("a.parquet", parquet(text=texts))] == texts.to_pylist()
    for kind in (pyarrow.timestamp("ms", "Asia/Nowhere"), pyarrow.timestamp("s"), pyarrow.date32()):
        value = 2**30 if kind == pyarrow.date32() else 2**42
        assert items("a.parquet", parquet(text=[SPORTS], date=pyarrow.array([value], kind)))[0].text == SPORTS


def test_a_librarys_failure_is_the_files_row_and_the_run_goes_on(tmp_path):
    twice = pyarrow.StructArray.from_arrays([pyarrow.array([1])] * 2, ["a", "a"])
    (tmp_path / "a.parquet").write_bytes(parquet(text=[SPORTS], extra=twice))
    (tmp_path / "b.eml").write_text(f"Date: 1 Jan 2024 00:00 +{'9' * 25}\n{MAIL}", encoding="utf-8")
    done = run("classify", tmp_path, "--format", "jsonl", code=1)
    assert [row["label"] or row["reason"] for row in json_rows(done.stdout)] == ["unreadable", "sports"]
    assert "duplicate field names" in done.stderr and "Traceback" not in done.stderr


def test_a_bug_of_ours_stays_a_bug_here_and_in_the_worker(monkeypatch):
    monkeypatch.setattr(plain, "_HEADLINE", None)
    with pytest.raises(AttributeError):
        items("a.txt", f"{SPORTS}\n" * 6)
    with pytest.raises(RuntimeError, match="TypeError"):
        list(isolation.isolated("mail", 0, None))


def test_the_worker_is_used_again_and_replaced_if_it_has_died():
    items("a.eml", MAIL)
    worker = isolation._idle[-1]
    items("a.eml", MAIL)
    assert isolation._idle[-1] is worker
    worker._kill()
    assert items("a.eml", MAIL)[0].text == SPORTS


def docx():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", f'<w:x xmlns:w="w"><w:p><w:t>{SPORTS}</w:t></w:p></w:x>')
    return file.getvalue()


SOUND = {
    "a.rtf": r"{\rtf1\ansi\ansicpg1256\deff0{\fonttbl{\f0\fcharset178 A;}}\uc1 \u1657?\u1740? \'e3{\*\x y}{\pict\bin2 ab}{\footnote z}{\upr{a}{\*\ud{b}}}\par}",  # noqa: E501
    "a.mbox": f"From \n{MAIL}\nFrom \nContent-Type: multipart/mixed; boundary=B\n\n--B\n{MAIL}--B--\n",
    "a.rss": f"<rss><channel>{f'<item><title>a</title><category>b</category><description><![CDATA[{SPORTS}]]></description></item>' * 2}</channel></rss>",  # noqa: E501
    "a.xml": f'<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/"><contentSet><inlineData>{SPORTS}</inlineData></contentSet></newsItem>',
    "a.json": f'[{{"uri": "u", "bodies": [{{"value": "{SPORTS}"}}], "subjects": [{{"name": "a"}}]}}, {{"data": {{"text": "{COMMERCE}"}}, "annotations": [{{"result": [{{"value": {{"choices": ["a"]}}}}]}}]}}]',  # noqa: E501
    "a.pdf": pdf(
        [SPORTS, COMMERCE],
        spans=True,
        unmapped="ک",
        layout=lambda a, b: (f"q 1 0 0 1 9 9 cm BT /F 9 Tf 9 TL 5 5 Td {a} T* ET Q /X Do", f"BT /F 9 Tf {b} ET"),
    ),
    "a.parquet": parquet(text=[SPORTS] * 3, tags=[["a"]] * 3),
    "a.docx": docx(),
}


@pytest.mark.parametrize("name", SOUND)
def test_fuzzed_files_give_documents_or_messages(name):
    sound = SOUND[name].encode() if isinstance(SOUND[name], str) else SOUND[name]
    chance = random.Random(0)
    assert all(item.text for item in items(name, sound))
    for _ in range(int(os.environ.get("URDUTC_FUZZ_ROUNDS", 150))):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 4)):
            start, other = chance.randrange(5, len(data)), chance.randrange(len(data))
            size = chance.choice([1, 1, 2, 8])
            data[start : start + size] = chance.choice([chance.randbytes(size), data[other : other + size].ljust(size)])
        for item in items(name, bytes(data)):
            assert hasattr(item, "text") or item.message.startswith(name)
