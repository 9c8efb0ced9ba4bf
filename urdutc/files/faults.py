"""Telling whether a library failed on a bad file, or urdutc has a bug."""

import traceback
from pathlib import Path

_FILES = Path(__file__).parent


class ParserError(Exception):
    """A library failed on a file, or exceeded a time or memory limit. The message gives the cause."""


def is_library_failure(error: BaseException) -> bool:
    """True if one of our readers called a library, and the error was raised inside that library."""
    paths = [Path(frame.f_code.co_filename) for frame, _ in traceback.walk_tb(error.__traceback__)]
    ours = [path for path in paths if path.is_relative_to(_FILES.parent)]
    return bool(ours) and ours[-1].is_relative_to(_FILES) and paths[-1] != ours[-1]


def cause_of(error: BaseException) -> str:
    detail = f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
    return f"it is cut short or damaged, or in a form that can't be read ({detail})"
