"""XML: one document, or repeated elements that are one document each. Attributes and children are the fields."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from lxml import etree

from urdutc.documents import TextBlock
from urdutc.files.blocks import ItemOrBlock
from urdutc.files.cells import is_prose
from urdutc.files.column_names import has_role, names_a_body, role_of
from urdutc.files.dialects import Record
from urdutc.files.options import MAX_NESTING
from urdutc.files.records import read_records
from urdutc.files.source import Source
from urdutc.validation import listed

_PARAGRAPH_TAGS = {"p", "s", "para", "paragraph", "br"}
# Tags that divide one text into parts.
_PART_TAGS = {"section", "div", "blockquote", "heading", "h", "verse", "list", "li", "table", "tr", "td"}
_LINE_ENDING_TAGS = (
    _PARAGRAPH_TAGS | _PART_TAGS | {"h1", "h2", "h3", "h4", "hl1", "hl2", "th", "dt", "dd", "figcaption"}
)
# Harmless errors that are common in exports: HTML entities, an unescaped &, and control characters.
_SLIP = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w+;)?", re.S)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_xml(source: Source, text: str) -> Any:
    text = re.sub(r"^\s*<\?xml[^>]*>", "", text)
    if "<!ENTITY" in text:
        raise source.error("it declares XML entities, which can expand without limit. Save it without its DTD")
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(text.encode("utf-8", "surrogateescape"), parser)
    try:
        if root is None:
            root = etree.fromstring(_without_slips(text).encode("utf-8", "surrogateescape"), parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"not well-formed XML ({error.msg})", "Fix it in that file") from error
    if root.xpath("boolean(" + "/*" * (MAX_NESTING + 1) + ")"):
        raise source.error(f"it is nested more than {MAX_NESTING} levels deep. Flatten it")
    return root


def _without_slips(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("<") else html.escape(html.unescape(found[0]))

    return _CONTROL.sub(" ", _SLIP.sub(escaped, text))


def read(source: Source) -> Iterator[ItemOrBlock]:
    root = parse_xml(source, source.decode(source.read_whole(marks=b"<")))
    if root.find("{*}page/{*}revision") is not None:
        fact = "it is a wiki's dump, which has revisions in wiki markup, not plain articles"
        raise source.error(fact, "Extract the articles' text first, for example as JSON Lines")
    records = list(_documents(source, root, {}))
    for item in read_records(source, enumerate(records, 1), "record"):
        if len(records) == 1 and not isinstance(item, TextBlock) and item.id == f"{source.name}:1":
            item.id = source.name
        yield item


def _tag(name: Any) -> str:
    return str(name).rpartition("}")[2]


def _fields(element: Any) -> list[Any]:
    return [child for child in element.iterchildren("*") if _tag(child.tag) not in _PARAGRAPH_TAGS]


def _has_prose(element: Any) -> bool:
    return is_prose(["".join(islice(element.itertext(), 100))])


def _members(element: Any) -> list[Any]:
    """Return the children that are documents or groups of documents: those with a text field, and repeated prose."""
    children = _fields(element)
    times = Counter(child.tag for child in children)
    if any(names_a_body(_tag(child.tag)) and times[child.tag] == 1 and _is_one_text(child) for child in children):
        return []
    tags = {child.tag for child in children if _holds_a_text(child) or (times[child.tag] > 1 and _has_prose(child))}
    return [child for child in children if child.tag in tags]


def _holds_a_text(element: Any) -> bool:
    return any(has_role(_tag(inner.tag), "text") for inner in element.iterdescendants("*"))


def _is_one_text(body: Any) -> bool:
    return all(_tag(member.tag) in _PART_TAGS and not _holds_a_text(member) for member in _members(body))


def _documents(source: Source, element: Any, inherited: Record) -> Iterator[Record]:
    if not (members := _members(element)):
        yield inherited | _record(element)
        return
    # A group's documents inherit its label, as in <section category="sports"> or <category name="sports">.
    for name, value in element.attrib.items():
        field = _tag(element.tag if name == "name" else name)
        if has_role(field, "label"):
            inherited = {field: value}
    tags = {member.tag for member in members}
    if left := {_tag(child.tag) for child in element.iterchildren("*") if child.tag not in tags and _has_prose(child)}:
        source.options.warn(f"{source.name}, line {element.sourceline}: skipped <{'>, <'.join(sorted(left))}>.")
    for member in members:
        yield from _documents(source, member, inherited)


def element_text(element: Any) -> str:
    """Return the element's text, with a line for each paragraph. This modifies the element."""
    for block in element.iter("*"):
        if block is not element and _tag(block.tag) in _LINE_ENDING_TAGS:
            block.tail = "\n" + (block.tail or "")
    return "".join(element.itertext()).strip()


def _record(element: Any) -> Record:
    record = {_tag(name): value for name, value in element.attrib.items()}
    for child in _fields(element):
        name = _tag(child.tag)
        nested = len(child) and not role_of(name)
        found = (
            {f"{name}.{key}": value for key, value in _record(child).items()} if nested else {name: element_text(child)}
        )
        record |= {key: _joined(key, record[key], value) if key in record else value for key, value in found.items()}
        child.clear(keep_tail=True)
    if loose := element_text(element):
        record.setdefault("text", loose)
    return record


def _joined(name: str, earlier: Any, value: Any) -> Any:
    """Combine the values of a repeated field. Labels become a list, and anything else becomes one text."""
    return [*listed(earlier), *listed(value)] if has_role(name, "label") else f"{earlier}\n{value}"
