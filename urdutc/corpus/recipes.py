"""Corpus recipes: which public files to take, how to label and clean them, and on what terms."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from urdutc.bundled import bundled
from urdutc.corpus.toml_files import Pattern, Table, read_toml, validated
from urdutc.errors import SettingError


class SourceEntry(Table):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    repository: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")]
    commit: Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
    files: Pattern  # for the paths to read, which the checksum covers
    sha256: str
    terms: str
    labels: dict[str, str]  # the source's label to ours; "" drops its documents, and "*" is any other label
    outlets: dict[str, str] = Field(default_factory=dict)  # a part of the path or URL to an outlet's name
    remove: list[Pattern] = Field(default_factory=list)  # cut from titles and texts
    fields: dict[str, str] = Field(default_factory=dict)  # set on every document


class CorpusRecipe(Table):
    name: str
    description: str
    source: list[SourceEntry]
    min_words: int = 1
    deduplicate: bool = True


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in bundled("corpora").glob("*.toml"))


def load_recipe(name_or_path: str) -> CorpusRecipe:
    path = Path(name_or_path)
    if not path.is_file():
        if name_or_path not in shipped_recipes():
            raise SettingError(
                f"{name_or_path}: no such recipe. Give a TOML file, or one of {', '.join(shipped_recipes())}."
            )
        path = bundled("corpora", f"{name_or_path}.toml")
    return validated(CorpusRecipe, read_toml(path), str(path))
