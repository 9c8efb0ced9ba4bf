"""The input options of every command, and the documents that they lead to."""

import functools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from urdutc.atomic import check_writable
from urdutc.cli.console import Messages, say
from urdutc.cli.options import Decorator, Listed, combine
from urdutc.corpus.document import Document, Item, Unreadable, clean_label
from urdutc.errors import SettingError
from urdutc.text.encoding import damage

_READING = {
    "format": click.option(
        "--input-format", "format", metavar="F", help="text, csv, jsonl, html, ... Default: by name and content."
    ),
    "encoding": click.option("--encoding", metavar="E", help="Default: UTF-8, UTF-16 or Windows-1256, as found."),
    "lines": click.option("--lines", is_flag=True, help="Each line of a text file is a document."),
    "text_column": click.option("--text-column", metavar="C", help="The column with the text, by name or number."),
    "title_column": click.option("--title-column", metavar="C", help="The column with the title."),
    "id_column": click.option("--id-column", metavar="C", help="The column with the id."),
}
_LABELLED = {
    "label_column": click.option("--label-column", metavar="C", help="The column with the label."),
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

    def items(self, paths: tuple[str, ...] | None = None, **more: Any) -> Iterator[Item]:
        """Streams every document, and reports each failure as it passes."""
        for item in self._read(self.paths if paths is None else paths, more):
            if isinstance(item, Unreadable):
                self.messages.fail(item.message)
            yield item

    def documents(self, paths: tuple[str, ...] | None = None, labelled: bool = True) -> list[Document]:
        from urdutc.corpus.passages import split_passages
        from urdutc.corpus.reading import gather

        documents = gather(item for item in self.items(paths, labelled=labelled) if isinstance(item, Document))
        if not documents:
            raise click.ClickException("No document could be read.")
        return list(split_passages(documents, self.passages)) if self.passages else documents

    def _read(self, paths: tuple[str, ...], more: dict[str, Any]) -> Iterator[Item]:
        for number, text in enumerate(self.texts, 1):
            text = os.fsencode(text).decode(errors="surrogateescape") if os.name == "posix" else text  # in any locale
            name, problem = f"text:{number}", damage(text)
            yield Unreadable(name, f"--text {number}: {problem}.") if problem else Document(name, text)
        if paths:
            from urdutc.corpus.options import ReadOptions
            from urdutc.corpus.reading import stream

            options = ReadOptions(**self.reading, **more, note=self.messages.note, warn=say)
            for path in paths:
                # Several folders side by side are classes, as they would be inside one folder.
                label = clean_label(Path(path).resolve().name) if len(paths) > 1 and os.path.isdir(path) else None
                for item in stream(path, options):
                    if label and isinstance(item, Document):
                        item.label = item.label or label
                    yield item

    def protect(self, output: Path | None, *also: str | None) -> None:
        """Refuses an output that is one of the inputs, by any name, or lies in an input folder already."""
        if output is None:
            return
        check_writable(output)
        if not output.is_file():
            return
        for path in filter(None, (*self.paths, *also)):
            if path == "-":
                same = os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
            elif os.path.isdir(path):
                same = output.resolve().is_relative_to(Path(path).resolve())
            else:
                same = os.path.exists(path) and output.samefile(path)
            if same:
                raise SettingError(f"{output} is also an input, and would be overwritten. Choose another output.")


def _collecting(options: dict[str, Decorator], *arguments: Decorator) -> Decorator:
    """Adds the arguments and options to a command, which gets them as one `inputs`."""

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def run(paths: tuple[str, ...], texts: tuple[str, ...] = (), **given: Any) -> None:
            if not paths and not texts:
                if sys.stdin is None or sys.stdin.isatty():
                    raise click.UsageError("Give a file, a folder, --text, or text on standard input.")
                paths = ("-",)
            reading = {name: given.pop(name) for name in options}
            passages = reading.pop("passages", None)
            inputs = Inputs(paths, texts, reading, passages)
            function(inputs, **given)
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
