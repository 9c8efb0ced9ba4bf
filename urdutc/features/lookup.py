"""Finds where a vocabulary's terms occur. Training, the vectorizer and prediction all use it. Needs numpy only."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from urdutc.features.arrays import Integers, KeyTable
from urdutc.features.subwords import subwords
from urdutc.features.terms import Terms


class TermLookup:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._positions = dict(zip(terms.words, range(len(terms.words)), strict=True))
        # The extra last entry is for an unknown word, whose position is -1.
        self._single_column = np.full(len(terms.words) + 1, -1, np.int64)
        self._single_column[terms.singles] = np.arange(len(terms.singles))
        self._pairs = KeyTable(terms.pairs)
        self._subwords = KeyTable(terms.subwords)

    def positions(self, words: Sequence[str]) -> Integers:
        """Return each word's index in the vocabulary's words, or -1."""
        return np.fromiter(map(self._positions.get, words, repeat(-1)), np.int64, len(words))

    def words_and_pairs(self, text: Integers, position: Integers) -> tuple[Integers, Integers]:
        """Return the token index and the column of each occurrence of a word or pair. A pair is at its first token.

        `text` and `position` have each token's text, and its index in the vocabulary's words.
        """
        single = self._single_column.take(position)
        tokens = np.flatnonzero(single >= 0)
        if not len(self.terms.pairs):
            return tokens, single[tokens]
        firsts, pair_columns = self.pairs(text, position)
        return np.concatenate([tokens, firsts]), np.concatenate([single[tokens], pair_columns])

    def pairs(self, text: Integers, position: Integers) -> tuple[Integers, Integers]:
        at, places = self._pairs.find(position[:-1] * len(self.terms.words) + position[1:])
        real = (position[at + 1] >= 0) & (text[at] == text[at + 1])
        return at[real], places[real] + len(self.terms.singles)

    def subwords(self, words: Sequence[str]) -> tuple[Integers, Integers]:
        """Find the words' character n-grams that are terms.

        Return each one's index in `words`, in order, and its column.
        """
        owners, keys = subwords(words)
        found, places = self._subwords.find(keys)
        order = np.argsort(owners[found], kind="stable")
        return owners[found][order], places[order] + len(self.terms.singles) + len(self.terms.pairs)
