import gzip
import time
from contextlib import closing

import pytest

from tests.collect.sites import Site
from urdutc.collect.client import PoliteClient
from urdutc.collect.failures import FetchError, HostUnavailableError


def get(site, path, limit=10_000, **options):
    with closing(PoliteClient(**{"delay": 0, "timeout": 5} | options)) as client:
        return client.get(site.url + path, {site.host}, limit).body


def test_it_says_who_it_is_and_waits_as_asked():
    replies = [(429, {"Retry-After": "1"}, ""), (503, {}, ""), (302, {"Location": "/b"}, "")]
    with Site({"/a": replies, "/b": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"done"))}) as site:
        assert get(site, "/a", delay=0.05, contact="me@example.org") == b"done"
    assert site.requests == ["/robots.txt", "/a", "/a", "/a", "/b"]
    assert site.times[2] - site.times[1] >= 1
    assert site.times[4] - site.times[3] >= 0.05
    [agent] = site.agents
    assert agent.startswith("urdutc/") and "me@example.org" in agent


def trickle(handler):
    handler.answer(200, {"Content-Length": 1000}, b"")
    for _ in range(30):
        handler.wfile.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "reason", "lasting"),
    [
        ((404, {}, ""), "HTTP 404", True),
        ((500, {}, ""), "HTTP 500", False),
        ((429, {"Memento-Datetime": "x"}, ""), "HTTP 429", True),
        ((429, {"Retry-After": "86400"}, ""), "asks for a wait", False),
        ((302, {"Location": "/a"}, ""), "redirect loop", True),
        ((302, {"Location": "/z/1/2012/01/02"}, ""), "robots.txt", True),
        ("x" * 20_000, "over", True),
        (gzip.compress(b"x" * 10**6), "over", True),
        (lambda handler: time.sleep(1), "no answer", False),
        (trickle, "no answer", False),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_failures(reply, reason, lasting):
    with (
        Site({"/a": reply, "/robots.txt": "User-agent: *\nDisallow: /z/*/*/*/*"}) as site,
        pytest.raises(FetchError, match=reason) as caught,
    ):
        get(site, "/a", timeout=0.4, retries=1)
    assert caught.value.lasting == lasting
    assert not any(path.startswith("/z") for path in site.requests)


def test_a_redirect_to_another_site_is_not_followed():
    with (
        Site() as other,
        Site({"/a": (302, {"Location": other.url}, "")}) as site,
        pytest.raises(FetchError, match="another site"),
    ):
        get(site, "/a")
    assert other.requests == []


def test_nothing_is_fetched_while_robots_txt_fails():
    with Site({"/robots.txt": (503, {}, ""), "/a": "x"}) as site, pytest.raises(HostUnavailableError):
        get(site, "/a")
    assert set(site.requests) == {"/robots.txt"}
