"""HTML from the templates in `resources/templates`. Every value is escaped."""

import unicodedata
from functools import cache
from typing import Any

from urdutc.bundled import bundled


@cache
def _environment() -> Any:
    import jinja2

    loader = jinja2.FileSystemLoader(bundled("resources", "templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["script_attributes"] = lambda text: jinja2.filters.do_mark_safe(_script_attributes(text))
    return environment


def _script_attributes(text: str) -> str:
    """By the script of most of its letters, so that English isn't laid out right to left."""
    letters = list(filter(str.isalpha, text[:1000]))
    is_urdu = sum(unicodedata.bidirectional(letter) == "AL" for letter in letters) > len(letters) / 3
    return 'lang="ur" dir="rtl"' if is_urdu else 'dir="ltr"'


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
