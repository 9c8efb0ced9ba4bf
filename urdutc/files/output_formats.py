"""The one table that says which format a file's name asks for."""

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
TABLE_FORMATS = ("jsonl", "csv", "tsv", "xlsx", "parquet")  # those that can hold any table
BINARY_FORMATS = ("xlsx", "parquet")


def format_named_by(path: Path, among: Collection[str] = ENDINGS) -> str | None:
    """None if the name asks for none of those formats. Any but xlsx may be followed by .gz, .xz or .bz2."""
    ending = data_suffix(path)
    if ending == ".xlsx" and path.suffix.lower() != ending:
        raise SettingError(f"{path}: a workbook can only be written as plain .xlsx. Change the name.")
    return next((format for format in among if ending in ENDINGS[format]), None)
