"""The one way in: any path to a stream of documents."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from urdutc.documents import Document, Item, Unreadable, clean_label, with_usual_spellings
from urdutc.errors import InputError, Message, log_warning, message_of
from urdutc.files.archives import ARCHIVE_ERRORS, Member, archive_members, decompressed, folder_members, is_archive
from urdutc.files.formats import FORMATS, binary_format, read_source
from urdutc.files.layouts import choose_members, class_and_outlet, label_in_name
from urdutc.files.options import MAX_ARCHIVE_DEPTH, ReadOptions
from urdutc.files.source import Source
from urdutc.validation import check_choice, listed

STANDARD_INPUT = "-"
PathName = str | os.PathLike[str]
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def read_corpus(
    path: PathName | Sequence[PathName],
    *,
    format: str | None = None,
    encoding: str | None = None,
    lines: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    label_column: str | None = None,
    label_separator: str | None = None,
    label_pattern: str | None = None,
    categories: Sequence[str] | None = None,
    on_error: Callable[[str], None] | None = None,
) -> list[Document]:
    """The documents of a file, folder or archive in any supported format, or of a list of those.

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
        label_separator=label_separator,
        label_pattern=label_pattern,
        categories=listed(categories) if categories else None,
        labelled=True,
        warn=log_warning,
    )
    return gather(read_paths([path] if isinstance(path, str | os.PathLike) else path, options), on_error)


def gather(items: Iterable[Item], on_error: Callable[[str], None] | None = None) -> list[Document]:
    documents = []
    for item in items:
        if isinstance(item, Document):
            documents.append(item)
        elif on_error:
            on_error(item.message)
        else:
            raise InputError(item.message)
    return with_usual_spellings(documents)


def read_paths(paths: Sequence[PathName], options: ReadOptions) -> Iterator[Item]:
    """One item per document, in order. Whatever can't be read is an item too, and reading goes on.

    Several folders side by side are classes, as they would be inside one folder.
    """
    if options.format:
        check_choice("format", options.format, FORMATS)
    for name in (os.fspath(path) for path in paths):
        if name == STANDARD_INPUT:
            yield from read_stream("stdin", lambda: nullcontext(sys.stdin.buffer), options)
        elif os.path.isdir(name):
            items = _read_members(Path(name).as_posix(), folder_members(Path(name)), options, 0)
            yield from _labelled(items, clean_label(Path(name).resolve().name) if len(paths) > 1 else None)
        else:
            yield from read_stream(name, partial(_open_binary, name), options)


def _open_binary(name: str) -> IO[bytes]:
    return open(name, "rb")


def read_stream(name: str, opener: Opener, options: ReadOptions, depth: int = 0) -> Iterator[Item]:
    name = os.fsencode(name).decode(errors="replace")
    count = 0
    try:
        with opener() as opened:
            for item in _unpack_and_read(Source.named(name, opened, options), depth):
                count += 1
                yield item
        return
    except InputError as error:
        message = message_of(error)
    except FileNotFoundError:
        message = Message(f"{name}: no such file or folder.", "Check the path.")
    except PermissionError:
        message = Message(f"{name}: permission denied.", "Make it readable.")
    except (*ARCHIVE_ERRORS, UnicodeError) as error:
        message = Message(f"{name}: cut short or damaged ({error}).", "Copy or export it again.")
    if count:
        message = Message(message.fact, f"{message.advice} Reading stopped after {count:,} documents.".lstrip())
    yield Unreadable(name, message)


def _unpack_and_read(source: Source, depth: int) -> Iterator[Item]:
    if depth > MAX_ARCHIVE_DEPTH:
        raise source.error(f"it is packed more than {MAX_ARCHIVE_DEPTH} layers deep. Unpack it first")
    if inner := decompressed(source):
        yield from _unpack_and_read(inner, depth + 1)
    elif is_archive(source) and not binary_format(source):
        with archive_members(source) as members:
            yield from _read_members(source.name, members, source.options, depth + 1)
    elif pattern := source.options.label_pattern:
        if (label := label_in_name(source.name, pattern)) is None:
            raise source.error(f"the pattern {pattern!r} finds no label in its name", "Change {label_pattern}")
        yield from _labelled(read_source(source), label)
    else:
        yield from read_source(source)


def _read_members(name: str, members: list[Member], options: ReadOptions, depth: int) -> Iterator[Item]:
    members, corpus = choose_members(name, members, options)
    if not members:
        yield Unreadable(name, f"{name}: there is no file to read in it. Check the path.")
    # Where the folders are classes, no column is taken for the label on a guess.
    has_classes = len({class_and_outlet(member.path)[0] for member in members} - {None}) > 1
    options = replace(options, format=corpus or options.format, labelled=options.labelled and not has_classes)
    for member in members:
        items = read_stream(f"{name}/{member.path}", member.open, options, depth)
        yield from _labelled(items, *class_and_outlet(member.path))


def _labelled(items: Iterable[Item], label: str | None, outlet: str | None = None) -> Iterator[Item]:
    """A document without a label of its own takes its folder's."""
    for item in items:
        if isinstance(item, Document) and item.label is None:
            item.label = label
            if outlet:
                item.meta.setdefault("outlet", outlet)
        yield item
