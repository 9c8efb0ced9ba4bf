"""Choosing the output format from a file's name."""

from collections.abc import Collection
from pathlib import Path

from urdutc.errors import SettingError
from urdutc.files.output import data_suffix

ENDINGS = {
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "xlsx": (".xlsx",),
    "parquet": (".parquet",),
    "folders": ("",),
    "fasttext": (".ft", ".fasttext", ".txt"),
    "arff": (".arff",),
}
TABLE_FORMATS = ("jsonl", "csv", "tsv", "xlsx", "parquet")  # the formats that can hold any table
BINARY_FORMATS = ("xlsx", "parquet")


def format_named_by(path: Path, among: Collection[str] = ENDINGS) -> str | None:
    """Return the format in `among` that the name asks for, or None.

    Any suffix except .xlsx may be followed by .gz, .xz or .bz2.
    """
    ending = data_suffix(path)
    if ending == ".xlsx" and path.suffix.lower() != ending:
        raise SettingError(f"{path}: a workbook can only be written as plain .xlsx. Change the name.")
    return next((format for format in among if ending in ENDINGS[format]), None)
