"""The command line: one module per command, each imported only when it is run."""

import gc
import glob
import io
import os
import signal
import sys
import threading
import time

import click

from urdutc.cli.console import is_closed_pipe, say, worded
from urdutc.cli.lazy import LazyGroup
from urdutc.errors import InputError, UrdutcError, WorkerError, message_of
from urdutc.parallel import collect_garbage_seldom
from urdutc.version import __version__

# A second signal within this many seconds is ignored. Signals often come in pairs, and the second one would interrupt
# the clean-up.
_SIGNAL_ECHO = 5.0
_OPTIONS_WITH_PATTERNS = ("--for", "--split", "--label-pattern", "--label-separator", "--delimiter", "--text")
COMMANDS = (
    "classify",
    "explain",
    "preprocess",
    "train",
    "evaluate",
    "compare",
    "info",
    "features",
    "benchmark",
    "ablate",
    "corpus",
    "serve",
)


@click.group(
    cls=LazyGroup,
    modules={name: f"urdutc.cli.{name}" for name in COMMANDS},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="urdutc", message="%(prog)s %(version)s")
def cli() -> None:
    """Classify Urdu text by topic, train your own models, and compare methods.

    \b
    Example:
      urdutc classify articles/

    \b
    To turn on shell completion (for zsh or fish, use zsh_source or fish_source):
      eval "$(_URDUTC_COMPLETE=bash_source urdutc)"
    """


def _exit_cleanly_on_signals() -> None:
    """Turn SIGTERM and SIGHUP into a normal exit, so that no unfinished output is left.

    A signal that is already ignored, as under nohup, stays ignored.
    """
    last = -_SIGNAL_ECHO

    def stop(number: int, frame: object) -> None:
        nonlocal last
        if time.monotonic() - last >= _SIGNAL_ECHO:
            last = time.monotonic()
            sys.exit(128 + number)

    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(number) == signal.SIG_DFL and threading.current_thread() is threading.main_thread():
            signal.signal(number, stop)


def expanded(arguments: list[str]) -> list[str]:
    """Expand wildcards such as *.txt, which the shells of Windows leave to the program.

    Click can do this too, but it would also expand an option's value that is a pattern or a text.
    """
    found = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before in _OPTIONS_WITH_PATTERNS:
            found.append(argument)
        else:
            path = os.path.expandvars(os.path.expanduser(argument))
            found += sorted(glob.glob(path, recursive=True)) or [path]
    return found


def main() -> None:
    collect_garbage_seldom()
    _exit_cleanly_on_signals()
    # Let module:name find a module in the current folder. It comes last, so that no file there can hide a library.
    sys.path.append("")
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):  # an unbuffered stream would ignore a partial write
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(io.FileIO(1, "w", closefd=False)), line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        try:
            cli(expanded(sys.argv[1:]) if os.name == "nt" else None, prog_name="urdutc", windows_expand_args=False)
        finally:
            sys.stdout.flush()
            gc.freeze()  # so that Python doesn't scan every object for garbage when it exits
    except UrdutcError as error:
        say(f"Error: {worded(message_of(error))}")
        sys.exit(1 if isinstance(error, InputError | WorkerError) else 2)
    except OSError as error:
        if not is_closed_pipe(error):
            say(f"Error: {error}. Check the path, its permissions and the free space.")
        # Otherwise Python would try to flush standard output again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
