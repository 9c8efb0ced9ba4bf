"""The library's exceptions and messages. The command line and the web page each name a setting in their own way."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple, Self

_SETTING = re.compile(r"\{(\w+)\}")


class Message(str):
    """A fact, and then advice that names settings in braces: `Message("No text column.", "Give {text_column}.")`.

    As a string, it shows each setting as a Python keyword argument. The command line and the web page reword the
    settings for their own users. Put any text that comes from the user in the fact, because braces mean nothing there.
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
        """Return the message with a location, such as a file's name, in front of it."""
        return Message(f"{place}: {self.fact}", self.advice)


def _worded(fact: str, advice: str, name_setting: Callable[[str], str]) -> str:
    return " ".join(filter(None, (fact, _SETTING.sub(lambda found: name_setting(found[1]), advice))))


Progress = Callable[[int, int], None]  # called with the number of steps that are done, and the total
Severity = Literal["note", "warning", "error", "result"]


class Notice(NamedTuple):
    """A message for the user during a run. An "error" means that one input failed. The run continues after it."""

    severity: Severity
    message: str


def reporter(tell: Callable[[Notice], None], severity: Severity) -> Callable[[str], None]:
    """Return a function that takes a message, and passes it to `tell` with this severity."""
    return lambda message: tell(Notice(severity, message))


def ignore(*told: object) -> None:
    """Do nothing. This is the default for optional callbacks."""


def log_warning(message: str) -> None:
    """Log a warning on the "urdutc" logger. The public functions use it, for example to report what they skip."""
    import logging

    logging.getLogger("urdutc").warning(message)


class UrdutcError(Exception):
    """An error that the user can fix. The message says how, and `setting` names the argument to change, if any."""

    @property
    def setting(self) -> str | None:
        return message_of(self).setting


class SettingError(UrdutcError, ValueError):
    """An option or argument has a value that can't be used."""


class InputError(UrdutcError, ValueError):
    """A file or corpus can't be read, or is not suitable for the task."""


class WorkerError(UrdutcError, RuntimeError):
    """A worker process has died."""


class ModelFileError(UrdutcError, ValueError):
    """A model file is missing, damaged or too new, or it is not a urdutc model."""


class MissingExtraError(UrdutcError, ImportError):
    """An optional package isn't installed."""


def message_of(error: Exception) -> Message:
    first = error.args[0] if error.args else None
    return first if isinstance(first, Message) else Message(str(error))
