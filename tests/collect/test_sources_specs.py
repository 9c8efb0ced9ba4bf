"""The collector against what feeds, sitemaps, robots.txt, HTTP and the Wayback Machine really do."""

import gzip
import json
import os
import socket
import threading
import zlib
from contextlib import closing
from types import SimpleNamespace

import brotli
import pytest

from tests.collect.sites import Site
from urdutc.collect.client import PoliteClient
from urdutc.collect.discovery import Listing, read_listing
from urdutc.collect.failures import FetchError, HostUnavailableError
from urdutc.collect.outlets import Outlet
from urdutc.errors import SettingError

PAGE = "<p>خبر</p>".encode() * 50
RSS = """<rss version="2.0"><channel><title>x</title>
<item><guid>http://daily.example/1</guid><pubDate>Sun, 01 Jan 2012 02:00:00 +0500</pubDate></item>
<item><guid isPermaLink="false">http://daily.example/2</guid></item>
<item><guid>12345</guid></item>
<item><guid>http://daily.example/?p=3</guid><link>http://daily.example/3</link></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:x</id><link href="http://daily.example/1"/>
<published>2012-12-31T23:00:00-05:00</published></entry></feed>"""


def get(site, path="/a", limit=10_000, **options):
    with closing(PoliteClient(**{"delay": 0, "timeout": 5, "retries": 0} | options)) as client:
        return client.get(site.url + path, {site.host}, limit).body


def listed(kind, body, **settings):
    with Site({"/list": body}) as site, closing(PoliteClient(delay=0)) as client:
        outlet = Outlet(name="x", labels={}, feeds=[site.url], **settings)
        return read_listing(client, outlet, Listing(kind, f"{site.url}/list"))[0]


def captures(*urls):
    return json.dumps([["original", "timestamp"], *([url, "2012"] for url in urls)])


def test_a_query_that_names_the_article_is_kept():
    queries = ["?id=1", "?id=2&utm_source=x", "?fbclid=y"]
    found = listed("wayback", captures(*(f"http://daily.example:80/story.php{query}" for query in queries)))
    assert [c.url.removeprefix("http://daily.example/story.php") for c in found] == ["?id=1", "?id=2", ""]
    [bare] = listed("wayback", captures("http://daily.example/1.html?print=1"), articles=r"\.html$")
    assert bare.url == "http://daily.example/1.html" and bare.fetch_url.endswith("?print=1")


@pytest.mark.parametrize("kind", ["feed", "sitemap"])
def test_feeds_with_permalinks_and_their_own_zones(kind):
    assert [(c.url[-2:], c.published) for c in listed(kind, RSS)] == [("/1", "2012-01-01"), ("/3", "")]
    assert [c.published for c in listed(kind, ATOM)] == ["2012-12-31"]


def test_a_sitemap_in_plain_text():
    text = "\N{ZERO WIDTH NO-BREAK SPACE}http://daily.example/1\r\n\r\n https://daily.example/خبر \r\n"
    for body in (text, gzip.compress(text.encode())):
        assert [c.url for c in listed("sitemap", body)] == ["http://daily.example/1", "https://daily.example/خبر"]
    with pytest.raises(FetchError, match="not a sitemap"):
        listed("sitemap", "Not found")


PACKERS = {
    "br": brotli.compress,
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),
    "x-gzip": gzip.compress,
    "gzip": lambda data: gzip.compress(data[:100]) + gzip.compress(data[100:]),
    "gzip, br": lambda data: brotli.compress(gzip.compress(data)),
}


@pytest.mark.parametrize("coding", PACKERS)
def test_every_coding_is_unpacked_within_the_limit(coding):
    bodies = {"/a": PAGE, "/bomb": b"x" * 10**7}
    routes = {path: (200, {"Content-Encoding": coding}, PACKERS[coding](body)) for path, body in bodies.items()}
    routes["/cut"] = (*routes["/a"][:2], routes["/a"][2][:-6])
    with Site(routes) as site:
        assert get(site) == PAGE
        for path, reason in (("/bomb", "over"), ("/cut", "damaged")):
            with pytest.raises(FetchError, match=reason):
                get(site, path, 100_000)


