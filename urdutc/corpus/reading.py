"""The one way in: any path to a stream of documents."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO

from urdutc.corpus.archives import ARCHIVE_ERRORS, Member, archive_members, decompressed, folder_members, is_archive
from urdutc.corpus.document import Document, Item, Unreadable, usual_spellings
from urdutc.corpus.formats import FORMATS, detect_format, office_format, reader
from urdutc.corpus.layouts import choose_members, class_and_outlet
from urdutc.corpus.options import MAX_ARCHIVE_DEPTH, ReadOptions
from urdutc.corpus.source import Source
from urdutc.errors import InputError, check_choice

STANDARD_INPUT = "-"
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def read_corpus(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    lines: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    label_column: str | None = None,
    categories: Sequence[str] | None = None,
    on_error: Callable[[str], None] | None = None,
) -> list[Document]:
    """The documents of a file, folder or archive in any supported format.

    A file or row that can't be read raises `InputError`, unless `on_error` is given: that is then called
    with the message, and the rest is read. What is passed over, such as a hidden sheet, is a warning on the
    "urdutc" logger.
    """
    options = ReadOptions(
        format=format,
        encoding=encoding,
        lines=lines,
        text_column=text_column,
        title_column=title_column,
        id_column=id_column,
        label_column=label_column,
        categories=tuple(categories) if categories else None,
        labelled=True,
        warn=logging.getLogger("urdutc").warning,
    )
    return gather(stream(path, options), on_error)


def gather(items: Iterable[Item], on_error: Callable[[str], None] | None = None) -> list[Document]:
    documents = []
    for item in items:
        if isinstance(item, Document):
            documents.append(item)
        elif on_error:
            on_error(item.message)
        else:
            raise InputError(item.message)
    spellings = usual_spellings(document.label for document in documents if document.label)
    for document in documents:
        document.label = spellings[document.label] if document.label else None
    return documents


def stream(path: str | os.PathLike[str], options: ReadOptions) -> Iterator[Item]:
    """One item per document, in order. Whatever can't be read is an item too, and reading goes on."""
    if options.format:
        check_choice("input format", options.format, FORMATS)
    name = os.fspath(path)
    if name == STANDARD_INPUT:
        return read_stream("stdin", lambda: nullcontext(sys.stdin.buffer), options)
    if os.path.isdir(name):
        return _read_members(Path(name).as_posix(), folder_members(Path(name)), options, 0)
    return read_stream(name, lambda: open(name, "rb"), options)


def read_stream(name: str, opener: Opener, options: ReadOptions, depth: int = 0) -> Iterator[Item]:
    name = os.fsencode(name).decode(errors="replace")
    count = 0
    try:
        with opener() as opened:
            for item in _read_source(Source.named(name, opened, options), depth):
                count += 1
                yield item
        return
    except InputError as error:
        message = str(error)
    except FileNotFoundError:
        message = f"{name}: no such file or folder. Check the path{', or give a text with --text' * (' ' in name)}."
    except PermissionError:
        message = f"{name}: permission denied. Make it readable."
    except (*ARCHIVE_ERRORS, UnicodeError) as error:
        message = f"{name}: cut short or damaged ({error}). Copy or export it again."
    yield Unreadable(name, message + (f" Reading stopped after {count:,} documents." if count else ""))


def _read_source(source: Source, depth: int) -> Iterator[Item]:
    if depth > MAX_ARCHIVE_DEPTH:
        raise source.error(f"it is packed more than {MAX_ARCHIVE_DEPTH} layers deep. Unpack it first")
    if inner := decompressed(source):
        yield from _read_source(inner, depth + 1)
    elif is_archive(source) and not office_format(source):
        with archive_members(source) as members:
            yield from _read_members(source.name, members, source.options, depth + 1)
    else:
        yield from reader(detect_format(source))(source)


def _read_members(name: str, members: list[Member], options: ReadOptions, depth: int) -> Iterator[Item]:
    members, corpus = choose_members(name, members, options)
    if not members:
        yield Unreadable(name, f"{name}: there is no file to read in it. Check the path.")
    # Where the folders are classes, no column is taken for the label on a guess.
    has_classes = len({class_and_outlet(member.path)[0] for member in members} - {None}) > 1
    options = replace(options, format=corpus or options.format, labelled=options.labelled and not has_classes)
    for member in members:
        label, outlet = class_and_outlet(member.path)
        for item in read_stream(f"{name}/{member.path}", member.open, options, depth):
            if isinstance(item, Document) and item.label is None:
                item.label = label
                if outlet:
                    item.meta.setdefault("outlet", outlet)
            yield item
