"""The library's exceptions and messages. The command line and the web page each name a setting in their own way."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple, Self

_SETTING = re.compile(r"\{(\w+)\}")


class Message(str):
    """A fact, then advice that names settings in braces: `Message("No text column.", "Give {text_column}.")`.

    As a string it names them as Python's keywords. The command line and the web page word it for their users.
    Users' text belongs in the fact alone, where braces mean nothing.
    """

    fact: str
    advice: str

    def __new__(cls, fact: str, advice: str = "") -> Self:
        message = super().__new__(cls, _worded(fact, advice, "`{}`".format))
        message.fact, message.advice = fact, advice
        return message

    @classmethod
    def of(cls, text: str) -> "Message":
        return text if isinstance(text, Message) else cls(text)

    @property
    def setting(self) -> str | None:
        """The first setting that the advice names."""
        found = _SETTING.search(self.advice)
        return found[1] if found else None

    def worded(self, name_setting: Callable[[str], str]) -> str:
        return _worded(self.fact, self.advice, name_setting)

    def at(self, place: str) -> "Message":
        return Message(f"{place}: {self.fact}", self.advice)


def _worded(fact: str, advice: str, name_setting: Callable[[str], str]) -> str:
    return " ".join(filter(None, (fact, _SETTING.sub(lambda found: name_setting(found[1]), advice))))


Progress = Callable[[int, int], None]  # it is told how many steps are done, and how many there will be
Severity = Literal["note", "warning", "error", "result"]


class Notice(NamedTuple):
    """Something to tell the user during a run. An "error" is an input that failed. The run goes on after it."""

    severity: Severity
    message: str


def reporter(tell: Callable[[Notice], None], severity: Severity) -> Callable[[str], None]:
    """A function that takes a message, and passes it to `tell` with this severity."""
    return lambda message: tell(Notice(severity, message))


def ignore(*told: object) -> None:
    """Takes the place of a handler that the caller didn't give."""


def log_warning(message: str) -> None:
    """How the public functions report what they pass over."""
    import logging

    logging.getLogger("urdutc").warning(message)


class UrdutcError(Exception):
    """A fault that the user can fix. The message says how, and `setting` names the argument to change, if any."""

    @property
    def setting(self) -> str | None:
        return message_of(self).setting


class SettingError(UrdutcError, ValueError):
    """An option or argument has a value that can't be used."""


class InputError(UrdutcError, ValueError):
    """A file or corpus can't be read, or can't serve the purpose."""


class WorkerError(UrdutcError, RuntimeError):
    """Another process, which had a share of the work, has died."""


class ModelFileError(UrdutcError, ValueError):
    """A model file is missing, damaged, foreign or too new."""


class MissingExtraError(UrdutcError, ImportError):
    """An optional package isn't installed."""


def message_of(error: Exception) -> Message:
    first = error.args[0] if error.args else None
    return first if isinstance(first, Message) else Message(str(error))
