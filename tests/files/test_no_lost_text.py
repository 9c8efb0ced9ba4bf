"""RTF, PDF, feeds, e-mail and wire copy, against their specifications."""

import io
import json
import shutil
import subprocess

import pypdf
import pytest

from tests.files.builders import pdf
from tests.files.test_tables import read
from tests.support import COMMERCE, SPORTS
from urdutc import InputError, read_corpus

THIRD = "ملک میں آج بارش کا امکان ہے"


IN_BYTES = "".join(rf"\'{byte:02x}" for byte in "کپتان کا گول".encode("cp1256"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (r"one {\pict\bin6 }}\u1{} two", "one two"),
        (rf"\deff1{{\fonttbl{{\f0\fcharset0 A;}}{{\f1\fcharset178 B;}}}}{IN_BYTES}", "کپتان کا گول"),
        (rf"\ansicpg1256{{\fonttbl{{\f0\fcharset1 A;}}}}\f0 {IN_BYTES}", "کپتان کا گول"),
        (
            r"one {\deleted x}\v y\v0 two{\footnote note} "
            r"{\shp{\*\shpinst{\sp{\sn a}{\sv b}}{\shptxt box}}{\shprslt box}}",
            "one two note box",
        ),
        (
            r"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}} a\cell b\row {\header page}{\*\unknown x}\{c\}",
            "link a b {c}",
        ),
        (
            r"{\uc2\u1657\'3f\'3f\u1740??\u1605 ab} {\uc0\u1657\u1740\u1605 } "
            r"\u-10179?\u-8704? {\upr{old}{\*\ud{new}}}",
            "ٹیم ٹیم 😀 new",
        ),
    ],
    ids=["picture", "default font", "default charset", "changes", "fields", "unicode"],
)
def test_rtf(tmp_path, body, words):
    assert read(tmp_path, "a.rtf", rf"{{\rtf1\ansi {body}}}")[0].text.split() == words.split()


def test_rtf_in_raw_bytes_and_cut_short(tmp_path):
    data = rb"{\rtf1\ansi\ansicpg1256 " + "کپتان کا گول".encode("cp1256")
    assert read(tmp_path, "a.rtf", data + b"}")[0].text == "کپتان کا گول"
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, "a.rtf", data)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_rtf_that_libreoffice_wrote(tmp_path):
    page = f'<meta charset="utf-8"><table><tr><td>{SPORTS}</td><td><a href="a">{COMMERCE}</a></td></tr></table>'
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run(
        [*office, "--convert-to", "rtf:Rich Text Format", "--infilter=HTML (StarWriter)", "a.html"],
        cwd=tmp_path,
        check=True,
        timeout=60,
    )
    if not (tmp_path / "a.rtf").exists():
        pytest.skip("needs LibreOffice Writer")
    assert read_corpus(tmp_path / "a.rtf")[0].text.split() == f"{SPORTS} {COMMERCE}".split()


@pytest.mark.parametrize(
    "layout",
    [
        lambda a, b, c: (f"BT /F 9 Tf 9 800 Td {a} ET /X Do BT /F 9 Tf 9 700 Td {c} ET", f"BT /F 9 Tf 9 800 Td {b} ET"),
        lambda *lines: (
            " ".join(f"q 1 0 0 1 0 {-20 * n} cm BT /F 9 Tf 9 800 Td {x} ET Q" for n, x in enumerate(lines)),
            "",
        ),
        lambda a, b, c: (f"BT /F 9 Tf 9 800 Td {a} 0 -12 TD {b} T* {c} ET", ""),
        lambda a, b, c: (f"0 1 -1 0 800 0 cm BT /F 9 Tf 9 80 Td {a} 0 -12 Td {b} -3 -12 Td {c} ET", ""),
    ],
    ids=["form", "transform", "relative", "turned"],
)
def test_a_pdfs_lines_come_whole_and_in_order(tmp_path, layout):
    data = pdf([SPORTS, COMMERCE, THIRD], spans=True, unmapped="کی", layout=layout)
    assert read(tmp_path, "a.pdf", data)[0].text.split("\n") == [SPORTS, COMMERCE, THIRD]


