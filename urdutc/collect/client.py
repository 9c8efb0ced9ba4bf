"""A polite HTTP client.

It identifies itself, pauses between requests, obeys robots.txt and Retry-After, and limits the time and the size of
each response.
"""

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
_LONGEST_WAIT = 900  # seconds; a host that asks for a longer wait is skipped for the rest of the run
_NOTICEABLE_WAIT = 10
_RATE_LIMIT_WAIT = 60  # times the delay, after a 429 without Retry-After; the Internet Archive advises 60 seconds
_FAILURES_IN_A_ROW = 10
_BLOCKED = {401, 403}  # not retried in this run; a later run tries again, since the block may end
_LONGEST_REFUSAL = 1 << 16  # the most bytes to read from the body of a 403
_WITHHELD = "AdministrativeAccessControlException"  # in a Wayback Machine 403: the page is permanently excluded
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
        """Download a page, following redirects only within `sites`. `slowness` multiplies the pause afterwards."""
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
        """Download the site's robots.txt, following RFC 9309.

        The file may redirect to any host. A missing file allows everything, and a file that can't be downloaded allows
        nothing. The RFC treats 401 and 403 as a missing file, but this client treats them as a refusal.
        """
        try:
            return self._follow(urljoin(url, "/robots.txt"), MAX_PAGE, 1.0, ignore).body.decode("utf-8-sig", "replace")
        except FetchError as error:
            if error.lasting and str(error).startswith("HTTP 4"):
                return ""
            if str(error) in (f"HTTP {status}" for status in _BLOCKED):
                why = f"its robots.txt answers {error}, so urdutc assumes that the site does not allow crawlers"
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
        """Request the URL, and retry after temporary errors. Return the redirect target or None, and the body."""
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
            # Memento-Datetime means that the error is the archived site's, not the Wayback Machine's.
            if status not in _RETRIED or "memento-datetime" in headers:
                host.failures = 0
                if status < 300:
                    return None, body
                if status < 400 and "location" in headers:
                    return headers["location"], body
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
        # The timeout applies to each read. The deadline limits the total time, in case a server sends very slowly.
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
        host.unavailable = host.unavailable or f"{site_of(url)} is skipped for the rest of this run: {why}"
        return HostUnavailableError(host.unavailable)


def _retry_after(value: str) -> float | None:
    if value.strip().isdecimal():
        return float(value)
    moment = parsedate_tz(value)
    return None if moment is None else mktime_tz(moment) - time.time()
