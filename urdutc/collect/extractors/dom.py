"""Reading values out of HTML."""

import json
from typing import Any

from lxml import html

_BLOCKS = ("p", "div", "br", "li", "h1", "h2", "h3", "h4", "blockquote", "tr")


def parse(page: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True)
    return html.document_fromstring((page + "<i></i>").encode(errors="replace"), parser)  # lxml refuses an empty page


def has_class(name: str) -> str:
    """Return an XPath condition that matches elements with this CSS class."""
    return f"contains(concat(' ', normalize-space(@class), ' '), ' {name} ')"


def texts(root: Any, path: str) -> list[str]:
    found = (node if isinstance(node, str) else node.text_content() for node in root.xpath(path))
    return [text for text in (" ".join(text.split()) for text in found) if text]


def first(root: Any, path: str) -> str:
    return next(iter(texts(root, path)), "")


def meta(root: Any, name: str) -> list[str]:
    return texts(root, f"//meta[@name='{name}' or @property='{name}']/@content")


def linked_data(root: Any) -> dict[str, Any]:
    """The page's JSON-LD record of an article."""
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        try:
            value = json.loads(script, strict=False)
        except ValueError:
            continue
        for record in listed(value.get("@graph", value) if isinstance(value, dict) else value):
            if isinstance(record, dict) and ("headline" in record or "datePublished" in record):
                return record
    return {}


def listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def names(value: Any) -> list[str]:
    """Return the names in a JSON-LD value, which is a string, an object with a name, or a list of those."""
    return [str(item.get("name", "") if isinstance(item, dict) else item) for item in listed(value)]


def paragraphs(element: Any) -> str:
    """Return the text with one line per paragraph. Both block elements and line breaks separate paragraphs."""
    mark = "\N{PARAGRAPH SEPARATOR}"
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = mark + (block.text or ""), mark + (block.tail or "")
    lines = (" ".join(line.split()) for line in element.text_content().split(mark))
    return "\n".join(filter(None, lines))
