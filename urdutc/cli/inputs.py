"""The input options of every command, and the documents that they lead to."""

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
from urdutc.documents import Document, Item
from urdutc.errors import ignore


def _per_file(given: Iterable[tuple[str, str]]) -> dict[str, dict[str, Any]]:
    per_file: dict[str, dict[str, Any]] = {}
    for glob, option in given:
        name, has_value, value = option.removeprefix("--").partition("=")
        per_file.setdefault(glob, {})[name.removeprefix("input-").replace("-", "_")] = value if has_value else True
    return per_file


_READING = {
    "format": click.option(
        "--input-format", "format", metavar="F", help="text, csv, jsonl, html, ... Default: by name and content."
    ),
    "encoding": click.option("--encoding", metavar="E", help="Default: UTF-8, UTF-16 or Windows-1256, as found."),
    "lines": click.option("--lines", is_flag=True, help="Each line of a text file is a document."),
    "split": click.option(
        "--split", metavar="REGEX", help="What stands between the documents of a text, as '^-{3,}$'."
    ),
    "stories": click.option("--stories", is_flag=True, help="Each story of an InPage file is a document."),
    "sheet": click.option("--sheet", metavar="S", help="The one sheet to read, by name or number."),
    "header_row": click.option("--header-row", metavar="N|none", help="The row with the columns' names."),
    "delimiter": click.option("--delimiter", metavar="D", help="What stands between cells: a character, or tab."),
    "text_column": click.option("--text-column", metavar="C", help="The column with the text, by name or number."),
    "title_column": click.option("--title-column", metavar="C", help="The column with the title."),
    "id_column": click.option("--id-column", metavar="C", help="The column with the id."),
    "per_file": click.option(
        "--for",
        "per_file",
        nargs=2,
        multiple=True,
        metavar="GLOB OPTION=VALUE",
        callback=lambda context, parameter, given: _per_file(given),
        help="An input option for some files only, as in --for '*.xlsx' text-column=body. Can be repeated.",
    ),
}
_LABELLED = {
    "label_column": click.option("--label-column", metavar="C", help="The column with the label."),
    "label_separator": click.option(
        "--label-separator", metavar="S", help="What stands between several labels in one cell, the main one first."
    ),
    "label_pattern": click.option(
        "--label-pattern", metavar="REGEX", help="Take the label from each file's name, as with '^[a-z]+'."
    ),
    "categories": click.option(
        "--categories", type=Listed(), help="Of EMILLE, Reuters or WebKB; or all. Default: the paper's."
    ),
    "passages": click.option(
        "--passages", type=click.IntRange(1), metavar="WORDS", help="Cut documents into passages, kept in one fold."
    ),
}


@dataclass
class Inputs:
    paths: tuple[str, ...]
    texts: tuple[str, ...]
    reading: dict[str, Any]
    passages: int | None = None
    messages: Messages = field(default_factory=Messages)
    lost: list[str] = field(default_factory=list)  # the files that gave nothing, or broke off

    def feed(self, paths: tuple[str, ...] | None = None, **reading: Any) -> Feed:
        paths = self.paths if paths is None else paths
        return Feed(paths, self.texts, self.reading | reading, self.messages.tell, self.lost)

    def items(self) -> Iterator[Item]:
        return self.feed().items()

    def documents(self, paths: tuple[str, ...] | None = None, labelled: bool = True) -> list[Document]:
        from urdutc.corpus.passages import split_passages
        from urdutc.files.reading import gather

        documents = gather(self.feed(paths).items(labelled), on_error=ignore)
        if not documents:
            raise click.ClickException("No document could be read.")
        return list(split_passages(documents, self.passages)) if self.passages else documents

    def protect(self, output: Path | None, *also: str | None) -> None:
        if output is not None:
            from urdutc.files.output import protect_inputs

            protect_inputs(output, filter(None, (*self.paths, *also)))


def _collecting(options: dict[str, Decorator], *arguments: Decorator) -> Decorator:
    """Adds the arguments and options to a command, which gets them as one `inputs`."""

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
                say("Each argument is read as a path. To give a text itself, use --text.")
            if os.name == "posix":  # as UTF-8, whatever the locale is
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
    click.option("--text", "texts", multiple=True, metavar="STR", help="A text itself. Can be repeated."),
)
corpus_inputs = _collecting(
    _READING | _LABELLED,
    click.argument(
        "paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True), metavar="CORPUS..."
    ),
)
