"""InPage, PDF, RTF, Word, e-mail, feeds and Parquet."""

import datetime
import io
import random
import re
import zipfile
from collections import Counter
from email.message import EmailMessage

import pyarrow
import pyarrow.parquet
import pytest

from tests.files.builders import inpage, old_codes, pdf
from tests.files.test_tables import read
from tests.support import COMMERCE, SAMPLE, SPORTS, run, shared
from urdutc import InputError, Preprocessor, read_corpus
from urdutc.files.options import ReadOptions
from urdutc.files.reading import read_stream

PROSE = "ڈالر کی قیمت میں کمی ہوئی۔"
LINES = [line for document in read_corpus(SAMPLE / "sports") for line in document.text.split("\n")]
DOTTED = "بپتٹجچخذزشضغفقنیکگ"


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize("stream", ["InPage100", "InPage200", "InPage300"])
def test_inpage(tmp_path, stream):
    data = inpage([["12"], [], [SPORTS, *[None] * (stream != "InPage300"), PROSE]], stream)
    assert texts(read(tmp_path, "a.inp", data)) == [f"12\n\n{SPORTS}\n{PROSE}"]
    assert [(d.id[-6:], d.text) for d in read(tmp_path, "a.B01", data, stories=True)] == [
        (".B01:1", "12"),
        (".B01:2", f"{SPORTS}\n{PROSE}"),
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("گءی علماء", "گئی علماء"),
        ("مےں ہے", "میں ہے"),
        ("ا\u0653ج کوی\u0654ی", "آج کوئی"),
        ("سن ۵۱۰۲ T20", "سن ۲۰۱۵ T20"),
    ],
    ids=["hamza", "yeh", "signs", "digits"],
)
def test_inpages_text_export_and_typists_ways(tmp_path, typed, meant):
    assert texts(read(tmp_path, "a.txt", old_codes(f"{SPORTS}\r\n{typed}\r\n"))) == [f"{SPORTS}\n{meant}"]


@pytest.mark.parametrize(
    ("name", "sound"),
    [
        ("a.inp", inpage([[SPORTS] * 3])),
        ("a.inp", inpage([[SPORTS]], "InPage300")),
        ("a.pdf", pdf([SPORTS], spans=True, unmapped="ک")),
    ],
    ids=["old", "new", "pdf"],
)
def test_a_damaged_file_gets_a_message(name, sound):
    rng, kinds = random.Random(0), Counter()
    for _ in range(300):
        data = bytearray(sound[: rng.choice([len(sound), len(sound), rng.randrange(8, len(sound))])])
        for _ in range(rng.randint(1, 6)):
            start = rng.randrange(8, rng.choice([min(100, len(data)), len(data)]) + 1)
            data[start : start + 4] = rng.choice([b"\xff\xff\xff\x7f", bytes(4), rng.randbytes(4)])
        [item] = read_stream(name, lambda data=data: io.BytesIO(data), ReadOptions())
        kinds[type(item).__name__] += 1
        assert hasattr(item, "text") or item.message.startswith(name)
    assert kinds["Unreadable"] > 50 and kinds["Document"] > 0


def test_a_real_inpage_file_agrees_with_the_reference():
    ours, theirs = (
        Counter(Preprocessor(stopwords="none")(read_corpus(shared(f"formats/inpage/story.{ending}"))[0].text))
        for ending in ("inp", "txt")
    )
    assert (ours & theirs).total() >= 0.999 * max(ours.total(), theirs.total())


def test_pdf_by_its_fonts_or_its_spans(tmp_path):
    lines = [SPORTS, "ٹیم نے PSL میں 25 رنز بنائے"]
    assert texts(read(tmp_path, "a.pdf", pdf(lines, [PROSE], spans=True, unmapped=DOTTED))) == [
        "\n".join([*lines, PROSE])
    ]
    assert read(tmp_path, "a.pdf", pdf([SPORTS]))[0].text == SPORTS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(LINES, font="ABCDEF+NOORIN01"), r"ligature fonts.*Give the \.inp"),
        (pdf(LINES, unmapped=DOTTED), "which letter each glyph stands for.*made from"),
        (pdf([re.sub(f"[{DOTTED}]", "", line) for line in LINES]), "letters lost"),
        (pdf([line[::-1] for line in LINES]), "backwards"),
        (pdf([]), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pdf_that_gives_rubbish_is_refused(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "a.pdf", data)


def test_one_bad_page_is_passed_over_and_named(tmp_path, caplog):
    assert texts(read(tmp_path, "a.pdf", pdf([SPORTS], [line[::-1] for line in LINES], [PROSE]))) == [
        f"{SPORTS}\n{PROSE}"
    ]
    assert "1 page(s), starting at page 2" in caplog.text


def test_real_pdfs():
    truth = read_corpus(shared("formats/pdf/chromium.txt"))[0].text.split()
    for name in ("chromium-naskh", "chromium-nastaliq"):
        assert read_corpus(shared(f"formats/pdf/{name}.pdf"))[0].text.split() == truth
    assert "آکسیجن" in read_corpus(shared("formats/pdf/libreoffice-naskh.pdf"))[0].text
    for name, cause in (("xetex-page", "which letter each glyph"), ("inpage-noori-page", r"\.inp")):
        with pytest.raises(InputError, match=cause):
            read_corpus(shared(f"formats/pdf/{name}.pdf"))


def test_rtf_takes_the_code_page_of_its_font(tmp_path):
    body = "".join(r"\u1740?" if letter == "ی" else rf"\'{letter.encode('cp1256').hex()}" for letter in SPORTS)
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset178 Arial;}}"
    assert texts(read(tmp_path, "a.doc", rf"{{\rtf1\ansi\ansicpg1252{fonts}\uc1\f1 {body}\par}}")) == [SPORTS]


