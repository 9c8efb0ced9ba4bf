"""E-mail: one message, or a mailbox of them. The subject is the title."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import cast

from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import Message
from urdutc.files.formats.plain import checked
from urdutc.files.markup import html_text
from urdutc.files.options import MAX_DOCUMENT, MEGABYTE, TOO_LARGE
from urdutc.files.source import Source
from urdutc.text.damage import printable
from urdutc.text.encoding import decode

_FROM_LINE = re.compile(rb"From \S*\s+\w{3},? .*\d\d:\d\d")
_MOST_HEADER_BYTES = 100_000  # the parser's cost grows faster than a header does


def read(source: Source) -> Iterator[Item]:
    if not _FROM_LINE.match(source.head):
        yield _document(source, source.name, source.read_document().removeprefix(b"\xef\xbb\xbf"))
        return
    for number, data in enumerate(_messages(source), 1):
        name = f"{source.name}:{number}"
        yield (
            _document(source, name, data)
            if len(data) <= MAX_DOCUMENT
            else Unreadable(name, Message(TOO_LARGE.fact).at(name))
        )


def _messages(source: Source) -> Iterator[bytes]:
    """Not by `mailbox`, which needs a path. One that is too large is cut just past the limit."""
    message = bytearray()
    source.stream.readline(MEGABYTE)
    while line := source.stream.readline(MEGABYTE):
        if _FROM_LINE.match(line):
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_DOCUMENT:
            message += line[1:] if line.startswith(b">From ") else line
    yield bytes(message)


def _document(source: Source, name: str, data: bytes) -> Item:
    try:
        if len(data) > _MOST_HEADER_BYTES and not re.search(rb"\n\r?\n", data[:_MOST_HEADER_BYTES]):
            raise ValueError(f"its header is over {_MOST_HEADER_BYTES:,} bytes")
        message = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("plain", "html"))
        text = _text(source, cast(EmailMessage, body)) if body is not None else ""
        attached = [part.get_filename() or part.get_content_type() for part in message.iter_attachments()]
        sent = getattr(message["date"], "datetime", None)
        meta = {"from": printable(str(message["from"] or "")), "date": sent.isoformat() if sent else ""}
        title = str(message["subject"] or "")
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        return Unreadable(name, Message(f"{name}: the message is damaged ({error}).", "Save it again, or as text."))
    if attached:
        source.options.warn(
            f"{name}: passed over {len(attached)} attachment(s), such as {attached[0]}. Save them as files."
        )
    return checked(Document(name, text.strip(), title.strip(), meta={k: v for k, v in meta.items() if v}), name)


def _text(source: Source, part: EmailMessage) -> str:
    declared = part.get_content_charset()
    encoding = source.options.encoding or (declared if declared not in (None, "us-ascii") else None) or "utf-8"
    text = decode(cast(bytes, part.get_payload(decode=True)), encoding).replace("\r\n", "\n")
    return html_text(text) if part.get_content_subtype() == "html" else text