def test_text_that_the_spans_hide_is_taken_from_pypdf(tmp_path):
    data = pdf([SPORTS], layout=lambda a: (f"BT /F 9 Tf /Span<</ActualText()>> BDC {a} EMC ET", ""))
    assert read(tmp_path, "a.pdf", data)[0].text == SPORTS


def test_an_encrypted_pdf_is_read_unless_it_needs_a_password(tmp_path):
    def encrypted(password):
        writer, file = pypdf.PdfWriter(io.BytesIO(pdf([SPORTS]))), io.BytesIO()
        writer.encrypt(password, "owner", algorithm="AES-256")
        writer.write(file)
        return file.getvalue()

    assert read(tmp_path, "a.pdf", encrypted(""))[0].text == SPORTS
    with pytest.raises(InputError, match="needs a password"):
        read(tmp_path, "a.pdf", encrypted("secret"))


def rss(*entries):
    spaces = 'xmlns:m="http://search.yahoo.com/mrss/" xmlns:wp="http://wordpress.org/export/1.2/"'
    return f"<rss {spaces}><channel>{''.join(f'<item>{entry}</item>' for entry in entries)}</channel></rss>"


def test_a_photo_is_not_its_story(tmp_path):
    photo = "<m:title>photo</m:title><m:content><m:description>caption</m:description></m:content>"
    photo += "<m:keywords>k</m:keywords>"
    [story] = read(
        tmp_path,
        "a.rss",
        rss(f"{photo}<title>T</title><description>{SPORTS}</description><category>law, order</category>"),
    )
    assert (story.title, story.text, story.labels) == ("T", SPORTS, ["law, order"])
    entry = f'<entry><content type="image/png">AAAA</content><summary>{SPORTS}</summary></entry>'
    assert read(tmp_path, "a.atom", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')[0].text == SPORTS


def test_wordpress_gives_only_posts_and_pages_without_their_codes(tmp_path):
    post = f'<description>[caption id="1"]x[/caption]{SPORTS} [sic]</description><category domain="category"><![CDATA[A &amp; B]]></category>'  # noqa: E501
    feed = rss(*(f"{post}<wp:post_type>{kind}</wp:post_type>" for kind in ("post", "oembed_cache")))
    assert [(d.text, d.label) for d in read(tmp_path, "a.xml", feed)] == [(f"x {SPORTS} [sic]", "a & b")]


def test_a_fault_in_a_feed_costs_at_most_its_entry(tmp_path):
    entries = [f"<description>{SPORTS}{slip}</description>" for slip in ("&nbsp;", "\x0b", " & ", "<br>", "")]
    problems = []
    assert len(read(tmp_path, "a.rss", rss(*entries[:3]))) == 3
    assert len(read(tmp_path, "a.rss", rss(*entries), on_error=problems.append)) == 4
    assert len(read(tmp_path, "a.rss", rss(entries[0], entries[1])[:-30], on_error=problems.append)) == 1
    assert "entry 4" in problems[0] and "entry 2: it is cut short" in problems[1]


def multipart(kind, *parts):
    return (
        f"Content-Type: multipart/{kind}; boundary={kind}\n\n"
        + "".join(f"--{kind}\n{part}\n" for part in parts)
        + f"--{kind}--"
    )


def text_part(text, kind="plain"):
    return f"Content-Type: text/{kind}; charset=utf-8\n\n{text}"


PICTURE = "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nxx"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (multipart("alternative", text_part(" "), text_part(f"<p>{SPORTS}</p>", "html")), SPORTS),
        (multipart("mixed", text_part(SPORTS), PICTURE, text_part(COMMERCE)), f"{SPORTS}\n{COMMERCE}"),
        (multipart("alternative", text_part(SPORTS), multipart("related", text_part("x", "html"), PICTURE)), SPORTS),
        (text_part("کر \nکٹ  \nٹیم\n> ایک \n> دو", "plain; format=flowed; delsp=yes"), "کرکٹ ٹیم\n> ایکدو"),
    ],
    ids=["empty plain", "around a picture", "nested", "flowed"],
)
def test_mail(tmp_path, caplog, body, text):
    assert read(tmp_path, "a.eml", f"MIME-Version: 1.0\n{body}")[0].text == text
    assert ("such as a.png" in caplog.text) == ("a.png" in body)


