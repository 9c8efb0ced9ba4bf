"""Voice of America: the current layout, and the older Pangea layout."""

import json
import re

from urdutc.collect.article import Article, iso_date
from urdutc.collect.extractors import dom
from urdutc.collect.extractors.dom import has_class

_BODY = f"//*[@id='article-content']//div[{has_class('wsw')}] | //div[{has_class('zoomMe')}]"
_NOT_STORY = " | ".join(
    [".//script | .//style | .//figure | .//*[@data-owner-ct]"]
    + [f".//*[{has_class(name)}]" for name in ("wsw__embed", "also-read", "dateline", "contentImage", "imageCaption")]
)


def _analytics(page: str) -> dict[str, str]:
    """Read the page's `utag_data` object. Its keys have no quotes, so only its string values are parsed as JSON."""
    found = re.search(r"utag_data\s*=\s*\{(.*?)</script>", page, re.S)
    values = {}
    for key, quoted in re.findall(r'(\w+)\s*:\s*("(?:[^"\\]|\\.)*")', found[1] if found else ""):
        try:
            values[key] = json.loads(quoted, strict=False)
        except ValueError:
            values[key] = quoted[1:-1]
    return values


def extract(page: str) -> Article | None:
    root, analytics = dom.parse(page), _analytics(page)
    bodies = root.xpath(_BODY)
    if not bodies or root.xpath(f"//body[{has_class('pg-media')}]"):
        return None
    for element in bodies[0].xpath(_NOT_STORY):
        element.drop_tree()
    data = dom.linked_data(root)
    dates = [
        dom.first(root, "//time[@pubdate]/@datetime"),
        data.get("datePublished"),
        "-".join(analytics.get(f"pub_{part}", "") for part in ("year", "month", "day")),
        "-".join(analytics.get(f"Publication{part}", "") for part in ("Year", "Month", "Day")),
    ]
    sections = dom.texts(root, f"//div[{has_class('category')}]/a | //h2[{has_class('sitetitle')}]/a")[:1]
    sections += dom.names(data.get("articleSection"))
    sections += [analytics.get(key, "") for key in ("section", "english_section", "PrimaryZone")]
    tags = ",".join(analytics.get(key, "") for key in ("categories", "tags", "Tags")).split(",")
    authors = (
        dom.meta(root, "Author")
        + dom.names(data.get("author"))
        + [analytics.get(key, "") for key in ("byline", "Byline")]
    )
    return Article(
        dom.first(root, f"//h1[{has_class('pg-title')}] | //*[@id='article']//h1") or dom.first(root, "//h1"),
        dom.paragraphs(bodies[0]),
        next(filter(None, map(iso_date, dates)), ""),
        sections=_tidied(sections),
        tags=_tidied(tags),
        authors=_tidied(authors),
    )


def _tidied(names: list[str]) -> list[str]:
    """Drop repeated and empty names, and strip the spaces around the others."""
    return [name.strip() for name in dict.fromkeys(names) if name.strip()]
