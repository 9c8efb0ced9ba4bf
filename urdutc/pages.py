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
    """Control characters are spelled out. What is already markup stays markup."""
    return type(value)(for_terminal(value)) if isinstance(value, str) and not value.isprintable() else value


def is_urdu(text: str) -> bool:
    """Whether to lay it out right to left: by the script of its letters."""
    letters = list(filter(str.isalpha, text[:1000]))
    return sum(unicodedata.bidirectional(letter) == "AL" for letter in letters) > len(letters) / 3


def _script_attributes(text: str) -> str:
    return 'lang="ur" dir="rtl"' if is_urdu(text) else 'dir="ltr"'


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
