import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

import pytest

from tests.support import COMMERCE, SAMPLE, SPORTS, invented, shared
from urdutc import InputError, read_corpus
from urdutc.files import archives
from urdutc.files.options import MAX_DOCUMENT
from urdutc.files.writing import write_corpus

WINDOWS_TEXT = SPORTS.replace("ی", "ي")


def contents(documents):
    return sorted((document.label, " ".join(document.full_text.split())) for document in documents)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(f"{WINDOWS_TEXT}\r\n\r\n{WINDOWS_TEXT}\r\n".encode(encoding))
    assert read_corpus(tmp_path / "a.txt")[0].text == f"{WINDOWS_TEXT}\n\n{WINDOWS_TEXT}"
    assert [d.text for d in read_corpus(tmp_path / "a.txt", lines=True)] == [WINDOWS_TEXT, "", WINDOWS_TEXT]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", SPORTS.encode("ascii", "replace"), r"saved as '\?'"),
        ("a.txt", SPORTS.encode().decode("latin-1").encode(), "UTF-8 was read as Windows-1252"),
        ("a.txt", SPORTS.encode().decode("cp1256").encode(), "UTF-8 was read as Windows-1256"),
        ("a.txt", WINDOWS_TEXT.encode("cp1256").decode("latin-1").encode(), "Windows-1256 was read as"),
        ("a.txt", SPORTS.encode("cp1256", "replace"), "every yeh was saved as"),
        ("a.xls", b"<table><tr><td>x</td></tr></table>", "web page or XML"),
        ("a.txt", b"%PDF-1.7", "is cut short"),
        ("a.dat", b"Rar!\x1a\x07\x01\x00", "RAR.*Unpack it"),
        ("a.inp", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "InPage"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "binary Word"),
        ("a.png", bytes(range(256)), "binary file"),
        ("a.gz", gzip.compress(SPORTS.encode() * 50)[:-12], "cut short"),
        ("a.json", b"[{" + b'"a":{' * 5000 + b"}" * 5001 + b"]", "nested more than 100"),
        ("a.xml", b"<a>" * 150 + b"</a>" * 150, "nested more than 100"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("a.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x"))))), "layers deep"),
        ("a.gz", gzip.compress(b"x" * (MAX_DOCUMENT + 1), 1), "limit of 32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cant_be_read_names_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_corpus(tmp_path / name)


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar", "bztar"])
def test_an_archive_reads_like_its_folder(tmp_path, kind):
    packed = shutil.make_archive(tmp_path / "sample", kind, SAMPLE.parent, SAMPLE.name)
    assert contents(read_corpus(packed)) == contents(read_corpus(SAMPLE))


def test_no_member_is_written_out_and_links_are_not_followed(tmp_path):
    (tmp_path / "inside").mkdir()
    with tarfile.open(tmp_path / "inside/a.tar", "w") as archive:
        entry, link = tarfile.TarInfo("../escaped.txt"), tarfile.TarInfo("link.txt")
        entry.size, link.type, link.linkname = len(SPORTS.encode()), tarfile.SYMTYPE, "../escaped.txt"
        archive.addfile(entry, io.BytesIO(SPORTS.encode()))
        archive.addfile(link)
    errors = []
    assert [d.text for d in read_corpus(tmp_path / "inside/a.tar", on_error=errors.append)] == [SPORTS]
    assert "link" in errors[0]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tar", "inside"]


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION", 100_000)
    (tmp_path / "a.xz").write_bytes(lzma.compress(b"x" * 10**6))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"x" * 10**6)
    for name in ("a.xz", "a.zip"):
        with pytest.raises(InputError, match="unpacks to over"):
            read_corpus(tmp_path / name)


def test_folders_give_class_and_outlet_and_hidden_files_are_passed_over(tmp_path):
    for name in ("jang/Sports/train/2024/01/1.txt", "jang/Sports/.~lock.1.txt#", "README.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(SPORTS, encoding="utf-8")
    assert [(d.label, d.meta["outlet"]) for d in read_corpus(tmp_path)] == [("sports", "jang")]


def test_word_document(tmp_path):
    body = f"<w:p><w:t>{SPORTS[:7]}</w:t><w:t>{SPORTS[7:]}</w:t></w:p><w:p><w:t>{COMMERCE}</w:t></w:p>"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>')
    assert read_corpus(tmp_path / "a.docx")[0].text == f"{SPORTS}\n{COMMERCE}"


def test_saved_page_gives_the_article_not_the_menus(tmp_path):
    story = "".join(f"<p>{document.text}</p>" for document in read_corpus(SAMPLE / "sports"))
    page = f"<body><nav><a href='/b'>کاروبار</a></nav><article><h1>{SPORTS}</h1>{story}</article><footer>حقوق</footer>"
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    [document] = read_corpus(tmp_path / "a.html")
    assert document.title == SPORTS
    assert "ہاکی" in document.text
    assert not any(word in document.text for word in ("کاروبار", "حقوق", SPORTS))


def test_text_wrapped_inside_words_is_joined(tmp_path):
    body = " ".join([COMMERCE] * 6)
    blocks = [
        "\n".join(t[i : i + 70].rjust(70) for i in range(0, len(t), 70))
        for t in (SPORTS, "Tue, 06 Sep 2016 14:05:51 +0500", body)
    ]
    (tmp_path / "a.doc").write_bytes((" \n" + "\n\r\n  \n".join(blocks) + "\n\r\n").encode())
    [document] = read_corpus(tmp_path / "a.doc")
    assert (document.title, document.text, document.meta["date"]) == (SPORTS, body, "2016-09-06")


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.tsv", "a.ft", "a.xlsx", "a.parquet", "folders"])
def test_what_is_written_reads_back(tmp_path, name):
    write_corpus(invented(3), tmp_path / name)
    assert contents(read_corpus(tmp_path / name)) == contents(invented(3))


def test_labels_cant_lead_out_of_the_folder_and_arff_is_escaped(tmp_path):
    documents = invented(1)[:1]
    documents[0].label, documents[0].title, documents[0].text = "../it's", "", "a\\b\nc"
    write_corpus(documents, tmp_path / "out")
    write_corpus(documents, tmp_path / "a.arff")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["_._it's"]
    assert (tmp_path / "a.arff").read_text().endswith("@data\n'a\\\\b c','../it\\'s'\n")


@pytest.mark.parametrize(
    ("name", "count", "label"),
    [
        ("Health.xlsx", 2202, "health"),
        ("2021-04-03.csv", 652, None),
        ("geo_articles.csv", 300, "sports"),
        ("0546.xml", 1, "national"),
        ("100.txt", 1, None),
    ],
)
def test_real_files(name, count, label):
    documents = read_corpus(shared(f"messy/{name}"))
    assert (len(documents), documents[0].label) == (count, label)
    assert documents[0].text and "<" not in documents[0].text


def test_fasttext_whose_first_line_has_no_label(tmp_path):
    (tmp_path / "a.txt").write_text(f"{SPORTS}\n__label__a {SPORTS}\n", encoding="utf-8")
    assert [document.label for document in read_corpus(tmp_path / "a.txt")] == [None, "a"]
