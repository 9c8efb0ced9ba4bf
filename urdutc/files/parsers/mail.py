"""The subject, the texts and the attachments of e-mail messages."""

import email
import email.policy
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

# The library parses a header again each time that it is used. Caching the result halves the time per message.
_POLICY = email.policy.default.clone(header_factory=lru_cache(256)(email.policy.default.header_factory))


def parse(messages: list[bytes]) -> Iterator[dict[str, Any]]:
    for data in messages:
        message = email.message_from_bytes(data, policy=_POLICY)
        attachments: list[str] = []
        versions = _versions(message, attachments)
        headers = {"subject": str(message["subject"] or ""), "from": str(message["from"] or ""), "date": _date(message)}
        yield headers | {"versions": versions, "attachments": attachments}


def _date(message: Any) -> str:
    """Return the date in ISO format or, if it isn't a valid date, as it is written."""
    written = next((value for name, value in message.raw_items() if name.lower() == "date"), "")
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return written.strip()


def _versions(part: Any, attachments: list[str]) -> list[list[dict[str, Any]]]:
    """Return the alternative versions of the part's text, such as plain and HTML.

    Each version is a list of pieces. There can be several pieces, for example before and after a picture.
    """
    kind = part.get_content_type()
    if kind.startswith("multipart/") and part.is_multipart():
        inner = [versions for child in part.get_payload() if (versions := _versions(child, attachments))]
        if kind == "multipart/alternative":
            return [version for versions in inner for version in versions]
        count = max(map(len, inner), default=0)
        return [[piece for own in inner for piece in own[min(place, len(own) - 1)]] for place in range(count)]
    if kind not in ("text/plain", "text/html") or part.is_attachment():
        attachments.append(part.get_filename() or kind)
        return []
    parameters = {name: str(value).lower() for name, value in getattr(part["content-type"], "params", {}).items()}
    return [[parameters | {"is_html": kind == "text/html", "data": part.get_payload(decode=True) or b""}]]
