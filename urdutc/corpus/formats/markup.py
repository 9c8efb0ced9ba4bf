"""Lenient handling of SGML and old HTML, which no XML parser accepts."""

import html
import re


def strip_tags(markup: str) -> str:
    return html.unescape(re.sub("<[^<>]*>", " ", markup))


def element_text(markup: str, tag: str) -> str:
    found = re.search(f"<{tag}\\b[^<>]*>(.*?)</{tag}>", markup, re.S | re.I)
    return strip_tags(found[1]).strip() if found else ""
