"""The entry point for all reading: it turns any path into a stream of documents."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from urdutc.documents import Document, Item, Unreadable, with_usual_spellings
from urdutc.errors import InputError, Message, ignore, message_of
from urdutc.files.archives import ARCHIVE_ERRORS, Member, archive_members, decompressed, folder_members, is_archive
from urdutc.files.blocks import TextBlock
from urdutc.files.faults import ParserError, cause_of, is_library_failure
from urdutc.files.formats import FORMATS, binary_format, read_source
from urdutc.files.layouts import choose_members, class_and_outlet, label_in_name
from urdutc.files.options import MAX_ARCHIVE_DEPTH, SAVE_AGAIN, ReadOptions
from urdutc.files.source import Source
from urdutc.labels import spelling_as_read
from urdutc.validation import check_choice

STANDARD_INPUT = "-"
_MOST_PEEKED = 20
PathName = str | os.PathLike[str]
Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Found = TypeVar("Found")
Reader = Callable[[str, Opener, ReadOptions], Iterator[Found]]


def gather(items: Iterable[Item], on_error: Callable[[str], None] | None = None) -> list[Document]:
    """Collect the documents in a list.

    An unreadable item raises `InputError`, or goes to `on_error` if that is given.
    """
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
    """Yield one item for each document, in order. What can't be read becomes an `Unreadable`, and reading continues."""
    return walk_paths(paths, options, read_stream)


def walk_paths(paths: Sequence[PathName], options: ReadOptions, read: Reader[Found]) -> Iterator[Found | Item]:
    """Call `read` on each file in the paths, and yield what it yields.

    If there are several paths, each folder among them is a class, as subfolders are.
    """
    options.check_per_file()
    for format in filter(None, [options.format, *(own.get("format") for own in options.per_file.values())]):
        check_choice("format", format, FORMATS)
    for name in (os.fspath(path) for path in paths):
        if name == STANDARD_INPUT:
            yield from read_stream("stdin", _standard_input, options)
        elif os.path.isdir(name):
            items = _read_members(Path(name).as_posix(), folder_members(Path(name)), options, 0, read)
            yield from _labelled(items, spelling_as_read(Path(name).resolve().name) if len(paths) > 1 else None)
        else:
            yield from read(name, partial(_open_binary, name), options)
    if options.is_last_reading:
        for glob in options.per_file.keys() - options.globs_used:
            options.warn(Message(f"No file matches {glob!r}.", "Check {per_file}."))


@contextmanager
def _standard_input() -> Iterator[IO[bytes]]:
    # Keep a reference. Otherwise Python would try to close it at exit, while a thread is still waiting for a line.
    stdin = sys.stdin
    yield stdin.buffer


def _open_binary(name: str) -> IO[bytes]:
    return open(name, "rb")


def read_stream(name: str, opener: Opener, options: ReadOptions, depth: int = 0) -> Iterator[Item]:
    name = os.fsencode(name).decode(errors="replace")
    count, has_document = 0, False
    try:
        with opener() as opened:
            for item in _unpack_and_read(Source.named(name, opened, options.for_file(name)), depth):
                count += len(item.ids) if isinstance(item, TextBlock) else 1
                has_document = has_document or not isinstance(item, Unreadable)
                yield item
        if count and not has_document:
            options.lost(name)
        return
    except InputError as error:
        message = message_of(error)
    except FileNotFoundError:
        message = Message(f"{name}: no such file or folder.", "Check the path.")
    except PermissionError:
        message = Message(f"{name}: permission denied.", "Make it readable.")
    except (*ARCHIVE_ERRORS, UnicodeError) as error:
        message = Message(f"{name}: cut short or damaged ({error}).", "Copy or export it again.")
    except ParserError as error:
        message = Message(f"{name}: {error}.", SAVE_AGAIN)
    except Exception as error:
        if not is_library_failure(error):
            raise
        message = Message(f"{name}: {cause_of(error)}.", SAVE_AGAIN)
    if count:
        message = Message(message.fact, f"{message.advice} Reading stopped after {count:,} documents.".lstrip())
    options.lost(name)
    yield Unreadable(name, message)


def _unpack_and_read(source: Source, depth: int) -> Iterator[Item]:
    if depth > MAX_ARCHIVE_DEPTH:
        raise source.error(f"it is packed more than {MAX_ARCHIVE_DEPTH} layers deep. Unpack it first")
    if inner := decompressed(source):
        yield from _unpack_and_read(inner, depth + 1)
    elif is_archive(source) and not binary_format(source):
        with archive_members(source) as members:
            read = partial(read_stream, depth=depth + 1)
            yield from _read_members(source.name, members, source.options, depth + 1, read)
    elif pattern := source.options.label_pattern:
        if (label := label_in_name(source.name, pattern)) is None:
            raise source.error(f"the pattern {pattern!r} finds no label in its name", "Change {label_pattern}")
        yield from _labelled(read_source(source), label)
    else:
        yield from read_source(source)


def _read_members(
    name: str, members: list[Member], options: ReadOptions, depth: int, read: Reader[Found]
) -> Iterator[Found | Item]:
    members, corpus = choose_members(name, members, options)
    if not members:
        options.lost(name)
        yield Unreadable(name, f"{name}: there is no file to read in it. Check the path.")
    # If the folders are classes, don't guess that a column has the labels.
    has_classes = len({class_and_outlet(member.path)[0] for member in members} - {None}) > 1
    options = replace(options, format=corpus or options.format, labelled=options.labelled and not has_classes)
    # If there is only one folder and its tables have their own labels, its name is the corpus's name and not a class.
    is_a_name = options.labelled and _some_table_has_labels(members, options, depth)
    for member in members:
        items = read(f"{name}/{member.path}", member.open, options)
        yield from items if is_a_name else _labelled(items, *class_and_outlet(member.path))


def _some_table_has_labels(members: list[Member], options: ReadOptions, depth: int) -> bool:
    if not 1 < len(members) <= _MOST_PEEKED or not any(class_and_outlet(member.path)[0] for member in members):
        return False
    quiet = replace(options, note=ignore, warn=ignore, lost=ignore)
    firsts = (next(read_stream(member.path, member.open, quiet, depth), None) for member in members)
    return any(isinstance(first, Document) and first.row and first.label for first in firsts)


def _labelled(items: Iterable[Found], label: str | None, outlet: str | None = None) -> Iterator[Found]:
    """Give the label and the outlet to each document that has no label of its own."""
    for item in items:
        if isinstance(item, Document) and item.label is None:
            item.label = label
            if outlet:
                item.meta.setdefault("outlet", outlet)
        yield item
