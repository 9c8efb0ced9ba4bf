"""The article in a web page, without menus and comments."""

import html
import re
import warnings
from collections.abc import Iterator

from urdutc.documents import Document

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for trafilatura's downloader, which isn't used
    import trafilatura
    from trafilatura.settings import set_date_params


def extract_article(name: str, page: str) -> Document | None:
    if not re.search("(?i)<(html|body)", page):
        page = f"<html><body>{page}</body></html>"
    dates = set_date_params(extensive=False)  # an extensive search could mistake any year in the story for its date
    found = trafilatura.bare_extraction(page, include_comments=False, with_metadata=True, date_extraction_params=dates)
    if found is None or not found.text:
        return None
    title = html.unescape(found.title or "").strip()
    text = found.text.strip()
    # The body often repeats the headline near its start. Anything above that is boilerplate.
    lines = text.split("\n")
    if title in lines[:3] and len(lines) > lines.index(title) + 1:
        text = "\n".join(lines[lines.index(title) + 1 :])
    meta = {"url": found.url, "date": found.date, "categories": found.categories, "tags": found.tags}
    return Document(name, text, title, meta={key: value for key, value in meta.items() if value})


def parse(name: str, page: str) -> Iterator[Document | None]:
    yield extract_article(name, page)
