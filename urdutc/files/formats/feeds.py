"""RSS, Atom and WordPress exports: each entry or post is a document, and its categories are its labels.

They are parsed with lxml. feedparser isn't used, because it mixes a photo's caption and keywords with the story's.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from urdutc.documents import Unreadable
from urdutc.errors import InputError, Message
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.dialects import Record
from urdutc.files.formats.xml_records import element_text, parse_xml
from urdutc.files.markup import html_text
from urdutc.files.records import read_records
from urdutc.files.source import Source
from urdutc.text.damage import printable

_NO_CATEGORY = {"uncategorized", "uncategorised"}
# Maps a part of a namespace's URL to the prefix that its elements get here. The feed's own elements get none.
_PREFIXES = {
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/dc/": "dc:",
    "/excerpt/": "excerpt:",
    "wordpress.org/export": "wp:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com": "itunes:",
    **dict.fromkeys(["w3.org/2005/Atom", "purl.org/atom/ns", "purl.org/rss/1.0", "userland.com", "netscape.com"], ""),
}
_BODIES = (
    "content:encoded",
    "content",
    "description",
    "summary",
    "excerpt:encoded",
    "dc:description",
    "itunes:summary",
)
_DATES = ("wp:post_date", "pubDate", "published", "issued", "dc:date", "updated", "modified")
_ROOT = re.compile(r"<(rss|feed|[\w-]+:RDF)\b[^<>]*>")
_CDATA_OR_ENTRY_EDGE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(/?)(?:item|entry)(?:\s[^<>]*)?>", re.S)
_SHORTCODE = re.compile(r"\[(?:/[a-z][\w-]*|[a-z][\w-]* [^\[\]=]*=[^\[\]]*|caption|embed|gallery)\]")
Fields = dict[str, list[Any]]  # an entry's children, by name


def read(source: Source) -> Iterator[ItemOrBlock]:
    text = printable(source.decode(source.read_whole(marks=b"<")))
    try:
        entries: list[Any] = _entries_in(parse_xml(source, text))
    except InputError:
        if "<!ENTITY" in text or not (entries := list(_each_entry_alone(source, text))):
            raise
    posts: dict[int, Fields | Unreadable] = {}
    skipped: Counter[str] = Counter()
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, Unreadable) else _fields(entry)
        if isinstance(fields, dict) and (kind := _kind_if_no_post(fields)):
            skipped[kind] += 1
        else:
            posts[number] = fields
    if skipped:
        kinds = ", ".join(kind for kind, _ in skipped.most_common(8))
        source.options.warn(f"{source.name}: skipped {skipped.total():,} item(s) that are not posts or pages: {kinds}.")
    if not posts:
        source.options.warn(f"{source.name}: the feed has no entries.")
    records = {number: _record(post) for number, post in posts.items() if isinstance(post, dict)}
    _drop_the_sites_own_category(list(records.values()))
    return read_records(source, (posts | records).items(), "entry")


def _entries_in(root: Any) -> list[Any]:
    parents = [root, *(child for child in root.iterchildren("*") if _name(child) == "channel")]
    return [child for parent in parents for child in parent.iterchildren("*") if _name(child) in ("item", "entry")]


def _each_entry_alone(source: Source, text: str) -> Iterator[Any]:
    """Parse each entry of a malformed feed separately, so that an error loses only the entry that has it."""
    if not (root := _ROOT.search(text)):
        return
    edges = [edge for edge in _CDATA_OR_ENTRY_EDGE.finditer(text) if edge[1] is not None]
    starts = [(edge, after) for edge, after in zip_longest(edges, edges[1:]) if not edge[1]]
    for number, (start, after) in enumerate(starts, 1):
        end = after.end() if after and after[1] else start.end()
        try:
            yield parse_xml(source, f"{root[0]}{text[start.start() : end]}</{root[1]}>")[0]
        except (InputError, IndexError):
            fact = f"{source.name}, entry {number}: it is cut short, or is not well-formed XML."
            yield Unreadable(f"{source.name}:{number}", Message(fact, "Fix it, or export the feed again."))
    if starts and f"</{root[1]}>" not in text[edges[-1].end() :]:
        source.options.lost(source.name)
        source.options.warn(f"{source.name}: the feed is cut short after entry {len(starts):,}. Export it again.")


def _name(element: Any) -> str:
    namespace, _, name = element.tag.rpartition("}")
    known = (prefix for part, prefix in _PREFIXES.items() if part in namespace)
    return next(known, "other:") + name if namespace else name


def _fields(entry: Any) -> Fields:
    fields: Fields = {"entry": [entry]}
    for child in entry.iterchildren("*"):
        fields.setdefault(_name(child), []).append(child)
    return fields


def _first(fields: Fields, *names: str) -> str:
    texts = ((element.text or "").strip() for name in names for element in fields.get(name, ()))
    return next(filter(None, texts), "")


def _kind_if_no_post(fields: Fields) -> str | None:
    kind, status = _first(fields, "wp:post_type") or "post", _first(fields, "wp:status")
    if kind not in ("post", "page"):
        return kind
    return status if status in ("trash", "auto-draft") else None


def _categories(fields: Fields) -> list[str]:
    """Return the entry's categories. WordPress's tags are <category> elements too, but with another `domain`."""
    elements = [*fields.get("category", ()), *fields.get("dc:subject", ())]
    if "wp:post_type" in fields:
        elements = [element for element in elements if element.get("domain") == "category"]
    names = (html.unescape(element.get("term") or element.text or "").strip() for element in elements)
    return list(dict.fromkeys(name for name in names if name and name.lower() not in _NO_CATEGORY))


def _drop_the_sites_own_category(records: list[Record]) -> None:
    categories = [record["category"] for record in records]
    of_every_post = set(categories[0]).intersection(*categories) if len(records) > 1 else set()
    for record in records:
        record["category"] = [name for name in record["category"] if name not in of_every_post] or record["category"]


def _record(fields: Fields) -> Record:
    [entry] = fields["entry"]
    pages = (link.get("href") for link in fields.get("link", ()) if link.get("rel", "alternate") == "alternate")
    url = _first(fields, "link") or next(filter(None, pages), "")
    text = next(filter(None, (_plain(element) for name in _BODIES for element in fields.get(name, ()))), "")
    if "wp:post_type" in fields:
        text = " ".join(_SHORTCODE.sub(" ", text).split())
    if not text and "media:group" in fields:  # a video's entry, which has no other text
        text = _first(_fields(fields["media:group"][0]), "media:description")
    return {
        "id": _first(fields, "wp:post_id", "guid", "id") or next(iter(entry.xpath("@*[local-name()='about']")), url),
        "title": next(map(_plain, fields.get("title") or fields.get("dc:title", [])), ""),
        "text": text,
        "category": _categories(fields),
        "url": url,
        "date": _first(fields, *_DATES),
    }


def _plain(element: Any) -> str:
    """Return the element's plain text. In RSS it holds HTML. Atom declares its type, which may even be a picture."""
    kind = element.get("type", "text" if "Atom" in element.tag else "html")
    if len(element):
        return " ".join(element_text(element).split())
    if "html" in kind:
        return html_text(element.text or "")
    return (element.text or "").strip() if kind.startswith("text") else ""
