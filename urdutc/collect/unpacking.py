"""Decompressing a response's body, with a limit on its size. httpx would decompress it without a limit."""

import zlib

from urdutc.collect.failures import FetchError
from urdutc.extras import require
from urdutc.files.options import MEGABYTE

_GZIP_MARK = b"\x1f\x8b"
_MOST_GZIP_MEMBERS = 100
_NO_CODING = ("", "identity", "none", "binary", "utf-8", "utf8")  # the last four are common mistakes of servers


def unpacked(body: bytes, content_encoding: str, limit: int) -> bytes:
    """Decompress the body, even if the client did not ask for its encoding.

    The Wayback Machine sends a page with the Content-Encoding that it had when it was captured.
    """
    for coding in reversed(content_encoding.lower().replace(" ", "").split(",")) if body else ():
        if coding in ("gzip", "x-gzip"):
            body = _gunzip(body, limit)
        elif coding == "deflate":
            # Servers send deflate with or without the zlib header (RFC 1950).
            has_header = body[0] & 15 == 8 and int.from_bytes(body[:2]) % 31 == 0
            body, _ = _inflate(body, limit, zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        elif coding == "br":
            body = _unbrotli(body, limit)
        elif coding not in _NO_CODING:
            raise FetchError(f"sent in a coding that can't be read, {coding[:20]}", lasting=True)
    return _gunzip(body, limit)  # the file itself may be compressed too, like a .gz sitemap


def too_large(limit: int) -> FetchError:
    return FetchError(f"over {limit // MEGABYTE} MB", lasting=True)


def _gunzip(body: bytes, limit: int) -> bytes:
    """Decompress gzip data, which may be several gzip members in a row. Return other data unchanged."""
    if not body.startswith(_GZIP_MARK):
        return body
    whole = b""
    for _ in range(_MOST_GZIP_MEMBERS):
        member, body = _inflate(body, limit, 16 + zlib.MAX_WBITS)
        whole = _checked(whole + member, limit, is_whole=True)
        if not body.startswith(_GZIP_MARK):
            return whole
    raise FetchError(f"packed in over {_MOST_GZIP_MEMBERS} parts", lasting=True)


def _inflate(body: bytes, limit: int, window: int) -> tuple[bytes, bytes]:
    """Return the decompressed data, and the bytes that follow the end of the compressed stream."""
    unpacker = zlib.decompressobj(window)
    try:
        return _checked(unpacker.decompress(body, limit + 1), limit, unpacker.eof), unpacker.unused_data
    except zlib.error as error:
        raise _damaged() from error


def _unbrotli(body: bytes, limit: int) -> bytes:
    brotli = require("brotli", "collect")
    unpacker = brotli.Decompressor()
    try:
        return _checked(unpacker.process(body, output_buffer_limit=limit + 1), limit, unpacker.is_finished())
    except brotli.error as error:
        raise _damaged() from error


def _checked(body: bytes, limit: int, is_whole: bool) -> bytes:
    if len(body) > limit:
        raise too_large(limit)
    if not is_whole:
        raise _damaged()
    return body


def _damaged() -> FetchError:
    return FetchError("damaged compression", lasting=False)
