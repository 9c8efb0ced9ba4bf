"""Where results go: a text file that appears whole or not at all, and never in place of an input."""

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
    """The ending that names the format, under any compression."""
    return (Path(path.stem) if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    """Compressed if the name says so."""
    compress = _COMPRESSORS.get(path.suffix.lower(), lambda file: file)
    with replacing(path) as temporary, temporary.open("wb") as file, compress(file) as stream:
        yield stream


@contextmanager
def text_output(path: Path) -> Iterator[IO[str]]:
    """In UTF-8."""
    with binary_output(path) as stream, io.TextIOWrapper(stream, "utf-8", "replace", newline="") as text:
        yield text


def protect_inputs(output: Path, inputs: Iterable[str]) -> None:
    """Refuses an output that is one of the inputs, by any name, or lies in an input folder already."""
    check_writable(output)
    if output.is_file() and any(_holds(path, output) for path in inputs):
        raise SettingError(f"{output} is also an input, and would be overwritten. Choose another output.")


def _holds(path: str, output: Path) -> bool:
    if path == "-":
        return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
    if os.path.isdir(path):
        return output.resolve().is_relative_to(Path(path).resolve())
    return os.path.exists(path) and output.samefile(path)
