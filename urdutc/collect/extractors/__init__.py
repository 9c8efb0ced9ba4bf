"""One extractor per site: from a page's HTML to its article, or None where the page isn't one."""

from collections.abc import Callable

from urdutc.collect.article import Article
from urdutc.collect.extractors import bbc, generic, voa

EXTRACTORS: dict[str, Callable[[str], Article | None]] = {
    "voa": voa.extract,
    "bbc": bbc.extract,
    "generic": generic.extract,
}
