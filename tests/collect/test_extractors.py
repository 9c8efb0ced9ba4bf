import json

import pytest

from tests.collect.sites import next_page, voa_page
from tests.support import COMMERCE, SPORTS, shared
from urdutc.collect import discovery
from urdutc.collect.article import Article
from urdutc.collect.client import FetchedPage
from urdutc.collect.extractors import EXTRACTORS
from urdutc.collect.labelling import choose_label, is_wire
from urdutc.collect.outlets import load_outlets

OUTLETS = load_outlets(None)[0]


def real(name):
    return shared(f"pages/{name}").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("site", "name", "date", "sections", "paragraphs", "wire"),
    [
        ("bbc", "bbc_russian_2012-01_article_topcat2.html", "2012-01-06", [], 4, False),
        ("bbc", "bbc_chinese_2012-12_article_topcat2.html", "2012-12-10", [], 10, False),
        ("voa", "voa_chinese_2011-12_article_old-pangea.html", "2011-12-15", ["新闻"], 6, False),
        ("voa", "voa_english_2024-04_article_ap-wire.html", "2024-04-28", ["USA"], 20, True),
        ("generic", "naibaat_urdu_2022-04_amp_wayback-rewritten.html", "2022-04-08", [], 3, False),
        ("bbc", "bbc_urdu_optimo_cx621klkm1ro.json", "2019-05-03", [], 10, False),
        ("bbc", "bbc_urdu_legacy-asset_2014-11.json", "2014-11-04", ["multimedia"], 1, False),
    ],
)
def test_real_pages(site, name, date, sections, paragraphs, wire):
    article = EXTRACTORS[site](next_page(json.loads(real(name))) if name.endswith(".json") else real(name))
    assert (article.date, article.sections[:1], is_wire(article)) == (date, sections, wire)
    assert article.title and article.title not in article.text
    assert article.text.count("\n") + 1 >= paragraphs


@pytest.mark.parametrize(
    ("key", "name", "count"), [("bbc", "bbc_urdu_2014-03_atom.xml", 53), ("voa", "voa_urdu_2014-03_rss.xml", 20)]
)
def test_real_feeds(key, name, count):
    candidates, _ = discovery._feed(OUTLETS[key], FetchedPage("http://127.0.0.1/", real(name).encode()))
    assert len(candidates) == count
    assert candidates[0].published == "2014-03-16"
    assert not any("/mobile/" in candidate.url for candidate in candidates)


def test_voa_story_without_paragraph_tags():
    article = EXTRACTORS["voa"](voa_page("سرخی", f"{SPORTS}<br><br>{COMMERCE}", "کھیل"))
    assert article.text.split("\n") == ["کھیل", SPORTS, COMMERCE]
    assert EXTRACTORS["voa"](voa_page("سرخی", SPORTS, "کھیل", kind="pg-media")) is None


def test_todays_bbc_page_leaves_out_captions_and_read_also():
    def block(kind, *blocks, **model):
        return {"type": kind, "model": {"blocks": list(blocks), **model}}

    def text(words, *inner):
        return block("text", block("paragraph", *inner, text=words))

    blocks = [block("headline", text("سرخی")), block("image", block("caption", text("تصویر"))), text(SPORTS)]
    blocks.append(text("یہ بھی", block("urlLink", text="یہ بھی")))
    metadata = {"firstPublished": 1_700_000_000_000, "topics": [{"topicName": "کھیل"}]}
    page = next_page({"content": block("", *blocks), "metadata": metadata})
    assert EXTRACTORS["bbc"](page) == Article("سرخی", SPORTS, "2023-11-14", [], ["کھیل"])


@pytest.mark.parametrize("site", EXTRACTORS)
def test_a_page_without_an_article(site):
    assert EXTRACTORS[site]("") is None


@pytest.mark.parametrize(
    ("path", "sections", "tags", "expected"),
    [
        ("/urdu/world/2012/01/x", ["کھيل"], [], ("sports", "section:کھيل")),
        ("/urdu/world/2012/01/x", [], ["کھیل"], ("politics", "url:world")),
        ("/urdu/sport-12345678", [], [], ("sports", "url:sport")),
        ("/urdu/articles/c1o", [], ["کھیل"], ("sports", "tag:کھیل")),
        ("/urdu/articles/c1o", [], ["کھیل", "پاکستان"], None),
        ("/a/sport/1.html", [], [], None),
    ],
)
def test_labels_come_from_the_publisher_and_never_the_body(path, sections, tags, expected):
    article = Article("کھیل", "کھیل", sections=sections, tags=tags)
    assert choose_label(OUTLETS["bbc"].labels, "http://127.0.0.1" + path, article) == expected


@pytest.mark.parametrize(
    ("last", "wire"), [("(اس رپورٹ کے لیے مواد اے ایف پی سے لیا گیا)", True), ("انہوں نے رائٹرز کو بتایا", False)]
)
def test_a_credit_line_marks_a_wire_story(last, wire):
    assert is_wire(Article("", f"{SPORTS}\n{last}")) == wire
