import gzip
import json
import shutil
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

import pytest

from tests.collect.sites import Site, bbc_old_page, sitemap, voa_page
from tests.support import COMMAND, ENGLISH, FIXTURES, invented, json_rows, run

SECTIONS = {"politics": "پاکستان", "sports": "کھیل", "entertainment": "آرٹ", "commerce": "صحت"}
STORIES = invented(3)
QUOTAS = ("--quotas", "politics=2,sports=9,commerce=1")


@pytest.fixture
def site(tmp_path):
    with Site() as site:
        pages = {f"/a/{n}.html": voa_page(d.title, d.text, SECTIONS[d.label]) for n, d in enumerate(STORIES)}
        extra = iter(invented(5, seed=1, labels=["sports"]))
        pages |= {
            "/a/20.html": voa_page("wire", next(extra).text, "کھیل", author="Reuters"),
            "/a/21.html": voa_page("late", next(extra).text, "کھیل", date="2014-01-01"),
            "/a/22.html": voa_page("english", ENGLISH * 5, "کھیل"),
            "/a/23.html": voa_page("copy", STORIES[2].text, "کھیل"),
            "/a/24.html": (302, {"Location": "/a/24.html"}, ""),
            "/a/25.html": voa_page("forbidden", next(extra).text, "کھیل"),
        }
        pages["/a/6.html"] = [(429, {"Retry-After": "0"}, ""), (502, {}, ""), pages["/a/6.html"]]
        urls = [site.url + path for path in pages]
        original = "http://www.bbc.co.uk:80/urdu/{}/2012/03/120304_x.shtml".format

        def index(handler):
            if "resumeKey=next" in handler.path:
                return json.dumps([["timestamp", "original"], ["2013", original("world")]])
            return json.dumps([["timestamp", "original"], ["2012", original("sport")], [], ["next"]])

        site.routes |= pages | {
            "/robots.txt": "User-agent: *\nDisallow: /a/25*",
            "/sitemap.xml": sitemap(
                [f"{site.url}/{n}" for n in ("1.xml.gz", "2.xml", "x_videos.xml", "sitemap.xml")], index=True
            ),
            "/1.xml.gz": gzip.compress(sitemap(urls[:9]).encode()),
            "/2.xml": sitemap([*urls[8:], f"{site.url}/z/1"]),
            "/cdx/search/cdx": index,
            f"/web/2012id_/{original('sport')}": bbc_old_page("کھیل کی خبر", next(extra).text),
            f"/web/2013id_/{original('world')}": bbc_old_page("دنیا کی خبر", next(extra).text),
        }
        (tmp_path / "outlets.toml").write_text(
            f'[voa]\nsitemaps = ["{site.url}/sitemap.xml"]\n'
            f'[bbc]\nwayback = "{site.url}"\nwayback_prefixes = ["bbc.co.uk/urdu/"]\n'
        )
        yield site


def arguments(tmp_path, out, *more):
    return ["corpus", "collect", "--config", tmp_path / "outlets.toml", "--delay", "0", "--out", tmp_path / out, *more]


def lines(path):
    return json_rows(path.read_text(encoding="utf-8"))


def test_voa_from_its_sitemaps(site, tmp_path):
    done = run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS))
    corpus = lines(tmp_path / "out/corpus.jsonl")
    assert Counter(row["label"] for row in corpus) == {"politics": 2, "sports": 4}
    assert [row["title"] for row in corpus if row["wire"]] == ["wire"]
    assert {row["label_origin"] for row in corpus} == {"section:پاکستان", "section:کھیل"}
    assert not any("\n" in row["text"] or "واشنگٹن" in row["text"] for row in corpus)
    assert "commerce needs 1 more" in done.stderr and "صحت" in done.stderr
    passed_over = json.loads((tmp_path / "out/report.json").read_text(encoding="utf-8"))["passed_over"]
    for reason in (
        "not Urdu",
        "outside the period",
        "same text as another",
        "redirect loop",
        "forbidden by robots.txt",
    ):
        assert passed_over[reason] == 1
    assert not {"/a/25.html", "/x_videos.xml", "/z/1"} & set(site.requests)
    assert not any("text" in row or "title" in row for row in lines(tmp_path / "out/urls.jsonl"))


def test_the_bbc_needs_its_flag(site, tmp_path):
    assert "terms forbid" in run(*arguments(tmp_path, "out", "--outlets", "bbc"), code=2).stderr
    assert site.requests == []
    assert "terms forbid" in run(*arguments(tmp_path, "out", "--outlets", "bbc", "--include-bbc")).stderr
    found = {(row["label"], row["label_origin"], row["date"]) for row in lines(tmp_path / "out/corpus.jsonl")}
    assert found == {("sports", "url:sport", "2012-03-04"), ("politics", "url:world", "2012-03-04")}


def test_killed_and_resumed_it_ends_as_an_unbroken_run(site, tmp_path):
    run(*arguments(tmp_path, "whole", "--outlets", "voa", *QUOTAS))
    for requests in (2, 5, 6):
        site.requests.clear()
        with subprocess.Popen(
            [*COMMAND, *arguments(tmp_path, "out", "--outlets", "voa", "--delay", "0.03", *QUOTAS)]
        ) as process:
            while len(site.requests) < requests and process.poll() is None:
                time.sleep(0.005)
            process.kill()
    run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS))
    assert lines(tmp_path / "out/corpus.jsonl") == lines(tmp_path / "whole/corpus.jsonl")
    site.requests.clear()
    run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS))
    assert site.requests == []


