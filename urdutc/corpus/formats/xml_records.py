"""XML: one document, or repeated elements that are one each. Attributes and children are the fields."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

from urdutc.corpus.columns import role_of
from urdutc.corpus.document import Item
from urdutc.corpus.formats.records import Record, read_records
from urdutc.corpus.options import MAX_NESTING
from urdutc.corpus.source import Source

_PARAGRAPH_TAGS = {"p", "s", "para", "paragraph", "br"}


def parse_xml(source: Source, data: bytes) -> Any:
    text = re.sub(r"^\s*<\?xml[^>]*>", "", source.decode(data))
    if "<!ENTITY" in text:
        raise source.error("it declares XML entities, which can expand without limit. Save it without its DTD")
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.encode("utf-8", "surrogateescape"), parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"not well-formed XML ({error.msg}). Mend it there") from error
    if root.xpath("boolean(" + "/*" * (MAX_NESTING + 1) + ")"):
        raise source.error(f"it is nested more than {MAX_NESTING} levels deep. Flatten it")
    return root


def read(source: Source) -> Iterator[Item]:
    elements = _documents(parse_xml(source, source.read_whole()))
    for item in read_records(source, enumerate(map(_record, elements), 1), "record"):
        if len(elements) == 1 and item.id == f"{source.name}:1":
            item.id = source.name
        yield item


def _tag(name: Any) -> str:
    return str(name).rpartition("}")[2]


def _documents(element: Any) -> list[Any]:
    children = list(element.iterchildren("*"))
    tags = Counter(child.tag for child in children if _tag(child.tag) not in _PARAGRAPH_TAGS)
    if not tags:
        return [element]
    commonest, count = tags.most_common(1)[0]
    has_body = any(role_of(_tag(tag)) == ("text", 0) and times == 1 for tag, times in tags.items())
    repeated = [child for child in children if child.tag == commonest]
    if count > 1 and not has_body:
        return repeated
    return _documents(children[0]) if len(children) == 1 and len(children[0]) and not has_body else [element]


def _text(element: Any) -> str:
    for block in element.iter("*"):
        if block is not element and _tag(block.tag) in _PARAGRAPH_TAGS:
            block.tail = "\n" + (block.tail or "")
    return "".join(element.itertext()).strip()


def _record(element: Any) -> Record:
    record = {_tag(name): value for name, value in element.attrib.items()}
    fields = [child for child in element.iterchildren("*") if _tag(child.tag) not in _PARAGRAPH_TAGS]
    for child in fields:
        name = _tag(child.tag)
        if len(child) and not role_of(name):
            record |= {f"{name}.{key}": value for key, value in _record(child).items()}
        else:
            record[name] = f"{record[name]}\n{_text(child)}" if name in record else _text(child)
        child.clear(keep_tail=True)
    if loose := _text(element):
        record.setdefault("text", loose)
    return record
