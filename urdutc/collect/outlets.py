"""The outlets that can be collected, as described in TOML."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from urdutc.bundled import bundled
from urdutc.collect.client import site_of
from urdutc.collect.extractors import EXTRACTORS
from urdutc.corpus.toml_files import Pattern, Table, read_toml, validated

_BBC_SITES = ("bbc.com", "bbc.co.uk", "bbci.co.uk")
Url = Annotated[str, Field(pattern="^https?://")]


class Outlet(Table):
    name: str
    labels: dict[str, str]  # maps a section, a part of the URL or a tag to our label
    extractor: str = "generic"
    sitemaps: list[Url] = Field(default_factory=list)
    feeds: list[Url] = Field(default_factory=list)
    wayback_prefixes: list[str] = Field(default_factory=list)
    wayback: Url = "https://web.archive.org"
    hosts: list[str] = Field(default_factory=list)  # allowed in addition to the hosts of the sitemaps and feeds
    articles: Pattern = ""  # an article's URL must contain a match
    skip_sitemaps: Pattern = "(?!)"  # the default matches nothing
    delay_factor: float = 1.0

    @model_validator(mode="after")
    def _can_be_collected(self) -> Self:
        if self.extractor not in EXTRACTORS:
            raise ValueError(f"the extractor should be one of {', '.join(EXTRACTORS)}")
        if not (self.sitemaps or self.feeds or self.wayback_prefixes):
            raise ValueError("the outlet needs at least one of sitemaps, feeds and wayback_prefixes")
        return self

    def sites(self) -> set[str]:
        listings = [*self.sitemaps, *self.feeds, *([self.wayback] if self.wayback_prefixes else [])]
        return {site_of(url) for url in listings} | {site_of(f"//{host}") for host in self.hosts}

    def is_bbc(self) -> bool:
        hosts = self.sites() | {site_of(f"//{prefix.split('://')[-1]}") for prefix in self.wayback_prefixes}
        return self.extractor == "bbc" or any(f".{host}".endswith(f".{site}") for host in hosts for site in _BBC_SITES)


def load_outlets(path: Path | None) -> tuple[dict[str, Outlet], list[str]]:
    """Return all outlets, and the names of those in the user's file.

    The file can add outlets, and can override single keys of the built-in ones.
    """
    tables = read_toml(bundled("resources", "outlets.toml"))
    own = read_toml(path) if path else {}
    for name, table in own.items():
        tables[name] = tables.get(name, {"name": name}) | table if isinstance(table, dict) else table
    return {name: validated(Outlet, table, f"{path}, [{name}]") for name, table in tables.items()}, list(own)
