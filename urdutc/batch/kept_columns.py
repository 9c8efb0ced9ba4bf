"""Rows whose header isn't known until the last of them, as when the inputs' own columns are kept."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Rows = list[tuple[dict[str, Any], list[Any]]]  # for each document, its own columns and our cells


@contextmanager
def aligned(batches: Iterable[Rows], ours: list[str]) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """The header and the rows under it. The rows wait on disk while their columns are gathered."""
    theirs: dict[str, Any] = {}
    with tempfile.TemporaryFile() as spool:
        count = 0
        for batch in batches:
            for leading, _ in batch:
                theirs.update(leading)
            pickle.dump(batch, spool)
            count += 1
        spool.seek(0)
        while theirs.keys() & set(ours):  # the input is an earlier output
            ours = [f"{name}_new" for name in ours]
        rows = ([*map(leading.get, theirs), *cells] for _ in range(count) for leading, cells in pickle.load(spool))
        yield [*theirs, *ours], rows
