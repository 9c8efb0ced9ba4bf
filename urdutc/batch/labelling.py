"""Labels a stream of documents, and writes one row for each to a file or to standard output."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from urdutc.atomic import is_device
from urdutc.batch.batches import Batch, LiveBatches, Wanted, in_batches
from urdutc.batch.feed import Feed
from urdutc.batch.kept_columns import aligned
from urdutc.batch.pieces import Piece, label_batches
from urdutc.batch.rows import Labeller
from urdutc.batch.tally import Tally
from urdutc.documents import Item
from urdutc.errors import Message, Notice, SettingError, ignore
from urdutc.files.column_names import KEPT_PREFIX
from urdutc.files.output import data_suffix
from urdutc.files.output_formats import BINARY_FORMATS, TABLE_FORMATS, format_named_by
from urdutc.files.table_output import write_pieces, write_table
from urdutc.model.panel import Panel, Wishes
from urdutc.model.prediction import UNREADABLE
from urdutc.validation import check_choice, check_count
from urdutc.version import __version__

if TYPE_CHECKING:
    from urdutc.batch.journal import Journal


class _NothingReadError(Exception):
    """No document could be read. The output is kept, so that a mistyped path or column can't erase earlier results."""


class _StaleProgressError(Exception):
    """The journal is out of date: the files are the same, but they now give different documents.

    This happens if an extra was installed, or disk space was freed, after the interrupted run.
    """


def labeller_for(
    panel: Panel, wishes: Wishes, output: Path | None, output_format: str | None, top_k: int | None, keep_columns: bool
) -> Labeller:
    if top_k is not None:
        check_count("top_k", top_k, 1)
    if output_format is not None:
        check_choice("output_format", output_format, ("table", *TABLE_FORMATS))
    return Labeller(panel, wishes, top_k, _output_format(output_format, output, keep_columns), keep_columns)


@dataclass
class Run:
    """One run of `classify`.

    Without an `output`, the rows go to standard output as they are made. A file appears only when it is complete.
    """

    labeller: Labeller
    model_hashes: list[str]
    feed: Feed
    output: Path | None
    jobs: int = 1
    scheduler: str | None = None
    resume: bool = False
    by_month: bool = False
    date_column: str | None = None
    tally: Tally = field(default_factory=Tally)

    def write(self, progress: Callable[[int], None] = ignore) -> None:
        with self._journal() as journal:
            try:
                self._write(journal, progress)
            except _StaleProgressError:
                self._say("Starting from the beginning: the readable part of the input changed since the stopped run.")
                self.tally = Tally()
                self._write(journal, progress)

    def _write(self, journal: "Journal | None", progress: Callable[[int], None]) -> None:
        try:
            with closing(self._counted(self._pieces(journal), progress)) as pieces:
                if self.labeller.as_cells:
                    self._write_cells(pieces)
                else:
                    self._write_text(pieces)
        except _NothingReadError:
            self.feed.tell(Notice("error", f"No document could be read, so {self.output} was left as it was."))

    def _journal(self) -> AbstractContextManager["Journal | None"]:
        if self.output is None or is_device(self.output) or self.feed.is_piped():
            if self.resume:
                advice = "{resume} needs files as input, not a pipe. It also needs a file as {output}."
                raise SettingError(Message("", advice))
            return nullcontext()
        from urdutc.batch.journal import journal_for, stamps

        labeller, feed = self.labeller, self.feed
        settings = labeller.wishes, list(labeller.panel.also), labeller.top_k, labeller.format, self._wanted
        aspects = {
            "the input": (feed.paths, feed.texts, stamps(feed.paths)),
            "the model": self.model_hashes,
            "the options": (settings, sorted(feed.reading.items())),
            "the version of urdutc": __version__,
        }
        identity = {name: hashlib.sha256(ascii(value).encode()).hexdigest() for name, value in aspects.items()}
        return journal_for(self.output, identity, self.resume, self._say)

    @property
    def _wanted(self) -> Wanted:
        return Wanted(self.labeller.keep_columns, self.labeller.has_headlines, self.by_month, self.date_column)

    def _pieces(self, journal: "Journal | None") -> Generator[Piece, None, None]:
        batches: Iterator[Batch | None]
        if journal and journal.has_pieces():
            items = self.feed.items()
            yield from self._finished_pieces(journal, items)
            batches = in_batches(items, self._wanted)
        elif self.feed.is_piped() and not self.output and not self.labeller.as_cells:
            batches = iter(LiveBatches(self.feed.items(), self._wanted))
        else:
            has_workers = self.jobs != 1 or bool(self.scheduler)
            parts = self.feed.parts(in_blocks=self._wanted.is_text_only, for_workers=has_workers)
            batches = in_batches(parts, self._wanted)
        for piece in label_batches(self.labeller, batches, self.jobs, self.scheduler):
            for notice in piece.notices:
                self.feed.tell(notice)
            if journal:
                journal.add(piece)
            yield piece

    def _finished_pieces(self, journal: "Journal", items: Iterator[Item]) -> Iterator[Piece]:
        """Yield the pieces that an interrupted run saved, and advance `items` past their documents."""
        for piece in journal.pieces():
            done = Batch(self._wanted)
            for item in islice(items, piece.tally.documents):
                done.add(item)
            if (len(done.texts), done.texts.count(None)) != (piece.tally.documents, piece.tally.declined[UNREADABLE]):
                journal.forget_pieces()
                raise _StaleProgressError
            piece.columns = done.leading_columns()
            yield piece

    def _counted(self, pieces: Iterator[Piece], progress: Callable[[int], None]) -> Generator[Piece, None, None]:
        for piece in pieces:
            self.tally.add(piece.tally)
            progress(self.tally.documents)
            yield piece
        if self.output and self.output.is_file() and 0 < self.tally.documents == self.tally.declined[UNREADABLE]:
            raise _NothingReadError

    def _write_text(self, pieces: Iterator[Piece]) -> None:
        texts = (piece.text for piece in pieces)
        # Wait for the first piece, so that the notes on reading are printed before the header.
        first = self.labeller.header() + next(texts, "")
        write_pieces(chain([first], texts), self.output, self.labeller.format)

    def _write_cells(self, pieces: Iterator[Piece]) -> None:
        ours = [KEPT_PREFIX + name if self.labeller.keep_columns else name for name in self.labeller.columns()]
        with aligned((list(zip(piece.columns, piece.cells, strict=True)) for piece in pieces), ours) as (header, rows):
            if self.output and self.labeller.format == "xlsx":
                from urdutc.batch.workbook import write_labelled

                write_labelled(self.output, header, rows, self.labeller, self.tally)
            else:
                write_table(header, rows, self.output, self.labeller.format)

    def _say(self, message: str) -> None:
        self.feed.tell(Notice("warning", message))


def _output_format(asked: str | None, output: Path | None, keep_columns: bool) -> str:
    suffix = data_suffix(output) if output else ""
    format = asked or (output and format_named_by(output, TABLE_FORMATS)) or ("csv" if keep_columns else "table")
    if output is None and format in BINARY_FORMATS:
        raise SettingError(Message(f"{format} needs a file.", f"Give {{output}} a name that ends in .{format}."))
    if output and suffix in (".xls", ".ods", ".xlsx") and (format, output.suffix.lower()) != ("xlsx", ".xlsx"):
        fact = f"{output}: a workbook can only be written as plain .xlsx."
        raise SettingError(Message(fact, "Change the file's name or {output_format}."))
    if format == "table" and keep_columns:
        raise SettingError(Message("", "{keep_columns} needs {output_format} csv, tsv, jsonl, xlsx or parquet."))
    return format