@pytest.mark.parametrize("charset", ["x-unknown", "iso-8859-1"])
def test_a_mail_with_a_wrong_charset_names_the_option(tmp_path, charset):
    mail = "MIME-Version: 1.0\n" + text_part(SPORTS).replace("utf-8", charset)
    with pytest.raises(InputError, match="`encoding`"):
        read(tmp_path, "a.eml", mail)
    assert read(tmp_path, "a.eml", mail, encoding="utf-8")[0].text == SPORTS


DATE = "2025-03-01T10:00:00Z"
NINJS = {
    "1.4": {
        "headline": THIRD,
        "body_html": f"<p>{SPORTS}</p>",
        "description_text": COMMERCE,
        "versioncreated": DATE,
        "subject": [{"name": "Sport", "code": "15"}],
    },
    "2": {
        "headlines": [{"role": "sub", "value": COMMERCE}, {"role": "main", "value": THIRD}],
        "bodies": [
            {"contenttype": "text/html", "value": f"<p>{SPORTS}</p>"},
            {"contenttype": "text/plain", "value": SPORTS},
        ],
        "firstcreated": DATE,
        "subjects": [{"name": "sport"}],
        "associations": [{"uri": "p", "type": "picture", "descriptions": [{"value": COMMERCE}]}],
    },
    "3": {
        "headlines": [{"value": THIRD}],
        "bodies": [{"contentType": "text/html", "value": f"<div>{SPORTS}</div>"}],
        "versionCreated": DATE,
        "subjects": [{"literal": "sport"}],
    },
}


def essentials(documents):
    return [(d.id, d.title, d.text, d.labels, d.meta["date"]) for d in documents]


@pytest.mark.parametrize("version", NINJS)
def test_ninjs_alone_in_a_list_in_lines_wrapped_and_in_a_package(tmp_path, version):
    item, expected = {"uri": "urn:1", **NINJS[version]}, ("urn:1", THIRD, SPORTS, ["sport"], DATE)
    package = {"uri": "urn:0", "headline": COMMERCE, "versioncreated": DATE, "associations": {"a": item, "b": item}}
    assert essentials(read(tmp_path, "a.json", json.dumps(item, indent=1))) == [expected]
    for text in (
        json.dumps([item] * 2),
        f"{json.dumps(item)}\n" * 2,
        json.dumps({"items": [item] * 2}),
        json.dumps(package),
    ):
        assert essentials(read(tmp_path, "a.json", text)) == [expected] * 2


def test_newsml_g2(tmp_path, caplog):
    def item(kind, content):
        subjects = '<subject type="cpnat:geoArea"><name>Lahore</name></subject><subject qcode="medtop:15"><name>sport</name></subject>'  # noqa: E501
        about = f'<itemMeta><itemClass qcode="ninat:{kind}"/><versionCreated>{DATE}</versionCreated></itemMeta>'
        return f'<newsItem guid="urn:1">{about}<contentMeta>{subjects}<headline>{THIRD}</headline></contentMeta><contentSet>{content}</contentSet></newsItem>'  # noqa: E501

    nitf = f"<inlineXML><nitf><body><body.head><hl1>{THIRD}</hl1></body.head><body.content><p>{SPORTS}</p></body.content></body></nitf></inlineXML>"  # noqa: E501
    items = item("text", nitf) + item("picture", "") + item("text", f"<inlineData>{SPORTS}</inlineData>")
    message = f'<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>{items}</itemSet></newsMessage>'
    assert essentials(read(tmp_path, "a.xml", message)) == [("urn:1", THIRD, SPORTS, ["sport"], DATE)] * 2
    assert "skipped 1 item" in caplog.text


def test_an_object_is_never_printed_into_a_text_and_a_history_is_refused(tmp_path):
    chats = {
        "chats": {"list": [{"name": THIRD, "messages": [{"text": SPORTS}, {"text": [{"type": "bold"}, COMMERCE]}]}]}
    }
    problems = []
    assert [d.text for d in read(tmp_path, "a.json", json.dumps(chats), on_error=problems.append)] == [SPORTS]
    assert "record 2: its 'text' holds objects" in problems[0]
    with pytest.raises(InputError, match="wiki's dump"):
        read(
            tmp_path,
            "a.xml",
            f"<mediawiki><page><revision><text>{SPORTS}</text></revision></page></mediawiki>",
        )
