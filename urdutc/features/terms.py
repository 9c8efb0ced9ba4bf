"""A vocabulary of three kinds of term. Needs numpy only."""

from dataclasses import dataclass

import numpy as np

from urdutc.features.chunks import Integers
from urdutc.features.subwords import subword_name


@dataclass(frozen=True)
class Terms:
    """The columns are the single words, then the pairs, then the character n-grams, each kind sorted."""

    words: list[str]
    singles: Integers  # positions in `words`
    pairs: Integers  # first * len(words) + second
    subwords: Integers  # keys from `subwords`

    def __len__(self) -> int:
        return len(self.singles) + len(self.pairs) + len(self.subwords)

    def subset(self, columns: Integers) -> "Terms":
        """Only these columns, given in order, and only the words that they use."""
        singles, pairs, subwords = np.split(
            columns, np.searchsorted(columns, [len(self.singles), len(self.singles) + len(self.pairs)])
        )
        singles = self.singles[singles]
        first, second = np.divmod(self.pairs[pairs - len(self.singles)], len(self.words))
        used = np.unique(np.concatenate([singles, first, second]))
        return Terms(
            [self.words[position] for position in used],
            used.searchsorted(singles),
            used.searchsorted(first) * len(used) + used.searchsorted(second),
            self.subwords[subwords - len(self.singles) - len(self.pairs)],
        )

    def name(self, column: int) -> str:
        if column < len(self.singles):
            return self.words[self.singles[column]]
        column -= len(self.singles)
        if column < len(self.pairs):
            return " ".join(self.words[position] for position in divmod(self.pairs[column], len(self.words)))
        return subword_name(int(self.subwords[column - len(self.pairs)]))
