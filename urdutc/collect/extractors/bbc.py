"""The BBC World Service: the Topcat2 layout of 2012, and the current layout, which embeds the article as JSON."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from urdutc.collect.article import Article, iso_date
from urdutc.collect.extractors import dom
from urdutc.collect.extractors.dom import has_class

_TOPCAT_BODY = f"//div[{has_class('story-body')}]//div[{has_class('bodytext')}]/p"
_LATEST_SECONDS = 1e11  # above this, an epoch time is in milliseconds


def extract(page: str) -> Article | None:
    root = dom.parse(page)
    if data := _embedded(root):
        return from_page_data(data)
    for hidden in root.xpath(f"{_TOPCAT_BODY}//span[{has_class('label')}]"):  # the hidden word "click" before a link
        hidden.drop_tree()
    linked = dom.linked_data(root)
    body = dom.texts(root, _TOPCAT_BODY) or (dom.texts(root, "//main//p[not(ancestor::figure)]") if linked else [])
    dates = [*dom.meta(root, "dcterms.created"), *dom.meta(root, "article:published_time"), linked.get("datePublished")]
    date = next(filter(None, map(iso_date, dates)), "")
    return Article(dom.first(root, "//h1"), "\n".join(body), date, tags=dom.meta(root, "article:tag")) if body else None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _embedded(root: Any) -> Any:
    for script in root.xpath("//script[@id='__NEXT_DATA__' or contains(., 'SIMORGH_DATA')]/text()"):
        start = re.search(r"\{", script)
        try:
            value = json.JSONDecoder().raw_decode(script, start.start() if start else 0)[0]
        except ValueError:
            continue
        if data := _at(value, "props", "pageProps", "pageData") or _at(value, "pageData"):
            return data
    return None


def _blocks(block: Any, kind: str) -> list[Any]:
    """Return the direct children of this kind.

    Deeper blocks are ignored: headlines, captions and alternative texts contain paragraphs too.
    """
    return [
        child for child in _at(block, "model", "blocks") or _at(block, "blocks") or [] if _at(child, "type") == kind
    ]


def _paragraphs(block: Any) -> list[str]:
    found = [paragraph for text in _blocks(block, "text") for paragraph in _blocks(text, "paragraph")]
    return [str(_at(paragraph, "model", "text") or "") for paragraph in found if not _is_link(paragraph)]


def _is_link(paragraph: Any) -> bool:
    """True if links are over half of the paragraph, as in a "read also" line.

    A sentence that only contains a link is part of the story.
    """
    linked = sum(len(_at(link, "model", "text") or "") for link in _blocks(paragraph, "urlLink"))
    return linked > len(_at(paragraph, "model", "text") or "") / 2


def from_page_data(data: Any) -> Article | None:
    content = _at(data, "content")
    legacy = [re.sub("<[^<>]*>", "", str(_at(block, "text") or "")) for block in _blocks(content, "paragraph")]
    if not (text := "\n".join(filter(None, _paragraphs(content) or legacy))):
        return None
    headlines = [line for block in _blocks(content, "headline") for line in _paragraphs(block)]
    title = next(iter(headlines), None) or _at(data, "promo", "headlines", "headline") or ""
    moment, date = _at(data, "metadata", "firstPublished"), ""
    if isinstance(moment, int | float):
        seconds = moment / 1000 if moment > _LATEST_SECONDS else moment
        date = datetime.fromtimestamp(seconds, UTC).date().isoformat()
    section = str(_at(data, "relatedContent", "section", "uri") or "").rpartition("/")[2]
    tags = [_at(topic, "topicName") for topic in _at(data, "metadata", "topics") or []]
    tags += [_at(thing, "thingLabel") for thing in _at(data, "metadata", "tags", "about") or []]
    return Article(title, text, date, [section] if section else [], list(filter(None, tags)))
