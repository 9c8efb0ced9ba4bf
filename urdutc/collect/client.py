"""A polite HTTP client: honest, slow, obedient to robots.txt and Retry-After, and bounded in time and size."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urljoin, urlsplit

from urdutc.collect.failures import FetchError, HostUnavailableError
from urdutc.collect.sessions import AGENT, no_answer_errors, open_session
from urdutc.collect.unpacking import too_large, unpacked
from urdutc.errors import ignore
from urdutc.extras import require
from urdutc.files.options import MEGABYTE

MAX_PAGE = 10 * MEGABYTE
MAX_LISTING = 100 * MEGABYTE
_MOST_REDIRECTS = 10
_LONGEST_WAIT = 900  # seconds; a host that asks for more is left alone for this run
_NOTICEABLE_WAIT = 10
_RATE_LIMIT_WAIT = 60  # in delays, without Retry-After; the Internet Archive advises 60 seconds
_FAILURES_IN_A_ROW = 10
_BLOCKED = {401, 403}  # not asked again in this run, but a block may be lifted
_LONGEST_REFUSAL = 1 << 16  # bytes that are read of a 403
_WITHHELD = "AdministrativeAccessControlException"  # in a 403 of the Wayback Machine: the page is excluded for good
_RETRIED = {408, 413, 421, 429, 500, 502, 503, 504, 599}


@dataclass(frozen=True)
class FetchedPage:
    url: str
    body: bytes


@dataclass
class _Host:
    next_request: float = 0.0
    robots: Any = None
    crawl_delay: float = 0.0
    failures: int = 0
    unavailable: str = ""


def site_of(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


class PoliteClient:
    def __init__(
        self,
        contact: str | None = None,
        delay: float = 1.0,
        timeout: float = 30.0,
        retries: int = 3,
        note: Callable[[str], None] = ignore,
    ) -> None:
        self._httpx = require("httpx", "collect")
        self._parse_robots = require("protego", "collect").Protego.parse
        self._session, self._no_answer = open_session(timeout, contact), no_answer_errors()
        self._delay, self._timeout, self._retries, self._note = delay, timeout, retries, note
        self._hosts: dict[str, _Host] = {}

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, sites: set[str], limit: int = MAX_PAGE, slowness: float = 1.0) -> FetchedPage:
        """Follows redirects within `sites` only. `slowness` multiplies the pause after this request."""
        return self._follow(url, limit, slowness, lambda target: self._admit(target, sites))

    def _admit(self, url: str, sites: set[str]) -> None:
        if site_of(url) not in sites:
            raise FetchError(f"on another site, {site_of(url)}", lasting=True)
        host = self._host(url)
        if host.robots is None:
            host.robots = self._parse_robots(self._robots_text(url))
            host.crawl_delay = self._crawl_delay(url, host.robots.crawl_delay(AGENT) or 0)
            host.next_request = max(host.next_request, time.monotonic() + host.crawl_delay)
        if not host.robots.can_fetch(url, AGENT):
            raise FetchError("forbidden by robots.txt", lasting=True)

    def _robots_text(self, url: str) -> str:
        """As RFC 9309 has it: it may redirect to any host, a missing file allows all, and one that can't be had
        allows nothing. The RFC counts 401 and 403 as missing, but they are taken for a refusal here.
        """
        try:
            return self._follow(urljoin(url, "/robots.txt"), MAX_PAGE, 1.0, ignore).body.decode("utf-8-sig", "replace")
        except FetchError as error:
            if error.lasting and str(error).startswith("HTTP 4"):
                return ""
            if str(error) in (f"HTTP {status}" for status in _BLOCKED):
                why = f"its robots.txt answers {error}, which is taken as a wish that crawlers stay away"
                raise self._give_up(url, why) from error
            raise self._give_up(url, f"its robots.txt can't be read ({error})") from error

    def _crawl_delay(self, url: str, seconds: float) -> float:
        asks = f"its robots.txt asks for {seconds:,.0f} seconds between requests (Crawl-delay)"
        if seconds > _LONGEST_WAIT:
            raise self._give_up(url, asks)
        if seconds > _NOTICEABLE_WAIT:
            self._note(f"{site_of(url)}: {asks}, so this will be slow.")
        return seconds

    def _follow(self, url: str, limit: int, slowness: float, admit: Callable[[str], None]) -> FetchedPage:
        for _ in range(_MOST_REDIRECTS):
            try:
                admit(url)
                location, body = self._retrying(url, limit, slowness)
                if location is None:
                    return FetchedPage(url, body)
                url = urljoin(url, location)
            except (ValueError, self._httpx.InvalidURL, self._httpx.UnsupportedProtocol) as error:
                raise FetchError("not a valid address", lasting=True) from error
        raise FetchError("redirect loop", lasting=True)

    def _retrying(self, url: str, limit: int, slowness: float) -> tuple[str | None, bytes]:
        host = self._host(url)
        for attempt in range(self._retries + 1):
            if host.unavailable:
                raise HostUnavailableError(host.unavailable)
            time.sleep(max(host.next_request - time.monotonic(), 0))
            pause = max(self._delay * slowness, host.crawl_delay)
            try:
                status, headers, body = self._request(url, limit)
            except self._no_answer as error:
                status, headers, reason = 599, {}, f"no answer ({type(error).__name__})"
            else:
                reason = f"HTTP {status}"
            finally:
                host.next_request = time.monotonic() + pause
            if status == 403 and any(_WITHHELD in text for text in (*headers.values(), body.decode("latin-1"))):
                host.failures = 0
                raise FetchError("excluded from the Wayback Machine", lasting=True)
            if status in _BLOCKED and "memento-datetime" not in headers:
                break
            # With this header, an error is one that the Wayback Machine captured, not one of its own.
            if status not in _RETRIED or "memento-datetime" in headers:
                host.failures = 0
                if status < 300 or (status < 400 and "location" in headers):
                    return headers["location"] if status >= 300 else None, body
                raise FetchError(reason, lasting=status < 500 or "memento-datetime" in headers)
            usual = self._delay * (_RATE_LIMIT_WAIT if status == 429 else 2 ** (attempt + 1))
            asked = _retry_after(headers.get("retry-after", ""))
            if asked is not None and asked > _LONGEST_WAIT:
                raise self._give_up(url, f"it asks for a wait of {asked:.0f} seconds")
            wait = max(pause, usual if asked is None else asked)
            if wait > _NOTICEABLE_WAIT:
                self._note(f"{site_of(url)}: {reason}; waiting {wait:.0f} seconds.")
            host.next_request = time.monotonic() + wait
        host.failures += 1
        if host.failures >= _FAILURES_IN_A_ROW:
            raise self._give_up(url, f"{host.failures} pages in a row failed, the last with {reason}")
        raise FetchError(reason, lasting=False)

    def _request(self, url: str, limit: int) -> tuple[int, Any, bytes]:
        # The timeout is for each read. The deadline stops a server that sends a trickle.
        deadline = time.monotonic() + self._timeout * (2 if limit <= MAX_PAGE else 10)
        body = bytearray()
        with self._session.stream("GET", url) as response:
            coding = response.headers.get("content-encoding", "")
            for part in response.iter_raw() if response.is_success or response.status_code == 403 else ():
                body += part
                if len(body) > limit or (len(body) > _LONGEST_REFUSAL and not response.is_success):
                    break
                if time.monotonic() > deadline:
                    raise TimeoutError
        if not response.is_success:
            with suppress(FetchError):
                return response.status_code, response.headers, unpacked(bytes(body), coding, limit)
            return response.status_code, response.headers, b""
        if len(body) > limit:
            raise too_large(limit)
        return response.status_code, response.headers, unpacked(bytes(body), coding, limit)

    def _host(self, url: str) -> _Host:
        return self._hosts.setdefault(urlsplit(url).netloc.lower(), _Host())

    def _give_up(self, url: str, why: str) -> HostUnavailableError:
        host = self._host(url)
        host.unavailable = host.unavailable or f"{site_of(url)} is left alone for this run: {why}"
        return HostUnavailableError(host.unavailable)


def _retry_after(value: str) -> float | None:
    if value.strip().isdecimal():
        return float(value)
    moment = parsedate_tz(value)
    return None if moment is None else mktime_tz(moment) - time.time()
