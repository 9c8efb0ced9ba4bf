"""HTML from the templates in `resources/templates`. Every value is escaped."""

from functools import cache
from typing import Any

from urdutc.bundled import bundled


@cache
def _environment() -> Any:
    import jinja2

    loader = jinja2.FileSystemLoader(bundled("resources", "templates"))
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
