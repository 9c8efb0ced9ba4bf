"""Reading many rows at once, for a caller that needs only ids and texts. On headlines, this saves a fifth of the
time that `classify` takes.

A reader yields a block only if no row in it has a problem. It reads all other rows one by one, so the results
and the messages are the same either way.
"""

import codecs
import io
import os
from collections.abc import Iterator
from typing import NamedTuple

from urdutc.documents import Item, TextBlock
from urdutc.files.source import Source
from urdutc.text.damage import damage
from urdutc.text.encoding import decode

_RUN_BYTES = 1 << 17
_LEAST_MEAN_LINE = 20  # bytes. Shorter lines may be mostly blank ones, which `Source.lines` counts against a limit


ItemOrBlock = Item | TextBlock


class LineRun(NamedTuple):
    """Consecutive lines of a file, not yet decoded."""

    first: int  # the number of its first line
    lines: list[bytes]

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.lines))

    def numbered(self) -> Iterator[tuple[int, str]]:
        """Yield each line's number and text, with the text in the same form as `Source.lines` gives it."""
        return ((number, decode(line, "utf-8")) for number, line in enumerate(self.lines, self.first))


def is_sound(texts: list[str]) -> bool:
    """True if none of the texts is damaged."""
    return not any(map(damage, texts))


def lines_or_runs(source: Source) -> Iterator[LineRun | tuple[int, str]]:
    """Yield runs of lines if blocks are wanted and the source is a UTF-8 file. Otherwise, yield numbered lines.

    If the lines become very long or very short, it yields single lines for the rest of the file.
    """
    number = 1
    is_utf_8 = codecs.lookup(source.encoding).name.startswith("utf-8")
    if source.options.in_blocks and is_utf_8 and source.is_whole_file() and not source.has_lone_returns:
        stream = source.stream
        while run := stream.read(_RUN_BYTES) + stream.readline(8 * _RUN_BYTES):
            lines = io.BytesIO(run).readlines()
            if not run.endswith(b"\n") or len(run) < _LEAST_MEAN_LINE * len(lines):
                stream.seek(-len(run), os.SEEK_CUR)
                break
            yield LineRun(number, lines)
            number += len(lines)
    yield from enumerate(source.lines(first=number), number)
