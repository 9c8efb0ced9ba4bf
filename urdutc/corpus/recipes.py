"""Corpus recipes: which public files to take, how to label and clean them, and on what terms."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from urdutc.bundled import bundled
from urdutc.corpus.toml_files import Pattern, Table, read_toml, validated
from urdutc.errors import InputError, SettingError


class SourceEntry(Table):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    repository: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")]
    commit: Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
    files: Pattern  # for the paths to read, which the checksum covers
    sha256: str
    terms: str
    inside: Pattern | None = None  # where the files are zips: the paths to read in them
    text_columns: list[str] = Field(default_factory=list)  # joined, where the reader's own choice won't do
    take: dict[str, Pattern] = Field(default_factory=dict)  # a column, and what a wanted row has in it
    leave_out: Pattern | None = None  # what an unwanted document has in its title or text
    label_pattern: Pattern | None = None  # finds the source's label in a file's name
    # The source's label to ours; "" drops its documents, and "*" is any other label. With none, they have no label.
    labels: dict[str, str] = Field(default_factory=dict)
    outlets: dict[str, str] = Field(default_factory=dict)  # a part of the path or URL to an outlet's name
    remove: list[Pattern] = Field(default_factory=list)  # cut from titles and texts
    max_words: Annotated[int, Field(gt=0)] | None = None
    fields: dict[str, str] = Field(default_factory=dict)  # set on every document


class CorpusRecipe(Table):
    name: str
    description: str
    source: list[SourceEntry]
    min_words: int = 1
    deduplicate: bool = True
    label_file: str | None = None  # names the rows to take, and their labels
    relabel: dict[str, str] = Field(default_factory=dict)  # as a source's `labels`, for those of the label file


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in bundled("corpora").glob("*.toml"))


def load_recipe(name_or_path: str) -> CorpusRecipe:
    path = _find(name_or_path, Path())
    return validated(CorpusRecipe, _table(path, ()), str(path))


def _find(name_or_path: str, folder: Path) -> Path:
    if (folder / name_or_path).is_file():
        return folder / name_or_path
    if name_or_path not in shipped_recipes():
        raise SettingError(
            f"{name_or_path}: no such recipe. Give a TOML file, or one of {', '.join(shipped_recipes())}."
        )
    return bundled("corpora", f"{name_or_path}.toml")


def _table(path: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    """A recipe or a source that is `like` another recipe has that one's keys, or its source's, but for its own."""
    if path.resolve() in heirs:
        raise InputError(f"{path}: it is `like` itself, directly or through others. Mend it there.")

    def original(name: Any) -> dict[str, Any]:
        return _table(_find(str(name), path.parent), (*heirs, path.resolve()))

    def whole(source: Any) -> Any:
        if not isinstance(source, dict) or "like" not in source:
            return source
        other = source.pop("like")
        for entry in original(other).get("source", []):
            if isinstance(entry, dict) and entry.get("name") == source.get("name"):
                return entry | source
        raise InputError(f"{path}: the recipe {other} has no source named {source.get('name')!r}. Mend it there.")

    table = read_toml(path)
    if isinstance(table.get("label_file"), str):
        table["label_file"] = str(path.parent / table["label_file"])
    if isinstance(table.get("source"), list):
        table["source"] = list(map(whole, table["source"]))
    inherited = original(table.pop("like")) if "like" in table else {}
    return inherited | table
