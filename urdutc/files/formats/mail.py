"""E-mail: one message, or a mailbox of them. The subject is the title."""

import re
from collections.abc import Iterator
from typing import Any

from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import Message
from urdutc.files.faults import ParserError
from urdutc.files.isolation import isolated
from urdutc.files.markup import html_text
from urdutc.files.options import MAX_DOCUMENT, MEGABYTE, SAVE_AGAIN, TOO_LARGE
from urdutc.files.source import Source
from urdutc.text.damage import damage, printable
from urdutc.text.encoding import decode

_DATED_FROM_LINE = re.compile(rb"From \S*\s+\w{3},? .*\d\d:\d\d")
_HEADER_LINE = re.compile(rb"[A-Za-z][\w-]*:")
_QUOTED_FROM = re.compile(rb">+From ")
_NAME_THE_ENCODING = "If that is wrong, name the right one with {encoding}, such as utf-8."
Named = tuple[str, bytes]


def read(source: Source) -> Iterator[Item]:
    if not source.head.startswith(b"From "):
        yield from _documents(source, [(source.name, source.read_document().removeprefix(b"\xef\xbb\xbf"))])
        return
    group: list[Named] = []
    size = 0
    for number, data in enumerate(_messages(source), 1):
        name, is_too_large = f"{source.name}:{number}", len(data) > MAX_DOCUMENT
        if is_too_large or size > MEGABYTE:
            yield from _documents(source, group)
            group, size = [], 0
        if is_too_large:
            yield Unreadable(name, Message(TOO_LARGE.fact).at(name))
        else:
            group.append((name, data))
            size += len(data)
    yield from _documents(source, group)


def _messages(source: Source) -> Iterator[bytes]:
    """Split a mailbox into messages. A message that is too large is cut just after the size limit.

    A line that starts with "From " begins a message if it has a date, or if it is between a blank line and a header.
    Python's `mailbox` module isn't used, because it needs a path.
    """
    message, previous = bytearray(), source.stream.readline(MEGABYTE)
    line = source.stream.readline(MEGABYTE)
    while line:
        following = source.stream.readline(MEGABYTE)
        is_from_line = line.startswith(b"From ") and (
            _DATED_FROM_LINE.match(line) or (previous.isspace() and _HEADER_LINE.match(following))
        )
        if is_from_line:
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_DOCUMENT:
            message += line[1:] if line.startswith(b">") and _QUOTED_FROM.match(line) else line
        previous, line = line, following
    yield bytes(message)


def _documents(source: Source, group: list[Named]) -> Iterator[Item]:
    """Parse the messages in a worker. If the parser fails on a message, report it and resume at the next one."""
    done = 0
    while done < len(group):
        messages = [data for _, data in group[done:]]
        try:
            for parsed in isolated("mail", sum(map(len, messages)), messages):
                yield _document(source, group[done][0], parsed)
                done += 1
        except ParserError as error:
            if done < len(group):
                yield Unreadable(group[done][0], Message(f"{error}.", SAVE_AGAIN).at(group[done][0]))
            done += 1


def _document(source: Source, name: str, parsed: dict[str, Any]) -> Item:
    if attached := parsed["attachments"]:
        source.options.warn(
            f"{name}: skipped {len(attached)} attachment(s), such as {attached[0]}. To read them, save them as files."
        )
    text, declared = "", None
    for pieces in sorted(parsed["versions"], key=lambda pieces: any(piece["is_html"] for piece in pieces)):
        declared = None if source.options.encoding else next(filter(None, map(_charset, pieces)), None)
        try:
            text = "\n".join(_text(piece, source.options.encoding) for piece in pieces).strip()
        except (LookupError, ValueError):
            return Unreadable(name, Message(f"{name}: its encoding, {declared!r}, is unknown.", _NAME_THE_ENCODING))
        if text:
            break
    meta = {field: printable(parsed[field]) for field in ("from", "date") if parsed[field]}
    document = Document(name, text, parsed["subject"].strip(), meta=meta)
    if problem := damage(document.full_text):
        if declared and not declared.startswith("utf"):
            problem = Message(f"{problem.fact} The message says that it is in {declared}.", _NAME_THE_ENCODING)
        return Unreadable(name, problem.at(name))
    return document


def _charset(piece: dict[str, Any]) -> str | None:
    """Return the declared encoding, or None. Mail programs write us-ascii when they don't know the encoding."""
    return None if piece.get("charset") == "us-ascii" else piece.get("charset")


def _text(piece: dict[str, Any], encoding: str | None) -> str:
    text = decode(piece["data"], encoding or _charset(piece) or "utf-8").replace("\r\n", "\n")
    if piece["is_html"]:
        return html_text(text)
    return _unflowed(text, piece.get("delsp") == "yes") if piece.get("format") == "flowed" else text


def _unflowed(text: str, drops_space: bool) -> str:
    """Join wrapped lines (RFC 3676). A line that ends in a space continues in the next line of the same quote depth."""
    parts, open_depth = [], None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        if depth != open_depth:
            parts.append("\n" + (">" * depth + " " if depth else ""))
        is_flowed = content.endswith(" ") and content != "-- "
        parts.append(content[:-1] if is_flowed and drops_space else content)
        open_depth = depth if is_flowed else None
    return "".join(parts)
