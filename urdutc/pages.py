"""HTML from the templates in `resources/templates`. Every value is escaped."""

import unicodedata
from functools import cache
from typing import Any

from urdutc.bundled import bundled
from urdutc.text.damage import for_terminal


@cache
def _environment() -> Any:
    import jinja2

    loader = jinja2.FileSystemLoader(bundled("resources", "templates"))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, finalize=_without_controls
    )
    environment.filters["script_attributes"] = lambda text: jinja2.filters.do_mark_safe(_script_attributes(text))
    return environment


def _without_controls(value: Any) -> Any:
    """Replace control characters with escape codes. A value that is marked as safe HTML stays marked."""
    return type(value)(for_terminal(value)) if isinstance(value, str) and not value.isprintable() else value


def is_urdu(text: str) -> bool:
    """True if over a third of the letters are in the Arabic script, so that the text should run from right to left."""
    letters = list(filter(str.isalpha, text[:1000]))
    return sum(unicodedata.bidirectional(letter) == "AL" for letter in letters) > len(letters) / 3


def _script_attributes(text: str) -> str:
    return 'lang="ur" dir="rtl"' if is_urdu(text) else 'dir="ltr"'


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
