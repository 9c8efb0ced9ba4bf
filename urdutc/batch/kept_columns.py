"""Writing rows whose header is known only after the last row, as when the inputs' own columns are kept."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Rows = list[tuple[dict[str, Any], list[Any]]]  # for each document: the input's columns, and the result cells


@contextmanager
def aligned(batches: Iterable[Rows], ours: list[str]) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """Yield the header and the rows. The rows are stored in a temporary file until all the columns are known.

    `ours` names the result columns, which come after the input's columns.
    """
    theirs: dict[str, Any] = {}
    with tempfile.TemporaryFile() as spool:
        count = 0
        for batch in batches:
            for leading, _ in batch:
                theirs.update(leading)
            pickle.dump(batch, spool)
            count += 1
        spool.seek(0)
        while theirs.keys() & set(ours):  # the names clash if the input is an earlier run's output
            ours = [f"{name}_new" for name in ours]
        rows = ([*map(leading.get, theirs), *cells] for _ in range(count) for leading, cells in pickle.load(spool))
        yield [*theirs, *ours], rows
