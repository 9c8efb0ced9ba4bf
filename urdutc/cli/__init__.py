"""The command line: one module per command, each imported only when it is run."""

import gc
import io
import os
import sys

import click

from urdutc.cli.console import say, worded
from urdutc.cli.lazy import LazyGroup
from urdutc.errors import InputError, UrdutcError, message_of
from urdutc.parallel import collect_garbage_seldom
from urdutc.version import __version__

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
    """Sort Urdu text by topic, train your own models, and compare methods.

    \b
    Example:
      urdutc classify articles/

    \b
    Shell completion (also zsh_source and fish_source):
      eval "$(_URDUTC_COMPLETE=bash_source urdutc)"
    """


def main() -> None:
    collect_garbage_seldom()
    sys.path.append("")  # for module:name. Last, so that no file here can stand in for a library
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        try:
            cli(prog_name="urdutc")
        finally:
            sys.stdout.flush()
            gc.freeze()  # spares the exit a last walk over every object
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except UrdutcError as error:
        say(f"Error: {worded(message_of(error))}")
        sys.exit(1 if isinstance(error, InputError) else 2)
    except OSError as error:
        say(f"Error: {error}. Check the path, its permissions and the free space.")
        sys.exit(1)
