"""The word lists that preprocessing depends on, as lists of lines that a model file can store."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from urdutc.bundled import bundled
from urdutc.errors import Message, SettingError
from urdutc.plugins import Plugin
from urdutc.text import backends
from urdutc.text.encoding import decode, find_encoding

STOP_LISTS: dict[str, Callable[[], list[str]]] = {
    "none": list,
    "urduhack": backends.urduhack_stopwords,
    "spacy": backends.spacy_stopwords,
}


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


@cache
def bundled_list(name: str) -> list[str]:
    return _lines(bundled("resources", f"{name}.txt").read_text(encoding="utf-8"))


def stop_list(source: str, language: str) -> list[str]:
    """Return the entries of a named list or of a file. They are not normalized yet."""
    if isinstance(source, Plugin):
        return list(source.target)
    if source == "default":
        return bundled_list("stopwords") if language == "ur" else backends.english_stopwords()
    if source in STOP_LISTS:
        return STOP_LISTS[source]()
    if not os.path.isfile(source):
        raise SettingError(
            Message(
                f"{source}: no such stop list.",
                f"Set {{stopwords}} to default, {', '.join(STOP_LISTS)} or a file with one word per line.",
            )
        )
    data = Path(source).read_bytes()
    if (encoding := find_encoding(data)) is None:
        raise SettingError(f"{source}: the stop list's encoding can't be detected. Save it as UTF-8.")
    return _lines(decode(data, encoding))
