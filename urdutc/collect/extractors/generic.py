"""Any news site, through trafilatura and the common metadata conventions."""

from urdutc.collect.article import Article, iso_date
from urdutc.collect.extractors import dom
from urdutc.files.parsers.web_page import extract_article


def extract(page: str) -> Article | None:
    if (found := extract_article("", page)) is None:
        return None
    root = dom.parse(page)
    data = dom.linked_data(root)
    dates = [*dom.meta(root, "article:published_time"), data.get("datePublished"), found.meta.get("date")]
    sections = (
        dom.meta(root, "article:section") + dom.names(data.get("articleSection")) + found.meta.get("categories", [])
    )
    tags = [
        tag.strip() for tags in dom.meta(root, "article:tag") + found.meta.get("tags", []) for tag in tags.split(",")
    ]
    date = next(filter(None, map(iso_date, dates)), "")
    return Article(found.title, found.text, date, sections, tags, dom.names(data.get("author")))