def test_word_gives_each_word_once_and_apart(tmp_path):
    def words(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    box = f"<w:txbxContent><w:p>{words('box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{words('one')}<w:cr/>{words('two')}<m:Choice>{box}</m:Choice><m:Fallback>{box}</m:Fallback>{words('three')}"
        f"</w:p><w:p><w:moveFrom>{words('moved')}</w:moveFrom></w:p><w:p><w:moveTo>{words('moved')}</w:moveTo></w:p>"
    )
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        for name, content in (("document2", body), ("footnotes", f"<w:p>{words('نوٹ')}</w:p>")):
            archive.writestr(f"word/{name}.xml", f'<w:x xmlns:w="w" xmlns:m="m">{content}</w:x>')
    assert read_corpus(tmp_path / "a.docx", encoding="cp1256")[0].text.split() == "one two box three moved نوٹ".split()


def message(text, **content):
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = COMMERCE, "Mon, 01 Jan 2024 02:00:00 +0500"
    mail.set_content(text, **content)
    return mail


def test_mail_and_a_mailbox_of_mixed_encodings(tmp_path, caplog):
    windows = SPORTS.replace("ی", "ي")
    mails = [
        message(SPORTS, cte="base64"),
        message(windows, charset="cp1256", cte="8bit"),
        message(f"<style>p {{}}</style><p>{SPORTS}</p>", subtype="html", cte="quoted-printable"),
        message(f"{SPORTS}\nFrom here on", cte="8bit"),
    ]
    mails[0].add_attachment(b"x", "image", "png", filename="a.png")
    [document] = read(tmp_path, "saved", mails[0].as_bytes())
    assert (document.title, document.text, document.meta["date"][:10]) == (COMMERCE, SPORTS, "2024-01-01")
    assert "a.png" in caplog.text
    mailbox = b"".join(b"From a@example.org Mon Jan  1 02:00:00 2024\n" + mail.as_bytes() + b"\n" for mail in mails)
    assert texts(read(tmp_path, "Inbox", mailbox)) == [SPORTS, windows, SPORTS, f"{SPORTS}\nFrom here on"]


def test_feeds_are_read_as_feeds(tmp_path, caplog):
    def post(number, kind, more=""):
        content = f"<content:encoded><![CDATA[<!-- wp:paragraph --><p>{SPORTS}</p>]]></content:encoded>"
        fields = f"<wp:post_id>{number}</wp:post_id><wp:post_type>{kind}</wp:post_type>"
        return f"<item><title>{COMMERCE}</title><description/>{content}{fields}{more}</item>"

    tags = '<category domain="category">کھیل</category><category domain="post_tag">لاہور</category>'
    spaces = 'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wp="http://wordpress.org/export/1.2/"'
    posts = post(7, "post", tags) + post(8, "attachment")
    export = f'<rss version="2.0" {spaces}><channel><title>x</title>{posts}</channel></rss>'
    assert [(d.id, d.title, d.text, d.labels) for d in read(tmp_path, "a.xml", export)] == [
        ("7", COMMERCE, SPORTS, ["کھیل"])
    ]
    assert "1 item(s) that are not posts or pages: attachment" in caplog.text
    entries = "".join(
        f'<entry><id>{name}</id><category term="site"/><category term="{name}"/><summary>{SPORTS}</summary>'
        '<link href="a"/><link href="b"/></entry>'
        for name in "ab"
    )
    atom = f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
    assert [(d.text, d.labels) for d in read(tmp_path, "a.xml", atom.encode("utf-16"))] == [
        (SPORTS, ["a"]),
        (SPORTS, ["b"]),
    ]
    with pytest.raises(InputError, match="not well-formed"):
        read(tmp_path, "a.rss", export[:-40])


def test_a_real_feed():
    assert len(read_corpus(shared("pages/bbc_urdu_2014-03_atom.xml"))) == 53


def test_parquet_in_and_out_keeps_the_types(tmp_path):
    columns = {
        "id": [1, 2],
        "text": [SPORTS, None],
        "when": [datetime.datetime(2020, 1, 2, 3), None],
        "tags": [["a"], []],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    run("classify", tmp_path / "a.parquet", "--keep-columns", "--model", "topics", "-o", tmp_path / "b.parquet")
    written = pyarrow.parquet.read_table(tmp_path / "b.parquet").to_pydict()
    assert {name: written[name] for name in columns} == columns
    assert (written["urdutc_labels"], written["urdutc_reason"]) == ([["sport"], []], [None, "empty"])
    with pytest.raises(InputError, match="cut short or damaged"):
        read(tmp_path, "c.parquet", (tmp_path / "a.parquet").read_bytes()[:-20])
