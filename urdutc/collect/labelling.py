"""What the publisher says about an article: its label, and whether it came from a wire service."""

import re
from urllib.parse import unquote, urlsplit

from urdutc.collect.article import Article
from urdutc.files.column_names import name_key

_AGENCIES = re.compile(
    r"(?i)associated press|reuters|agence france|\b(AP|AFP)\b|اے ایف پی|اے پی\b(?! پی)|ایسوسی ایٹڈ پریس|رائٹرز|روئٹرز"
)
_CREDIT = re.compile("معلومات|مواد|تفصیلات|رپورٹ|خبر کے لیے|بشکریہ")


def choose_label(labels: dict[str, str], url: str, article: Article) -> tuple[str, str] | None:
    """Return the article's label and where it was found, or None.

    It tries the section first, then the folders in the URL, then the tags. If the names point to two different labels,
    it returns None and does not guess.
    """
    by_key = {name_key(name): label for name, label in labels.items()}
    *folders, last = unquote(urlsplit(url).path).split("/")
    folders += re.findall(r"^([a-z]+)-\d+$", last)  # the BBC's sport-12345678
    if {"a", "content"} & set(folders[:2]):  # in these VOA URLs, the next folder is the headline, not a section
        folders = []
    for kind, names in (("section", article.sections), ("url", folders), ("tag", article.tags)):
        found = {by_key[name_key(name)]: f"{kind}:{name}" for name in reversed(names) if name_key(name) in by_key}
        if found:
            label, origin = found.popitem()
            return (label, origin) if label and not found else None
    return None


def without_section_names(article: Article, labels: dict[str, str]) -> Article:
    """Remove a section's name where it is a whole line of the text, or a part of the title beside a bar or a dash."""
    sections = {name_key(name) for name in [*labels, *article.sections]}
    article.text = "\n".join(
        line for line in article.text.split("\n") if len(line) > 60 or name_key(line) not in sections
    )
    parts = re.split(r" [|–-] ", article.title)
    if len(kept := [part for part in parts if name_key(part) not in sections]) < len(parts):
        article.title = " - ".join(kept)
    return article


def is_wire(article: Article) -> bool:
    """True if the byline, or a credit line at the start or end of the text, names a news agency."""
    lines = article.text.split("\n")
    credits = [
        line for line in lines[:1] + lines[-2:] if len(line) < 200 and (_CREDIT.search(line) or line.startswith("("))
    ]
    return any(map(_AGENCIES.search, article.authors + credits))
