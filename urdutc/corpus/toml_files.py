"""Reading TOML files that users edit into pydantic models. An error says where each mistake is."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from urdutc.errors import InputError


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


T = TypeVar("T", bound=Table)


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error})") from error
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start + 1} is not UTF-8. Save the file as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}. Fix it in that file.") from error


def validated(kind: type[T], table: Any, place: str) -> T:
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        raise InputError(f"{place}: {'; '.join(map(_mistake, error.errors()))}. Fix it in that file.") from error


def _mistake(error: Any) -> str:
    where = [f"{part + 1}" if isinstance(part, int) else part for part in error["loc"]]
    if error["type"] in ("extra_forbidden", "missing"):
        key = where.pop()
        what = f"the key {key!r} is missing" if error["type"] == "missing" else f"unknown key {key!r}"
    else:
        what = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{' '.join(where)}: {what}" if where else what
