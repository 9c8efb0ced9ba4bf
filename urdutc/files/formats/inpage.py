"""InPage documents, and InPage's text export. docs/inputs.md has the layout of the main stream."""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from urdutc.documents import Document, Item
from urdutc.files.formats import signs
from urdutc.files.formats.inpage_codes import UNKNOWN, decode_old
from urdutc.files.formats.plain import checked, lines_or_documents_in
from urdutc.files.options import MAX_DOCUMENT, TOO_LONG
from urdutc.files.source import Source

# For each version's main stream: the number of style slots, and the size of a font entry in bytes.
_STREAMS = {"InPage300": (100, 86), "InPage200": (32, 54), "InPage100": (32, 54)}
_END_OF_TEXT = 0xFFFFFFFF
_MOST_PARAGRAPHS = 2_000_000
_AGAIN = "Open it in InPage and save it again, or export its text"


def read(source: Source) -> Iterator[Item]:
    stories = _stories(source) if signs.is_compound_file(source) else [decode_old(source.read_document())]
    stories = [story.strip() for story in stories if story.strip()]
    if unknown := sum(story.count(UNKNOWN) for story in stories):
        source.options.warn(
            f"{source.name}: {unknown:,} character(s) have a code that urdutc doesn't know. They may be Sindhi letters."
        )
    if not source.options.stories or not stories:
        yield from lines_or_documents_in(source, "\n\n".join(stories))
        return
    for number, story in enumerate(stories, 1):
        yield checked(Document(f"{source.name}:{number}", story), f"{source.name}, story {number}")


def _stories(source: Source) -> list[str]:
    name, data = _main_stream(source)
    try:
        stream = _at_text_table(data, *_STREAMS[name])
        stories = _new_stories(stream) if name == "InPage300" else _old_stories(stream)
    except (ValueError, struct.error) as error:
        raise source.error(f"the InPage file is damaged, or of a version that isn't known ({error})", _AGAIN) from error
    if sum(map(len, stories)) > MAX_DOCUMENT:
        raise source.error(f"its text is {TOO_LONG}", "Split it")
    return stories


def _main_stream(source: Source) -> tuple[str, bytes]:
    data = source.read_whole()
    try:
        _check_header(data)
        container = olefile.OleFileIO(io.BytesIO(data))
        for name in filter(container.exists, _STREAMS):
            if max(container.get_size(name), container.root.size) > len(data):
                raise ValueError("a stream is longer than the file")
            return name, container.openstream(name).read()
    except Exception as error:  # olefile doesn't check much of what it reads, so it raises many kinds of error
        if source.suffix in signs.INPAGE_ENDINGS:
            raise source.error(f"the InPage file is cut short or damaged ({error})", _AGAIN) from error
    raise source.error("it is a binary Word or Office file, or has a password", "Save it as .docx, .xlsx or text")


def _check_header(data: bytes) -> None:
    """Raise if the header's sector counts are impossible. With such counts, olefile could loop for hours."""
    sector_bits, small_sector_bits = struct.unpack_from("<HH", data, 30)
    counts = [struct.unpack_from("<I", data, offset)[0] for offset in (44, 64, 72)]
    if sector_bits not in (9, 12) or small_sector_bits != 6 or max(counts) << sector_bits > len(data):
        raise ValueError("its header doesn't fit its size")


def _number(stream: io.BytesIO) -> int:
    return struct.unpack("<I", _exactly(stream, 4))[0]


def _exactly(stream: io.BytesIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise ValueError("its text runs past its end")
    return data


def _at_text_table(data: bytes, style_slots: int, font_bytes: int) -> io.BytesIO:
    [start] = struct.unpack_from("<I", data, 36)
    [fonts] = struct.unpack_from("<H", data, start + 20)
    stream = io.BytesIO(data)
    stream.seek(start + 72)
    for _ in range(style_slots):
        _exactly(stream, _number(stream))
    if len(_exactly(stream, _number(stream))) != fonts * font_bytes:
        raise ValueError("its font table isn't where it should be")
    return stream


def _lengths(stream: io.BytesIO) -> Iterator[int]:
    for _ in range(_MOST_PARAGRAPHS):
        if (length := _number(stream)) == _END_OF_TEXT:
            return
        yield length
    raise ValueError(f"it has over {_MOST_PARAGRAPHS:,} paragraphs")


def _old_stories(stream: io.BytesIO) -> list[str]:
    """Read InPage 1 or 2. Each paragraph follows its length. A zero length is followed by a flag: 0 ends the story."""
    stories = [bytearray()]
    for length in _lengths(stream):
        if length:
            stories[-1] += _exactly(stream, length)
        elif _exactly(stream, 1) == b"\0" and stories[-1]:
            stories.append(bytearray())
    return [decode_old(bytes(story)) for story in stories]


def _new_stories(stream: io.BytesIO) -> list[str]:
    """Read InPage 3. All the lengths come first, with a zero after each story. Then comes the text, in UTF-16."""
    sizes = [0]
    for length in _lengths(stream):
        if length:
            sizes[-1] += length
        elif sizes[-1]:
            sizes.append(0)
    stories = [_exactly(stream, size).decode("utf-16-le", "replace") for size in sizes if size]
    if not all(story.endswith("\r") for story in stories):
        raise ValueError("a paragraph doesn't end where its table says")
    return [re.sub("[\x00-\x08]", "", story).replace("\r", "\n") for story in stories]