def test_an_unknown_coding_is_never_taken_for_a_page():
    with (
        Site({"/a": (200, {"Content-Encoding": "zstd"}, b"(\xb5/\xfd")}) as site,
        pytest.raises(FetchError, match="zstd"),
    ):
        get(site)


@pytest.mark.parametrize("place", ["header", "body"])
def test_a_page_that_the_archive_withholds_is_gone_for_good(place):
    mark = "org.archive.wayback.exception.AdministrativeAccessControlException: Blocked Site Error"
    reply = (403, {"X-Archive-Wayback-Runtime-Error": mark}, "") if place == "header" else (403, {}, mark)
    with Site({"/a": reply, "/b": PAGE}) as site, closing(PoliteClient(delay=0)) as client:
        for _ in range(12):
            with pytest.raises(FetchError, match="excluded") as caught:
                client.get(f"{site.url}/a", {site.host})
            assert caught.value.lasting
        assert client.get(f"{site.url}/b", {site.host}).body == PAGE
    assert site.requests.count("/a") == 12


def test_robots_txt_may_be_on_another_host():
    with (
        Site({"/rules": "User-agent: *\nDisallow: /b"}) as other,
        Site({"/robots.txt": (301, {"Location": f"{other.url}/rules"}, ""), "/a": PAGE}) as site,
    ):
        assert get(site) == PAGE
        with pytest.raises(FetchError, match="forbidden"):
            get(site, "/b")


@pytest.mark.parametrize("status", [200, 202, 204])
def test_an_empty_robots_txt_has_no_rules(status):
    with Site({"/robots.txt": (status, {}, ""), "/a": PAGE}) as site:
        assert get(site) == PAGE


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((401, {}, ""), "HTTP 401.*does not allow crawlers"),
        ((403, {}, ""), "HTTP 403.*does not allow crawlers"),
        ("User-agent: *\nCrawl-delay: 86400", "86,400 seconds between requests"),
    ],
)
def test_it_says_why_it_stays_away(reply, reason):
    with Site({"/robots.txt": reply}) as site, pytest.raises(HostUnavailableError, match=reason):
        get(site)
    assert site.requests == ["/robots.txt"]


def test_a_long_crawl_delay_is_announced_and_holds_for_the_first_page(monkeypatch):
    notes, waits = [], []
    monkeypatch.setattr("urdutc.collect.client.time", SimpleNamespace(monotonic=lambda: 100.0, sleep=waits.append))
    with Site({"/robots.txt": "User-agent: *\nCrawl-delay: 30", "/a": PAGE}) as site:
        get(site, note=notes.append)
    assert len(notes) == 1 and "30 seconds between requests" in notes[0]
    assert waits == [0, 30]


@pytest.fixture
def proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return monkeypatch.setenv


def test_an_ipv6_range_in_no_proxy(proxies):
    with Site() as proxy, Site({"/a": PAGE}) as site:
        proxies("HTTP_PROXY", proxy.url)
        proxies("NO_PROXY", "fd00::/8, [::1],127.0.0.1")
        assert get(site) == PAGE
    assert not proxy.requests and os.environ["NO_PROXY"].startswith("fd00::/8")


@pytest.mark.parametrize("speaks_socks", [True, False])
def test_a_socks_proxy(proxies, speaks_socks):
    def serve(server):
        """Stands in for the site too, once it has accepted the tunnel."""
        with server.accept()[0] as link:
            replies = [b"\5\0", b"\5\0\0\1" + bytes(6), *[b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"] * 2]
            for reply in replies if speaks_socks else [b"nonsense"]:
                link.recv(4096)
                link.sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as server, Site() as site:
        threading.Thread(target=serve, args=(server,), daemon=True).start()
        proxies("ALL_PROXY", f"socks5://127.0.0.1:{server.getsockname()[1]}")
        if speaks_socks:
            assert get(site) == b"ok"
        else:
            with pytest.raises(HostUnavailableError, match="no answer"):
                get(site)
    assert not site.requests


def test_an_unusable_proxy_is_named_without_its_password(proxies):
    proxies("ALL_PROXY", "socks4://me:secret@127.0.0.1:1")
    with pytest.raises(SettingError, match="ALL_PROXY") as caught:
        PoliteClient()
    assert "secret" not in str(caught.value)
