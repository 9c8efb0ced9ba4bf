"""RSS, Atom and WordPress exports: each entry or post is a document, and its categories are its labels."""

import io
import re
from collections.abc import Iterator
from typing import Any

import feedparser

from urdutc.documents import Item
from urdutc.files.dialects import Record
from urdutc.files.formats.xml_records import parse_xml
from urdutc.files.markup import html_text
from urdutc.files.records import read_records
from urdutc.files.source import Source
from urdutc.text.damage import printable

_NO_CATEGORY = {"uncategorized", "uncategorised"}


def read(source: Source) -> Iterator[Item]:
    text = printable(source.decode(source.read_whole(marks=b"<")))
    parse_xml(source, text)  # feedparser would expand entities, and pass over a fault in silence
    # As a stream: given a string, feedparser would take it for a path or an address.
    stream = io.BytesIO(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode())
    entries = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False).entries
    posts = [(number, entry) for number, entry in enumerate(entries, 1) if _is_a_post(entry)]
    if len(posts) < len(entries):
        source.options.warn(
            f"{source.name}: passed over {len(entries) - len(posts):,} attachment(s), menu items and the like."
        )
    if not posts:
        source.options.warn(f"{source.name}: the feed has no entries.")
    categories = [_categories(entry) for _, entry in posts]
    of_every_post = set(categories[0]).intersection(*categories) if len(posts) > 1 else set()  # the site's own name
    records = (
        (number, _record(entry, [name for name in names if name not in of_every_post] or names))
        for (number, entry), names in zip(posts, categories, strict=True)
    )
    return read_records(source, records, "entry")


def _is_a_post(entry: Any) -> bool:
    kind = entry.get("wp_post_type", "post")
    is_furniture = kind in ("attachment", "nav_menu_item", "revision", "custom_css") or kind.startswith("wp_")
    return not is_furniture and entry.get("wp_status") not in ("trash", "auto-draft")


def _categories(entry: Any) -> list[str]:
    """feedparser puts other things among them: WordPress's tags, under another scheme, and lists of keywords."""
    tags = [tag for tag in entry.get("tags", []) if tag.get("term") and tag["term"].lower() not in _NO_CATEGORY]
    if "wp_post_type" in entry:
        return [tag["term"] for tag in tags if tag.get("scheme") == "category"]
    return [tag["term"] for tag in tags if not re.search("[,،]", tag["term"])]


def _record(entry: Any, categories: list[str]) -> Record:
    bodies = [*entry.get("content", []), entry.get("summary_detail") or {"value": entry.get("summary", "")}]
    date = entry.get("wp_post_date") or entry.get("published") or dict(entry).get("updated", "")
    return {
        "id": entry.get("wp_post_id") or entry.get("id") or entry.get("link", ""),
        "title": _plain(entry.get("title_detail") or {}),
        "text": next(filter(None, map(_plain, bodies)), ""),
        "category": categories,
        "url": entry.get("link", ""),
        "date": date,
    }


def _plain(detail: Any) -> str:
    value = detail.get("value", "")
    return value.strip() if detail.get("type") == "text/plain" else html_text(value)
