"""The input options that the commands share, and the reading of the documents."""

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from urdutc.batch.feed import Feed
from urdutc.cli.console import Messages, say
from urdutc.cli.options import Decorator, Listed, combine
from urdutc.documents import Document, Item, relabelled
from urdutc.errors import ignore


def _per_file(given: Iterable[tuple[str, str]]) -> dict[str, dict[str, Any]]:
    per_file: dict[str, dict[str, Any]] = {}
    for glob, option in given:
        name, has_value, value = option.removeprefix("--").partition("=")
        per_file.setdefault(glob, {})[name.removeprefix("input-").replace("-", "_")] = value if has_value else True
    return per_file


_READING = {
    "format": click.option(
        "--input-format",
        "format",
        metavar="F",
        help="The format of the input, such as text, csv, jsonl or html. By default, urdutc detects it from each "
        "file's name and content.",
    ),
    "encoding": click.option(
        "--encoding",
        metavar="E",
        help="The encoding of the input. By default, urdutc detects UTF-8, UTF-16 and Windows-1256.",
    ),
    "lines": click.option("--lines", is_flag=True, help="Read each line of a text file as a separate document."),
    "split": click.option(
        "--split",
        metavar="REGEX",
        help="Split a text file into documents wherever this pattern matches, as in --split '^-{3,}$'.",
    ),
    "stories": click.option(
        "--stories", is_flag=True, help="Read each story of an InPage file as a separate document."
    ),
    "sheet": click.option("--sheet", metavar="S", help="Read only this sheet of a workbook. Give its name or number."),
    "header_row": click.option(
        "--header-row",
        metavar="N|none",
        help="The number of the row that has the column names, or none if there is no such row.",
    ),
    "delimiter": click.option(
        "--delimiter", metavar="D", help="The character between the cells of a table. For a tab, write tab."
    ),
    "text_column": click.option(
        "--text-column", metavar="C", help="The column that has the text. Give its name or number."
    ),
    "title_column": click.option("--title-column", metavar="C", help="The column that has the title."),
    "id_column": click.option("--id-column", metavar="C", help="The column that has the id."),
    "per_file": click.option(
        "--for",
        "per_file",
        nargs=2,
        multiple=True,
        metavar="GLOB OPTION=VALUE",
        callback=lambda context, parameter, given: _per_file(given),
        help="Apply an input option only to the files that match GLOB, as in --for '*.xlsx' text-column=body. Can be "
        "repeated.",
    ),
}
_LABELLED = {
    "label_column": click.option("--label-column", metavar="C", help="The column that has the label."),
    "label_separator": click.option(
        "--label-separator",
        metavar="S",
        help="The text between the labels in a cell that has several. The first label is the main one.",
    ),
    "label_pattern": click.option(
        "--label-pattern",
        metavar="REGEX",
        help="Take each file's label from the part of its name that matches this pattern, such as '^[a-z]+'.",
    ),
    "categories": click.option(
        "--categories",
        type=Listed(),
        help="The categories to read from the EMILLE, Reuters or WebKB corpus, or all. Default: those that the paper "
        "used.",
    ),
    "passages": click.option(
        "--passages",
        type=click.IntRange(1),
        metavar="WORDS",
        help="Cut each document into passages of about this many words. All the passages of a document stay in one "
        "fold.",
    ),
}


@dataclass
class Inputs:
    paths: tuple[str, ...]
    texts: tuple[str, ...]
    reading: dict[str, Any]
    passages: int | None = None
    messages: Messages = field(default_factory=Messages)
    lost: list[str] = field(default_factory=list)  # files that gave no document, or that ended in an error
    _globs_used: set[str] = field(default_factory=set)

    def items(self) -> Iterator[Item]:
        return Feed(self.paths, self.texts, self.reading, self.messages.tell, self.lost).items()

    def documents(
        self, paths: tuple[str, ...] | None = None, labelled: bool = True, is_last: bool = True
    ) -> list[Document]:
        """Read the command's main paths, or the given ones. `is_last` is False if the command will read more."""
        documents = self._read(self.paths if paths is None else paths, labelled, is_last_reading=is_last)
        if not documents:
            raise click.ClickException("No document could be read.")
        return documents

    def unlabelled(self, paths: tuple[str, ...]) -> list[Document]:
        """Read texts without any labels that they have. A folder may be empty. Call this before `documents`."""
        filled = tuple(path for path in paths if not os.path.isdir(path) or os.listdir(path))
        found = self._read(filled, False, is_last_reading=False, label_column=None, label_pattern=None)
        return [relabelled(document, []) for document in found]

    def _read(self, paths: tuple[str, ...], labelled: bool, **options: Any) -> list[Document]:
        from urdutc.corpus.passages import split_passages
        from urdutc.files.reading import gather

        reading = self.reading | options | {"globs_used": self._globs_used}
        documents = gather(Feed(paths, (), reading, self.messages.tell, self.lost).items(labelled), on_error=ignore)
        return list(split_passages(documents, self.passages)) if self.passages else documents

    def protect(self, output: Path | None, *also: str | None) -> None:
        if output is not None:
            from urdutc.files.output import protect_inputs

            protect_inputs(output, filter(None, (*self.paths, *also)))


def _collecting(options: dict[str, Decorator], *arguments: Decorator) -> Decorator:
    """Return a decorator that adds the arguments and options to a command.

    The command receives all their values in one parameter, `inputs`.
    """

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def run(paths: tuple[str, ...], texts: tuple[str, ...] = (), **given: Any) -> None:
            if not paths and not texts:
                if sys.stdin is None or sys.stdin.isatty():
                    raise click.UsageError("Give a file, a folder, --text, or text on standard input.")
                paths = ("-",)
            if paths:
                from urdutc.files.formats import prepare_for

                prepare_for(paths[0])
            if any(" " in path and not os.path.exists(path) for path in paths):
                say("Each argument is read as a path. To give the text directly, use --text.")
            if os.name == "posix":  # decode the arguments as UTF-8, whatever the locale is
                texts = tuple(os.fsencode(text).decode(errors="surrogateescape") for text in texts)
            reading = {name: given.pop(name) for name in options}
            passages = reading.pop("passages", None)
            inputs = Inputs(paths, texts, reading, passages)
            try:
                function(inputs, **given)
            finally:
                inputs.messages.count_the_rest()
            inputs.messages.finish()

        return combine(*arguments, *options.values())(run)

    return decorate


text_inputs = _collecting(
    _READING,
    click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False), metavar="[PATH|-]..."),
    click.option("--text", "texts", multiple=True, metavar="STR", help="Use this text as a document. Can be repeated."),
)
corpus_inputs = _collecting(
    _READING | _LABELLED,
    click.argument(
        "paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True), metavar="CORPUS..."
    ),
)
