"""A stream of documents to one row each, in a file or on standard output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from urdutc.batch.kept_columns import aligned
from urdutc.batch.rows import Batch, Labeller, as_cells, as_text
from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import InputError, Message, SettingError
from urdutc.files.output import data_suffix
from urdutc.files.table_output import BINARY_FORMATS, write_pieces, write_table
from urdutc.model.decisions import choose_labels
from urdutc.model.model import Model
from urdutc.parallel import ordered_map
from urdutc.validation import check_number

KEPT_PREFIX = "urdutc_"
_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
_FORMATS[".parquet"] = "parquet"
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 2000, 600_000


def label_items(
    model: Model,
    items: Iterable[Item],
    output: Path | None,
    *,
    format: str | None = None,
    labels: Sequence[str] | None = None,
    min_confidence: float = 0.0,
    top_k: int | None = None,
    keep_columns: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> None:
    """With no `output`, the rows go to standard output as they are made. A file appears whole or not at all."""
    format = _output_format(format, output, keep_columns)
    chosen = [model.labels[place] for place in choose_labels(model.labels, labels)]
    labeller = Labeller(model, chosen, check_number("min_confidence", min_confidence, 0, 1), top_k, format)
    batches = _batches(_sparing(output, items) if output and output.is_file() else items, keep_columns, progress)
    if keep_columns or format in BINARY_FORMATS:
        ours = [KEPT_PREFIX + name if keep_columns else name for name in labeller.columns()]
        with aligned(ordered_map(as_cells, labeller, batches, jobs, scheduler), ours) as (header, rows):
            write_table(header, rows, output, format)
    else:
        texts = ordered_map(as_text, labeller, batches, jobs, scheduler)
        write_pieces(chain([labeller.header() + next(texts, "")], texts), output, format)  # after the first notes


def _output_format(asked: str | None, output: Path | None, keep_columns: bool) -> str:
    suffix = data_suffix(output) if output else ""
    format = asked or _FORMATS.get(suffix) or ("csv" if keep_columns else "table")
    if output is None and format in BINARY_FORMATS:
        raise SettingError(Message(f"{format} needs a file.", f"Give {{output}} a name that ends in .{format}."))
    if output and suffix in (".xls", ".ods", ".xlsx") and (format, output.suffix.lower()) != ("xlsx", ".xlsx"):
        fact = f"{output}: a workbook can only be written as plain .xlsx."
        raise SettingError(Message(fact, "Change the name, or {output_format}."))
    if format == "table" and keep_columns:
        raise SettingError(Message("", "{keep_columns} needs {output_format} csv, tsv, jsonl or xlsx."))
    return format


def _sparing(output: Path, items: Iterable[Item]) -> Iterator[Item]:
    """A mistyped input or column shouldn't cost the results of an earlier run."""
    kinds = set()
    for item in items:
        kinds.add(type(item))
        yield item
    if kinds == {Unreadable}:
        raise InputError(f"No document could be read, so {output} was left as it was.")


def _batches(items: Iterable[Item], keep_columns: bool, progress: Callable[[int], None]) -> Iterator[Batch]:
    batch, size = Batch(), 0
    for count, item in enumerate(items, 1):
        text = item.full_text if isinstance(item, Document) else None
        batch.ids.append(item.id)
        batch.texts.append(text)
        if keep_columns:
            batch.columns.append(item.row or {"id": item.id, "text": text})
        size += len(text or "")
        if len(batch.ids) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            progress(count)
            batch, size = Batch(), 0
    if batch.ids:
        yield batch
