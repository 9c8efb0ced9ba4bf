"""Finding articles in listings: sitemaps, feeds and the Wayback Machine's index. A listing may link to others."""

import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate
from typing import Any
from urllib.parse import parse_qsl, urldefrag, urlencode, urljoin, urlsplit

import feedparser
from lxml import etree

from urdutc.collect.article import Candidate, iso_date
from urdutc.collect.client import MAX_LISTING, FetchedPage, PoliteClient
from urdutc.collect.failures import FetchError
from urdutc.collect.outlets import Outlet
from urdutc.text.damage import printable
from urdutc.text.encoding import decode

_CDX_ROWS = 5000
_CDX_SLOWNESS = 2.5  # the index allows 30 requests a minute
_WEB_ADDRESS = re.compile(r"(?i)https?://\S+")
_TRACKING = re.compile(r"(?i)(utm_\w+|at_\w+|ns_\w+|fbclid|gclid|ocid|xtor)(=.*)?")
_DATED_PATH = re.compile(r"/(\d{4})/(\d\d)/\d\d\2(\d\d)_")


@dataclass(frozen=True)
class Listing:
    kind: str
    url: str


Found = tuple[list[Candidate], list[Listing]]


def first_listings(outlet: Outlet, since: str, until: str) -> list[Listing]:
    years = range(int(since[:4]), int(until[:4]) + 1)
    prefixes = dict.fromkeys(
        prefix.replace("{year}", str(year)) for prefix in outlet.wayback_prefixes for year in years
    )
    # The query doesn't limit the capture date: an article may have been captured years after it was published.
    query = {"matchType": "prefix", "filter": "statuscode:200", "collapse": "urlkey", "output": "json"}
    query |= {"limit": str(_CDX_ROWS), "showResumeKey": "true"}
    return [
        *(Listing("feed", url) for url in outlet.feeds),
        *(Listing("sitemap", url) for url in outlet.sitemaps),
        *(Listing("wayback", f"{outlet.wayback}/cdx/search/cdx?{urlencode({'url': p} | query)}") for p in prefixes),
    ]


def read_listing(client: PoliteClient, outlet: Outlet, listing: Listing) -> Found:
    slowness = outlet.delay_factor * (_CDX_SLOWNESS if listing.kind == "wayback" else 1)
    candidates, more = _READERS[listing.kind](outlet, client.get(listing.url, outlet.sites(), MAX_LISTING, slowness))
    return [candidate for candidate in candidates if re.search(outlet.articles, candidate.url)], more


def url_date(url: str) -> str:
    """Return the date in an old BBC path, /YYYY/MM/YYMMDD_slug, or "" for any other URL."""
    found = _DATED_PATH.search(url)
    return iso_date("-".join(found.groups())) if found else ""


def _absolute(base: str, link: str) -> str:
    try:
        return urldefrag(urljoin(base, link.strip())).url
    except ValueError:
        return link  # the client rejects the invalid address later, and the report counts that


def _sitemap(outlet: Outlet, page: FetchedPage) -> Found:
    """Read an XML sitemap. The sitemap protocol also allows a plain-text list of URLs, or a feed."""
    lines = [line for line in map(str.strip, decode(page.body, "utf-8").splitlines()) if line]
    if lines and _WEB_ADDRESS.fullmatch(lines[0]):
        urls = [_absolute(page.url, printable(line)) for line in lines]
        return [Candidate(url, url, published=url_date(url)) for url in urls], []
    try:
        root = etree.fromstring(page.body.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise FetchError(f"not a sitemap ({error.msg})", lasting=False) from error
    if etree.QName(root).localname in ("rss", "feed", "RDF"):
        return _feed(outlet, page)
    if etree.QName(root).localname not in ("urlset", "sitemapindex"):
        raise FetchError("not a sitemap", lasting=False)
    candidates = []
    for entry in root.iterfind("{*}url"):
        if link := entry.findtext("{*}loc"):
            url, modified = _absolute(page.url, link), iso_date(entry.findtext("{*}lastmod"))
            candidates.append(Candidate(url, url, published=url_date(url), modified=modified))
    parts = [_absolute(page.url, loc.text) for loc in root.iterfind("{*}sitemap/{*}loc") if loc.text]
    return candidates, [Listing("sitemap", url) for url in parts if not re.search(outlet.skip_sitemaps, url)]


def _feed(outlet: Outlet, page: FetchedPage) -> Found:
    feed = feedparser.parse(io.BytesIO(page.body))
    if not feed.get("version"):
        raise FetchError("not an RSS or Atom feed", lasting=False)
    candidates = []
    for entry in feed.entries:
        # Only the first link is used, because the BBC's feeds also link to a mobile copy.
        links = [link["href"] for link in entry.get("links", []) if link.get("rel") == "alternate" and "href" in link]
        if not links and entry.get("guidislink") and _WEB_ADDRESS.fullmatch(entry.get("link", "")):
            links = [entry["link"]]
        if links:
            url = _absolute(page.url, links[0])
            sections = tuple(tag["term"] for tag in entry.get("tags", []) if tag.get("term"))
            candidates.append(Candidate(url, url, sections, _day_published(entry)))
    pages = [link["href"] for link in feed.feed.get("links", []) if link.get("rel") == "next" and "href" in link]
    return candidates, [Listing("feed", _absolute(page.url, url)) for url in pages if candidates]


def _day_published(entry: Any) -> str:
    """Return the entry's date in the feed's own time zone, as for the date of a page.

    feedparser converts times to UTC, so its time is used only when the date has an unusual format.
    """
    written = entry.get("published", "")
    moment = parsedate(written) or entry.get("published_parsed")
    return iso_date(written) or (iso_date("{:04}-{}-{}".format(*moment)) if moment else "")


def _article_url(outlet: Outlet, captured: str) -> str:
    """Return the article's URL, given the URL that the Wayback Machine captured.

    The query string is kept, because it may identify the article. Tracking parameters are removed. The whole query is
    removed if the URL would not match the outlet's `articles` pattern with it.
    """
    bare, _, query = re.sub(r"^([^/]*//[^/]*):80(?=/)", r"\1", captured).partition("?")
    kept = "&".join(field for field in query.split("&") if field and not _TRACKING.fullmatch(field))
    return f"{bare}?{kept}" if kept and re.search(outlet.articles, f"{bare}?{kept}") else bare


def _wayback_index(outlet: Outlet, page: FetchedPage) -> Found:
    try:
        header, *rows = json.loads(page.body.strip() or "[]") or [[]]
        resume = rows.pop()[0] if len(rows) > 1 and not rows[-2] else None
        captures = [dict(zip(header, row, strict=True)) for row in rows if row]
        originals = [(capture["original"], capture["timestamp"]) for capture in captures]
    except (ValueError, LookupError, TypeError) as error:
        raise FetchError("not the Wayback Machine's index in JSON", lasting=False) from error
    candidates = []
    for original, timestamp in originals:
        url = _article_url(outlet, original)
        # id_ asks for the original page, without the archive's banner and rewritten links.
        candidates.append(Candidate(url, f"{outlet.wayback}/web/{timestamp}id_/{original}", published=url_date(url)))
    parts = urlsplit(page.url)
    following = parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | {"resumeKey": resume})).geturl()
    return candidates, [Listing("wayback", following)] if resume else []


_READERS: dict[str, Callable[[Outlet, FetchedPage], Found]] = {
    "sitemap": _sitemap,
    "feed": _feed,
    "wayback": _wayback_index,
}
