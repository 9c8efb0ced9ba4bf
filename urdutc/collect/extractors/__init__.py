"""One extractor per site. Each takes a page's HTML and returns its article, or None if the page is not an article."""

from collections.abc import Callable

from urdutc.collect.article import Article
from urdutc.collect.extractors import bbc, generic, voa

EXTRACTORS: dict[str, Callable[[str], Article | None]] = {
    "voa": voa.extract,
    "bbc": bbc.extract,
    "generic": generic.extract,
}
