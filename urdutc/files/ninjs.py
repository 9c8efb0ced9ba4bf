"""ninjs, IPTC's JSON format for news agency stories, versions 1.4, 2 and 3. Version 3 uses camel-case names."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Self

from urdutc.files.dialects import Dialect, Record
from urdutc.files.markup import html_text

if TYPE_CHECKING:
    from urdutc.files.source import Source

_COLUMNS = {  # the fields for each role, with the most likely first
    "text": ("bodies", "body_text", "body_html", "body_xhtml", "descriptions", "description_text", "description_html"),
    "title": ("headlines", "headline"),
    "label": ("subjects", "subject"),
    "id": ("uri",),
    "date": ("contentcreated", "firstcreated", "versioncreated"),
}
_SIGNS = {*_COLUMNS["text"], "headlines", "versioncreated", "versionCreated"}


def is_ninjs(names: Collection[str]) -> bool:
    return "uri" in names and not _SIGNS.isdisjoint(names)


def stories_in(item: Record) -> list[Record]:
    """Return the item itself or, if it is a package without a body, the stories among its associations."""
    associated = item.get("associations")
    parts = _objects(list(associated.values()) if isinstance(associated, dict) else associated)
    stories = [part for part in parts if _has_body(part) and is_ninjs(part)]
    return [item] if _has_body(item) or not stories else stories


def _has_body(item: Record) -> bool:
    return any(item.get(name) for name in _COLUMNS["text"] if name.startswith("bod"))


def with_plain_fields(item: Record) -> Record:
    """Return a copy in which each list of versions of a text is one text, and each subject is its name."""
    item = dict(item)
    for name in ("headlines", "bodies", "descriptions"):
        if _objects(item.get(name)):
            forms = [form for form in _objects(item[name]) if isinstance(form.get("value"), str)]
            main = [form for form in forms if form.get("role") == "main"]
            fallback = forms[:1] if name == "headlines" else forms
            item[name] = max(map(_text, main or fallback), key=len, default="")
    for name in _COLUMNS["label"]:
        if subjects := _objects(item.get(name)):
            names = (
                each.get("name") or each.get("literal") or each.get("code") or each.get("uri") for each in subjects
            )
            item[name] = list(filter(None, names))
    return item


def _objects(value: Any) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _text(form: Record) -> str:
    kind = f"{form.get('contenttype')} {form.get('contentType')} {form.get('role')}"
    return html_text(form["value"]) if "html" in kind or "xml" in kind or "nitf" in kind else form["value"]


class Ninjs(Dialect):
    @classmethod
    def of(cls, source: "Source", names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        if not is_ninjs(names):
            return None
        filled = {name.lower(): name for name in names if any(record.get(name) for record in sample)}
        found = {role: [filled[name] for name in wanted if name in filled] for role, wanted in _COLUMNS.items()}
        roles = {role: columns[0] for role, columns in found.items() if columns}
        if "label" in names:  # the user added this column, which is not part of ninjs, so prefer it
            roles.pop("label", None)
        return cls(source, roles)
