"""The worker process. It answers each request with messages of the form (kind, value, processor time used)."""

import importlib
import os
import pickle
import signal
import sys
import time
import traceback
from typing import IO, Any

from urdutc.files.faults import ParserError, cause_of, is_library_failure
from urdutc.parallel import collect_garbage_seldom


def _answer(replies: IO[bytes], name: str, arguments: tuple[Any, ...], most_seconds: float) -> None:
    def send(kind: str, value: Any = None) -> None:
        replies.write(pickle.dumps((kind, value, time.process_time()), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    parse = importlib.import_module(f"urdutc.files.parsers.{name}").parse
    if hasattr(signal, "setitimer"):  # this timer ends the worker even if its parent has been killed
        signal.setitimer(signal.ITIMER_PROF, 2 * most_seconds)
    send("started")
    try:
        for piece in parse(*arguments):
            send("piece", piece)
    except ParserError as error:
        send("failed", str(error))
    except Exception as error:
        if is_library_failure(error) or isinstance(error, MemoryError | RecursionError):
            send("failed", cause_of(error))
        else:
            send("bug", traceback.format_exc())
    else:
        send("done")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl-C
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # send stdout to stderr, so that a library's prints can't corrupt the replies
    collect_garbage_seldom()
    importlib.import_module(f"urdutc.files.parsers.{sys.argv[1]}")
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        _answer(replies, *pickle.load(requests))


main()
