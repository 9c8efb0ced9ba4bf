"""An HTTP session that says who it is, and goes through the proxy that the environment names."""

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
    except (ValueError, httpx.InvalidURL) as error:  # its text may hold the proxy's password
        names = ", ".join(sorted(name for name in os.environ if name.lower().endswith("_proxy")))
        raise SettingError(
            f"The proxy settings can't be used. Check {names}: a proxy is http://, https:// or socks5://, "
            "then a host and a port."
        ) from error


def no_answer_errors() -> tuple[type[Exception], ...]:
    """httpx lets a SOCKS proxy's faults through as they are."""
    httpx, socks = require("httpx", "collect"), require("socksio", "collect")
    ours = httpx.TimeoutException, httpx.NetworkError, httpx.ProtocolError, httpx.ProxyError
    return *ours, socks.SOCKSError, TimeoutError


@contextmanager
def _without_ipv6_ranges() -> Iterator[None]:
    """httpx can't parse one in NO_PROXY. It could only match a site that is named by its address."""
    saved = {name: value for name, value in os.environ.items() if name.lower() == "no_proxy"}
    for name, value in saved.items():
        entries = (entry.strip() for entry in value.split(","))
        os.environ[name] = ",".join(e.strip("[]") for e in entries if "://" in e or not (":" in e and "/" in e))
    try:
        yield
    finally:
        os.environ.update(saved)
