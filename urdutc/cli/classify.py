"""urdutc classify"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

import click

from urdutc.cli import options
from urdutc.cli.console import progress
from urdutc.cli.inputs import Inputs, text_inputs
from urdutc.corpus.document import Document, Item, Unreadable
from urdutc.errors import InputError, SettingError
from urdutc.text.encoding import BOM

_STYLES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 2000, 600_000


@click.command("classify")
@text_inputs
@options.model
@options.labels
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="P", help="Decline below this probability."
)
@click.option("--top-k", type=click.IntRange(1), metavar="N", help="Give the N likeliest labels.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "jsonl", "csv", "tsv", "xlsx"]),
    help="Default: by the name of -o, else table.",
)
@click.option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns, and add ours after them.")
@options.workers(1)
def command(
    inputs: Inputs,
    model: str | None,
    labels: tuple[str, ...] | None,
    min_confidence: float,
    top_k: int | None,
    style: str | None,
    output: Path | None,
    keep_columns: bool,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Label texts, files, folders or tables: one row out per document in.

    \b
    Examples:
      urdutc classify articles/
      urdutc classify news.xlsx --keep-columns -o sorted.xlsx
      urdutc classify --lines --format jsonl < headlines.txt
    """
    from urdutc.cli import rows
    from urdutc.model.model import load
    from urdutc.parallel import ordered_map

    output = None if output == Path("-") else output
    style = _style(style, output, keep_columns)
    inputs.protect(output, model)
    loaded = load(model)
    job = rows.Job(loaded, [loaded.labels[row] for row in loaded._choose(labels)], min_confidence, top_k, style)

    def write(pieces: Iterable[str]) -> None:
        with _opened(output) as file:
            if output and style in ("csv", "tsv"):
                file.write(BOM)  # without it, Excel doesn't take the file for UTF-8
            for piece in pieces:
                file.write(piece)
                if not output:
                    file.flush()

    with progress("Classifying", results_on_screen=not output) as update:
        items = _sparing(output, inputs.items()) if output and output.is_file() else inputs.items()
        batches = _batches(items, keep_columns, update)
        if not keep_columns and style != "xlsx":
            texts = ordered_map(rows.as_text, job, batches, jobs, scheduler)
            write(chain([job.header() + next(texts, "")], texts))  # the header after the first notes
            return
        from urdutc.cli import sheets

        ours = [rows.KEPT_PREFIX * keep_columns + name for name in job.columns()]
        with sheets.aligned(ordered_map(rows.as_cells, job, batches, jobs, scheduler), ours) as (header, body):
            if output and style == "xlsx":
                sheets.write_workbook(output, header, body)
            elif style == "jsonl":
                write(rows.json_line(dict(zip(header, row, strict=True))) for row in body)
            else:
                write(rows.delimited([row], style) for row in chain([header], body))


def _style(asked: str | None, output: Path | None, keep_columns: bool) -> str:
    style = asked
    if output:
        from urdutc.corpus.writing import data_suffix

        suffix = data_suffix(output)
        style = asked or _STYLES.get(suffix)
        if suffix in (".xls", ".ods", ".xlsx") and (style, output.suffix.lower()) != ("xlsx", ".xlsx"):
            raise SettingError(f"{output}: a workbook can only be written as plain .xlsx. Change the name or --format.")
    elif style == "xlsx":
        raise SettingError("A workbook needs a file. Add -o NAME.xlsx.")
    if style == "table" and keep_columns:
        raise SettingError("--keep-columns needs --format csv, tsv, jsonl or xlsx.")
    return style or ("csv" if keep_columns else "table")


def _opened(output: Path | None) -> AbstractContextManager[IO[str]]:
    if output is None:
        return nullcontext(sys.stdout)
    from urdutc.corpus.writing import text_output

    return text_output(output)


def _sparing(output: Path, items: Iterable[Item]) -> Iterator[Item]:
    """A mistyped input or column shouldn't cost the results of an earlier run."""
    kinds = set()
    for item in items:
        kinds.add(type(item))
        yield item
    if kinds == {Unreadable}:
        raise InputError(f"No document could be read, so {output} was left as it was.")


def _batches(
    items: Iterable[Item], keep_columns: bool, update: Callable[[int], None]
) -> Iterator[tuple[list, list, list]]:
    ids: list[str | int] = []
    texts: list[str | None] = []
    columns: list[dict] = []
    size = 0
    for count, item in enumerate(items, 1):
        text = item.full_text if isinstance(item, Document) else None
        ids.append(item.id)
        texts.append(text)
        if keep_columns:
            columns.append(item._row or {"id": item.id, "text": text})
        size += len(text or "")
        if len(ids) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield ids, texts, columns
            update(count)
            ids, texts, columns, size = [], [], [], 0
    if ids:
        yield ids, texts, columns
