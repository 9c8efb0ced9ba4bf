"""The exceptions that the library raises. The CLI alone turns them into messages and exit codes."""

from collections.abc import Collection


class UrdutcError(Exception):
    """A fault that the user can mend. The message says how."""


class SettingError(UrdutcError, ValueError):
    """An option or argument has a value that can't be used."""


class InputError(UrdutcError, ValueError):
    """A file or corpus can't be read, or can't serve the purpose."""


class ModelFileError(UrdutcError, ValueError):
    """A model file is missing, damaged, foreign or too new."""


class MissingExtraError(UrdutcError, ImportError):
    """An optional package isn't installed."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise SettingError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")
