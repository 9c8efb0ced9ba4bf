"""The first step of prediction: it turns texts into vectors over a model's terms."""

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


class TermCounts(NamedTuple):
    """How often each term occurs in each text. The entries are sorted as in `TermVectors`."""

    rows: Integers
    columns: Integers
    counts: Integers
    texts: int

    @classmethod
    def of(cls, matches: Matches, terms: int) -> "TermCounts":
        """Count the matches. Each is packed into one integer (text, column), so that sorting groups the repeats."""
        bits = terms.bit_length()
        cells = matches.encoded.text.take(matches.token) << bits | matches.column
        narrow = cells.max(initial=0) < 2**31  # 32-bit integers are twice as fast to sort
        cells = np.sort(cells.astype(np.int32) if narrow else cells)
        bounds = np.ones(len(cells) + 1, bool)
        np.not_equal(cells[1:], cells[:-1], out=bounds[1:-1])
        firsts = np.flatnonzero(bounds)
        cells = cells.take(firsts[:-1]).astype(np.int64)
        return cls(cells >> bits, cells & (1 << bits) - 1, np.diff(firsts), len(matches.plainness))

    @classmethod
    def of_one_text(cls, counts: Integers) -> "TermCounts":
        columns = np.flatnonzero(counts)
        return cls(np.zeros_like(columns), columns, counts[columns], 1)

    def renumbered(self, new_column: Integers) -> "TermCounts":
        """Move each term to its new column. A term whose new column is -1 is left out."""
        columns = new_column.take(self.columns)
        kept = np.flatnonzero(columns >= 0)
        return TermCounts(self.rows.take(kept), columns.take(kept), self.counts.take(kept), self.texts)

    def weighed(self, parameters: Parameters) -> TermVectors:
        values = weigh(parameters.weighting, self.rows, self.counts, parameters.scale.take(self.columns))
        return TermVectors(self.rows, self.columns, values, self.rows.searchsorted(np.arange(self.texts + 1)))
