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
    files: Pattern  # matches the paths to read; the checksum covers these files
    sha256: str
    terms: str
    inside: Pattern | None = None  # if the files are zip archives, matches the paths to read inside them
    text_columns: list[str] = Field(default_factory=list)  # joined into the text, if the detected column is wrong
    take: dict[str, Pattern] = Field(default_factory=dict)  # keeps only the rows where each named column matches
    leave_out: Pattern | None = None  # drops a document whose title or text matches
    label_pattern: Pattern | None = None  # finds the source's label in a file's name
    # Maps the source's labels to ours. The value "" drops the documents, and the key "*" means any other label.
    # If the mapping is empty, the documents get no label.
    labels: dict[str, str] = Field(default_factory=dict)
    outlets: dict[str, str] = Field(default_factory=dict)  # maps a part of the path or URL to an outlet's name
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
    relabel: dict[str, str] = Field(default_factory=dict)  # like a source's `labels`, but for the label file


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
    """Read a recipe's TOML, and resolve each `like`.

    A recipe with `like` inherits the keys of the recipe that it names. A source with `like` inherits the keys of the
    source of the same name in that recipe. Its own keys override inherited ones. `heirs` has the recipes that led to
    this one, to detect a cycle.
    """
    if path.resolve() in heirs:
        raise InputError(f"{path}: it is `like` itself, directly or through other recipes. Remove one `like`.")

    def original(name: Any) -> dict[str, Any]:
        return _table(_find(str(name), path.parent), (*heirs, path.resolve()))

    def whole(source: Any) -> Any:
        if not isinstance(source, dict) or "like" not in source:
            return source
        other = source.pop("like")
        for entry in original(other).get("source", []):
            if isinstance(entry, dict) and entry.get("name") == source.get("name"):
                return entry | source
        raise InputError(
            f"{path}: the recipe {other} has no source named {source.get('name')!r}. Fix the source's `name` or `like`."
        )

    table = read_toml(path)
    if isinstance(table.get("label_file"), str):
        table["label_file"] = str(path.parent / table["label_file"])
    if isinstance(table.get("source"), list):
        table["source"] = list(map(whole, table["source"]))
    inherited = original(table.pop("like")) if "like" in table else {}
    return inherited | table
