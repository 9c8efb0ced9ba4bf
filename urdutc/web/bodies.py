"""Request bodies: a size limit, a timeout for stalled uploads, and receiving several files in one body."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi import HTTPException
from pydantic import NonNegativeInt, TypeAdapter

from urdutc.desk.uploads import MOST_BYTES, Upload
from urdutc.files.options import MEGABYTE
from urdutc.text.damage import printable

MAX_BODY = 5 * MEGABYTE
STALL_SECONDS = 60
_LIMITS = {"/files": MOST_BYTES + MAX_BODY, "/api/desk/models": 100 * MEGABYTE}  # by how the path ends
_LISTING = TypeAdapter(list[tuple[str, NonNegativeInt]])
RAW_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class BodyLimit:
    """Middleware that rejects a body that is too large.

    It checks Content-Length before reading, and also counts the bytes as they arrive.
    """

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        limit = next((limit for ending, limit in _LIMITS.items() if scope.get("path", "").endswith(ending)), MAX_BODY)
        declared, size = int(dict(scope.get("headers", [])).get(b"content-length", b"0")), 0
        refusal = HTTPException(413, f"The body is over {limit // MEGABYTE:,} MB. Send less, or use the command line.")
        is_complete = False

        async def counted() -> Any:
            nonlocal size, is_complete
            if declared > limit:
                raise refusal
            try:
                message = await asyncio.wait_for(receive(), None if is_complete else STALL_SECONDS)
            except TimeoutError:
                raise HTTPException(408, f"No data came for {STALL_SECONDS} seconds. Send the request again.") from None
            size += len(message.get("body", b""))
            is_complete = not message.get("more_body")
            if size > limit:
                raise refusal
            return message

        await self._app(scope, counted, send)


async def receive_files(stream: AsyncIterator[bytes], upload: Upload) -> None:
    """The body is a line of JSON, `[[name, size], ...]`, and then those files' bytes, one after another."""
    malformed = HTTPException(422, "Send a line of JSON, [[name, size], ...], and then exactly those files' bytes.")
    rest = b""
    while b"\n" not in rest:
        if len(rest) > MAX_BODY or not (part := await anext(stream, b"")):
            raise malformed
        rest += part
    line, _, rest = rest.partition(b"\n")
    try:
        listing = _LISTING.validate_python([(printable(name), size) for name, size in json.loads(line)])
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise malformed from None
    for name, size in listing:
        with upload.new_file(name, size) as file:
            while len(rest) < size:
                size -= file.write(rest)
                if not (rest := await anext(stream, b"")):
                    raise malformed
            file.write(rest[:size])
            rest = rest[size:]
    if rest or await anext(stream, b""):
        raise malformed
