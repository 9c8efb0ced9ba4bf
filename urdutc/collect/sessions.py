"""An HTTP session that identifies itself as urdutc and uses the proxy from the environment variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from urdutc.errors import SettingError
from urdutc.extras import require
from urdutc.version import __version__

AGENT = "urdutc"


def open_session(timeout: float, contact: str | None = None) -> Any:
    httpx = require("httpx", "collect")
    require("socksio", "collect")
    agent = f"{AGENT}/{__version__} (research corpus collector{'; ' + contact if contact else ''})"
    try:
        with _without_ipv6_ranges():
            return httpx.Client(headers={"User-Agent": agent.encode(), "Accept-Encoding": "gzip"}, timeout=timeout)
    except (ValueError, httpx.InvalidURL) as error:  # not quoted below, since it may contain the proxy's password
        names = ", ".join(sorted(name for name in os.environ if name.lower().endswith("_proxy")))
        raise SettingError(
            f"The proxy settings can't be used. Check {names}: a proxy's address must start with http://, https:// "
            "or socks5://, followed by a host and a port."
        ) from error


def no_answer_errors() -> tuple[type[Exception], ...]:
    """Return the exceptions that mean that a server did not answer.

    httpx does not wrap the errors of a SOCKS proxy, so they are listed separately.
    """
    httpx, socks = require("httpx", "collect"), require("socksio", "collect")
    httpx_errors = httpx.TimeoutException, httpx.NetworkError, httpx.ProtocolError, httpx.ProxyError
    return *httpx_errors, socks.SOCKSError, TimeoutError


@contextmanager
def _without_ipv6_ranges() -> Iterator[None]:
    """Temporarily remove IPv6 ranges from NO_PROXY, because httpx can't parse them.

    Little is lost: such a range only matches a site that is given by its IP address.
    """
    saved = {name: value for name, value in os.environ.items() if name.lower() == "no_proxy"}
    for name, value in saved.items():
        entries = (entry.strip() for entry in value.split(","))
        os.environ[name] = ",".join(entry.strip("[]") for entry in entries if not _is_ipv6_range(entry))
    try:
        yield
    finally:
        os.environ.update(saved)


def _is_ipv6_range(entry: str) -> bool:
    return ":" in entry and "/" in entry and "://" not in entry
