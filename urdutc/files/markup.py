"""Lenient handling of SGML and of HTML fragments, which no XML parser accepts."""

import html
import re

_HTML_LEFT = re.compile(r"(?i)</(?:p|div|span|a|b|i|em|strong|li|h\d)>|<br */?>|&nbsp;")
_HTML_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")  # in prose, a < is followed by a space, a digit or Urdu
_UNSEEN = re.compile(r"(?is)<(style|script)\b.*?(</\1>|\Z)")


def without_html(text: str) -> str:
    """Remove the markup from a text that has HTML in it, as exports from publishing systems often do.

    Any other text is returned unchanged.
    """
    return html_text(text) if ("<" in text or "&" in text) and _HTML_LEFT.search(text) else text


def html_text(markup: str) -> str:
    return " ".join(html.unescape(_HTML_TAG.sub(" ", _UNSEEN.sub(" ", markup))).split())


def strip_tags(markup: str) -> str:
    return html.unescape(re.sub("<[^<>]*>", " ", markup))


def element_text(markup: str, tag: str) -> str:
    found = re.search(f"<{tag}\\b[^<>]*>(.*?)</{tag}>", markup, re.S | re.I)
    return strip_tags(found[1]).strip() if found else ""
