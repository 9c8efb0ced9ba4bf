"""The outlets that can be collected, as described in TOML."""

from dataclasses import dataclass, field
from pathlib import Path

from urdutc.bundled import bundled
from urdutc.collect.client import site_of
from urdutc.collect.extractors import EXTRACTORS
from urdutc.corpus.settings import check_patterns, from_table, read_toml
from urdutc.errors import InputError

_BBC_SITES = ("bbc.com", "bbc.co.uk", "bbci.co.uk")


@dataclass(frozen=True)
class Outlet:
    name: str
    labels: dict[str, str]  # a section, part of the URL or tag, to our label
    extractor: str = "generic"
    sitemaps: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    wayback_prefixes: list[str] = field(default_factory=list)
    wayback: str = "https://web.archive.org"
    hosts: list[str] = field(default_factory=list)  # beyond those of the sitemaps and feeds
    articles: str = ""  # a pattern that an article's URL contains
    skip_sitemaps: str = "(?!)"
    delay_factor: float = 1.0

    def sites(self) -> set[str]:
        listings = [*self.sitemaps, *self.feeds, *([self.wayback] if self.wayback_prefixes else [])]
        return {site_of(url) for url in listings} | {site_of(f"//{host}") for host in self.hosts}

    def is_bbc(self) -> bool:
        hosts = self.sites() | {site_of(f"//{prefix.split('://')[-1]}") for prefix in self.wayback_prefixes}
        return self.extractor == "bbc" or any(f".{host}".endswith(f".{site}") for host in hosts for site in _BBC_SITES)


def load_outlets(path: Path | None) -> tuple[dict[str, Outlet], list[str]]:
    """The built-in outlets, changed key by key and added to by the user's file; and the names in that file."""
    tables = read_toml(bundled("resources", "outlets.toml"))
    own = read_toml(path) if path else {}
    for name, table in own.items():
        tables[name] = tables.get(name, {"name": name}) | table if isinstance(table, dict) else table
    outlets = {}
    for name, table in tables.items():
        place = f"{path}, [{name}]"
        outlet = outlets[name] = from_table(Outlet, table, place)
        check_patterns([outlet.articles, outlet.skip_sitemaps], place)
        if outlet.extractor not in EXTRACTORS:
            raise InputError(f"{place}: the extractor should be one of {', '.join(EXTRACTORS)}.")
        if not (outlet.sitemaps or outlet.feeds or outlet.wayback_prefixes):
            raise InputError(f"{place}: there is nowhere to look. Add sitemaps, feeds or wayback_prefixes.")
        for url in [*outlet.sitemaps, *outlet.feeds, outlet.wayback]:
            if not url.startswith(("http://", "https://")):
                raise InputError(f"{place}: {url!r} should start with https:// or http://.")
    return outlets, list(own)
