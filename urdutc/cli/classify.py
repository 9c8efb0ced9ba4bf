"""urdutc classify"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import progress
from urdutc.cli.inputs import Inputs, text_inputs
from urdutc.corpus.document import Document, Item
from urdutc.errors import SettingError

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

    if output:
        from urdutc.corpus.writing import data_suffix, text_output

        if not style and output.suffix.lower() in (".xls", ".ods"):
            raise SettingError(f"{output}: that format can't be written. Name it .xlsx or .csv.")
        style = style or _STYLES.get(data_suffix(output))
    style = style or ("csv" if keep_columns else "table")
    if style == "xlsx" and not output:
        raise SettingError("A workbook needs a file. Add -o NAME.xlsx.")
    if style == "table" and keep_columns:
        raise SettingError("--keep-columns needs --format csv, tsv, jsonl or xlsx.")
    inputs.protect(output, model)
    loaded = load(model)
    job = rows.Job(loaded, [loaded.labels[row] for row in loaded._choose(labels)], min_confidence, top_k, style)

    def write(pieces: Iterable[str]) -> None:
        with text_output(output) if output else nullcontext(sys.stdout) as file:
            if output and style in ("csv", "tsv"):
                file.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # without it, Excel doesn't take the file for UTF-8
            for piece in pieces:
                file.write(piece)
                if not output:
                    file.flush()

    with progress("Classifying", results_on_screen=not output) as update:
        batches = _batches(inputs.items(), keep_columns, update)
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
