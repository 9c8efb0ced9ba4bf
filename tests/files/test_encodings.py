import io
import random

import pytest

from tests.support import SAMPLE, SPORTS, run
from urdutc import Document, InputError, read_corpus
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream
from urdutc.files.source import HEAD_BYTES

WORDS = [word for document in read_corpus(SAMPLE) for word in document.text.split() if len(word) > 2]


def items(data, name="a.txt", **options):
    return list(read_stream(name, lambda: io.BytesIO(data), ReadOptions(**options)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256"])
@pytest.mark.parametrize("words", [1, 2, 5, 40])
def test_a_short_file_is_read_right_or_told_to_name_its_encoding(encoding, words):
    rng, refused = random.Random(words), 0
    for _ in range(100):
        data = " ".join(rng.choices(WORDS, k=words)).replace("ی", "ي").encode(encoding, "ignore")
        [item] = items(data)
        if isinstance(item, Document):
            assert item.text == data.decode(encoding)
        else:
            assert item.message.setting == "encoding"
            refused += 1
    assert refused <= (5 if (encoding, words) == ("cp1256", 1) else 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_wherever_the_head_is_cut(encoding, shift):
    text = "x" * shift + f"{SPORTS} 😊😊 " * (HEAD_BYTES // 40)
    assert items(text.encode(encoding))[0].text == text.strip()


@pytest.mark.parametrize("text", ["1,2;3|4\t5", "<a><b/></a> {}", "中文 हिन्दी 😊", "café"])
def test_sound_utf_8_is_read_whatever_it_holds(text):
    assert items(text.encode())[0].text == text


@pytest.mark.parametrize(
    "data",
    [
        SPORTS.encode() + b"\xff",
        b"a long English note about the match, " * 40 + "میچ".encode() + b"\xff",
        "Сборная выиграла матч в столице".encode("cp1251"),
        SPORTS.encode("utf-16-le")[:-1],
    ],
)
def test_what_cant_be_told_is_never_misread(data):
    [item] = items(data)
    assert item.message.setting == "encoding"


def test_a_bad_byte_names_the_option_and_with_it_fails_one_row(tmp_path):
    (tmp_path / "a.csv").write_bytes(f"text\n{SPORTS}\n".encode() + b"\xff" + f"{SPORTS}\n{SPORTS}\n".encode())
    assert "Name it with --encoding" in run("classify", tmp_path / "a.csv", code=1).stderr
    with pytest.raises(InputError, match="`encoding`"):
        read_corpus(tmp_path / "a.csv")
    done = run("classify", tmp_path / "a.csv", "--encoding", "utf-8", code=1)
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == ["sports", "(unreadable)", "sports"]


def test_windows_text_after_an_ascii_head_fails_its_row_and_names_the_option():
    *_, last = items(b"plain words\n" * (HEAD_BYTES // 10) + "خبر".encode("cp1256"), lines=True)
    assert last.message.setting == "encoding"
