"""Opening output files. A file is written completely or not at all, and never overwrites an input."""

import bz2
import gzip
import io
import lzma
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from urdutc.atomic import check_writable, replacing
from urdutc.errors import SettingError

# No time or name in the gzip header, so that the same documents give the same bytes.
_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", fileobj=file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
}


def data_suffix(path: Path) -> str:
    """Return the suffix that names the format, ignoring compression: ".csv" for "a.csv.gz"."""
    return (Path(path.stem) if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    """Open `path` for writing bytes. The data is compressed if the name ends in .gz, .xz or .bz2."""
    compress = _COMPRESSORS.get(path.suffix.lower(), lambda file: file)
    with replacing(path) as temporary, temporary.open("wb") as file, compress(file) as stream:
        yield stream


@contextmanager
def text_output(path: Path) -> Iterator[IO[str]]:
    """Open `path` for writing text in UTF-8."""
    with binary_output(path) as stream, io.TextIOWrapper(stream, "utf-8", "replace", newline="") as text:
        yield text


def protect_inputs(output: Path, inputs: Iterable[str]) -> None:
    """Raise if the output is one of the inputs, even under another name, or is an existing file in an input folder."""
    check_writable(output)
    if output.is_file() and any(_holds(path, output) for path in inputs):
        raise SettingError(f"{output} is also an input, and would be overwritten. Choose another output.")


def _holds(path: str, output: Path) -> bool:
    if path == "-":
        return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
    if os.path.isdir(path):
        return output.resolve().is_relative_to(Path(path).resolve())
    return os.path.exists(path) and output.samefile(path)