def test_a_stalled_page_is_reported_and_fetched_next_time(site, tmp_path):
    page, site.routes["/a/10.html"] = site.routes["/a/10.html"], lambda handler: time.sleep(2)
    assert (
        "/a/10.html" in run(*arguments(tmp_path, "out", "--outlets", "voa", "--timeout", "0.5", *QUOTAS), code=1).stderr
    )
    before = len(lines(tmp_path / "out/corpus.jsonl"))
    site.routes["/a/10.html"] = page
    run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS))
    assert len(lines(tmp_path / "out/corpus.jsonl")) == before + 1


def test_a_block_stops_the_run_and_spoils_nothing(site, tmp_path):
    healthy = dict(site.routes)
    site.routes |= {path: (403, {}, "") for path in healthy if path.startswith("/a/")}
    assert "is skipped for" in run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS), code=1).stderr
    assert sum(path.startswith("/a/") for path in site.requests) == 10
    site.routes |= healthy | {"/a/10.html": (404, {}, "")}
    run(*arguments(tmp_path, "out", "--outlets", "voa", *QUOTAS))
    assert len(lines(tmp_path / "out/corpus.jsonl")) == 5
    site.routes |= healthy
    run(*arguments(tmp_path, "out", "--outlets", "voa", "--refresh", *QUOTAS))
    assert len(lines(tmp_path / "out/corpus.jsonl")) == 6
    run(*arguments(tmp_path, "out", "--outlets", "bbc", "--include-bbc"))
    assert {row["outlet"] for row in lines(tmp_path / "out/corpus.jsonl")} == {"BBC"}


def test_the_list_rebuilds_the_corpus_and_a_changed_text_is_reported(site, tmp_path):
    run(*arguments(tmp_path, "first", "--include-bbc"))
    rebuild = ("--include-bbc", "--from-list", tmp_path / "first/urls.jsonl")
    run(*arguments(tmp_path, "second", *rebuild))
    assert lines(tmp_path / "second/corpus.jsonl") == lines(tmp_path / "first/corpus.jsonl")
    site.routes["/a/0.html"] = voa_page("edited", STORIES[0].text, "پاکستان")
    assert "/a/0.html: its text has changed" in run(*arguments(tmp_path, "third", *rebuild), code=1).stderr


def test_any_outlet_from_its_feed(site, tmp_path):
    story = invented(1, words=120)[1]
    story.text += " 2011-03-04"  # not its date
    site.routes["/news/1"] = f"<html><body><article><h1>{story.title}</h1><p>{story.text}</p></article></body></html>"
    item = (
        f"<link>{site.url}/news/1</link><category>Business</category><pubDate>Mon, 01 Jul 2024 10:00:00 GMT</pubDate>"
    )
    site.routes["/rss"] = f'<rss version="2.0"><channel><item>{item}</item></channel></rss>'
    (tmp_path / "outlets.toml").write_text(
        f'[daily]\nfeeds = ["{site.url}/rss"]\nlabels = {{ business = "commerce" }}\n'
    )
    run(*arguments(tmp_path, "out", "--since", "2024-01-01"))
    [row] = lines(tmp_path / "out/corpus.jsonl")
    assert (row["outlet"], row["label"], row["date"], row["text"]) == ("daily", "commerce", "2024-07-01", story.text)


def test_mot_and_xlsum_releases(site, tmp_path):
    mot = {
        "url": f"{site.url}/a/1.html",
        "title": "ایک",
        "paragraphs": [STORIES[2].text],
        "section": "کھیل",
        "time_published": "2012-02-02T00:00:00",
    }
    for kind in ("article", "video"):
        (tmp_path / f"mot/urd_urduvoa/{kind}").mkdir(parents=True)
        (tmp_path / f"mot/urd_urduvoa/{kind}/1.json").write_text(json.dumps(mot))
    xlsum = {
        "url": f"{site.url}/urdu/world/2012/03/120304_x",
        "title": "دو",
        "summary": "خلاصہ",
        "text": STORIES[0].text,
    }
    (tmp_path / "urdu_train.jsonl").write_text(json.dumps(xlsum) + "\n{broken\n")
    releases = (
        "--mot",
        shutil.make_archive(tmp_path / "mot", "gztar", tmp_path / "mot"),
        "--xlsum",
        tmp_path / "urdu_train.jsonl",
    )
    run(*arguments(tmp_path, "out", *releases), code=2)
    assert "line 2" in run(*arguments(tmp_path, "out", *releases, "--include-bbc"), code=1).stderr
    assert [(r["outlet"], r["label"]) for r in lines(tmp_path / "out/corpus.jsonl")] == [
        ("VOA", "sports"),
        ("BBC", "politics"),
    ]
    assert site.requests == []


def test_state_of_format_1_still_opens(site, tmp_path):
    (tmp_path / "out").mkdir()
    with closing(sqlite3.connect(tmp_path / "out/state.sqlite")) as database:
        database.executescript((FIXTURES / "state-format-1.sql").read_text(encoding="utf-8"))
    run(*arguments(tmp_path, "out", "--outlets", "voa", "--quotas", "commerce=0,entertainment=9"))
    assert "پرانی خبر" in [row["title"] for row in lines(tmp_path / "out/corpus.jsonl")]
