"""The public `read_corpus`, and the list of table dialects: the export layouts of other tools and of the desk."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from urdutc.corpus.exports import DeskExport
from urdutc.documents import Document
from urdutc.errors import log_warning
from urdutc.files.dialects import Dialect
from urdutc.files.label_tools import Doccano, Indicators, LabelStudio, Prodigy
from urdutc.files.ninjs import Ninjs
from urdutc.files.options import ReadOptions
from urdutc.files.reading import PathName, gather, read_paths
from urdutc.validation import listed

DIALECTS: tuple[type[Dialect], ...] = (DeskExport, Ninjs, LabelStudio, Prodigy, Doccano, Indicators)


def read_corpus(
    path: PathName | Sequence[PathName],
    *,
    format: str | None = None,
    encoding: str | None = None,
    lines: bool = False,
    split: str | None = None,
    stories: bool = False,
    sheet: str | int | None = None,
    header_row: int | str | None = None,
    delimiter: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    label_column: str | None = None,
    label_separator: str | None = None,
    label_pattern: str | None = None,
    per_file: Mapping[str, Mapping[str, Any]] | None = None,
    categories: Sequence[str] | None = None,
    on_error: Callable[[str], None] | None = None,
) -> list[Document]:
    """Read the documents of a file, folder or archive in any supported format, or of a list of those.

    If a file or row can't be read, it raises `InputError`. But if `on_error` is given, it calls that with the message,
    and reads the rest. Anything that it skips, such as a hidden sheet, is logged as a warning on the "urdutc" logger.
    `per_file` gives some files their own options: `{"*.xlsx": {"text_column": "body"}}`.
    """
    options = ReadOptions(
        format=format,
        encoding=encoding,
        lines=lines,
        split=split,
        stories=stories,
        sheet=sheet,
        header_row=header_row,
        delimiter=delimiter,
        per_file=per_file or {},
        text_column=text_column,
        title_column=title_column,
        id_column=id_column,
        label_column=label_column,
        label_separator=label_separator,
        label_pattern=label_pattern,
        categories=listed(categories) if categories else None,
        dialects=DIALECTS,
        labelled=True,
        warn=log_warning,
    )
    return gather(read_paths([path] if isinstance(path, str | os.PathLike) else path, options), on_error)
