"""The first step of prediction: texts as vectors over a model's terms."""

from typing import NamedTuple

import numpy as np

from urdutc.features.arrays import Floats, Integers
from urdutc.features.weighting import weigh
from urdutc.model.matching import Matches
from urdutc.model.parameters import Parameters


class TermVectors(NamedTuple):
    """A sparse matrix of texts by terms. Its entries are sorted, so that no sum depends on the batch or the cache."""

    rows: Integers
    columns: Integers
    values: Floats
    starts: Integers  # where each text's entries start, and where the last ends

    @property
    def terms_per_text(self) -> Integers:
        return np.diff(self.starts)


def term_vectors(matches: Matches, parameters: Parameters) -> TermVectors:
    bits = len(parameters.terms).bit_length()
    cells = matches.encoded.text.take(matches.token) << bits | matches.column
    narrow = cells.max(initial=0) < 2**31  # and so twice as fast to sort
    cells = np.sort(cells.astype(np.int32) if narrow else cells)
    bounds = np.ones(len(cells) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=bounds[1:-1])
    firsts = np.flatnonzero(bounds)
    cells, counts = cells.take(firsts[:-1]).astype(np.int64), np.diff(firsts)
    return _weighed(cells >> bits, cells & (1 << bits) - 1, counts, len(matches.marker_share), parameters)


def one_vector(counts: Integers, parameters: Parameters) -> TermVectors:
    """From one text's count of each term."""
    columns = np.flatnonzero(counts)
    return _weighed(np.zeros_like(columns), columns, counts[columns], 1, parameters)


def _weighed(rows: Integers, columns: Integers, counts: Integers, texts: int, parameters: Parameters) -> TermVectors:
    values = weigh(parameters.weighting, rows, counts, parameters.scale.take(columns))
    return TermVectors(rows, columns, values, rows.searchsorted(np.arange(texts + 1)))
