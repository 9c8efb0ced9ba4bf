"""NewsML-G2, IPTC's XML format for news agency stories. Each news item is a document, and its subjects are labels."""

from collections.abc import Iterator
from typing import Any

from urdutc.files.blocks import ItemOrBlock
from urdutc.files.dialects import Record
from urdutc.files.formats.xml_records import element_text, parse_xml
from urdutc.files.markup import html_text
from urdutc.files.records import read_records
from urdutc.files.source import Source

_NO_TOPIC = ("geoArea", "person", "organisation", "poi", "event", "object")  # kinds of <subject> that are not topics


def read(source: Source) -> Iterator[ItemOrBlock]:
    root = parse_xml(source, source.decode(source.read_whole(marks=b"<")))
    items = list(root.iter("{*}newsItem"))
    stories = [item for item in items if _is_a_story(item)]
    if len(stories) < len(items):
        fact = f"skipped {len(items) - len(stories):,} item(s) that are pictures, sound or video, or were withdrawn"
        source.options.warn(f"{source.name}: {fact}.")
    if not stories:
        raise source.error("it has no news item with a text", "Give the files that contain the stories")
    return read_records(source, enumerate(map(_record, stories), 1), "item")


def _code(item: Any, path: str) -> str:
    """Return the last part of the element's qcode or URI: "text" for "ninat:text"."""
    found = item.find(path)
    written = "" if found is None else found.get("qcode") or found.get("uri") or ""
    return written.replace("/", ":").rpartition(":")[2]


def _is_a_story(item: Any) -> bool:
    is_withdrawn = _code(item, "{*}itemMeta/{*}pubStatus") == "canceled"
    return not is_withdrawn and _code(item, "{*}itemMeta/{*}itemClass") in ("text", "composite", "")


def _first_text(item: Any, *paths: str) -> str:
    return next(filter(None, (element_text(found) for path in paths for found in item.iterfind(path))), "")


def _body(item: Any) -> str:
    """Return the story's text, without the head of NITF or XHTML. If it has several versions, use the first."""
    inline = "{*}contentSet/{*}inlineXML"
    if text := _first_text(item, f"{inline}//{{*}}body.content", f"{inline}//{{*}}body", inline):
        return text
    for data in item.iterfind("{*}contentSet/{*}inlineData"):
        kind = data.get("contenttype", "text/plain")
        if data.text and not data.get("encoding") and ("html" in kind or kind.startswith("text")):
            return html_text(data.text) if "html" in kind else data.text.strip()
    return _first_text(item, "{*}contentMeta/{*}description")


def _subject_name(subject: Any) -> str:
    code = subject.get("qcode") or subject.get("literal") or subject.get("uri") or ""
    return _first_text(subject, "{*}name") or code


def _record(item: Any) -> Record:
    subjects = [
        each for each in item.iterfind("{*}contentMeta/{*}subject") if not each.get("type", "").endswith(_NO_TOPIC)
    ]
    dates = "{*}contentMeta/{*}contentCreated", "{*}itemMeta/{*}firstCreated", "{*}itemMeta/{*}versionCreated"
    return {
        "id": item.get("guid", ""),
        "title": _first_text(item, "{*}contentMeta/{*}headline", ".//{*}hl1", "{*}itemMeta/{*}title"),
        "text": _body(item),
        "category": list(filter(None, map(_subject_name, subjects))),
        "date": _first_text(item, *dates),
    }
