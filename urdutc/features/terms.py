"""A vocabulary with three kinds of term: words, pairs of words, and character n-grams. Needs numpy only."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from urdutc.features.arrays import Integers
from urdutc.features.subwords import subword_key, subword_name


@dataclass(frozen=True)
class Terms:
    """The columns are the single words, then the pairs, then the character n-grams, each kind sorted."""

    words: list[str]
    singles: Integers  # positions in `words`
    pairs: Integers  # first * len(words) + second
    subwords: Integers  # keys from `subwords`

    @classmethod
    def from_names(cls, names: Sequence[str]) -> "Terms":
        """Rebuild a whole vocabulary from the `name` of each of its columns, in order."""
        grams = [name for name in names if name[0] == "[" and name[-1] == "]"]
        others = [name.split(" ") for name in names[: len(names) - len(grams)]]
        words = [parts[0] for parts in others if len(parts) == 1]
        position = {word: place for place, word in enumerate(words)}
        pairs = [position[first] * len(words) + position[second] for first, second in others[len(words) :]]
        subwords = list(map(subword_key, grams))
        return cls(words, np.arange(len(words)), np.array(pairs, np.int64), np.array(subwords, np.int64))

    def __len__(self) -> int:
        return len(self.singles) + len(self.pairs) + len(self.subwords)

    def subset(self, columns: Integers) -> "Terms":
        """Return a vocabulary with only these columns, which must be sorted, and only the words that they use."""
        singles, pairs, subwords = np.split(
            columns, np.searchsorted(columns, [len(self.singles), len(self.singles) + len(self.pairs)])
        )
        singles = self.singles[singles]
        first, second = np.divmod(self.pairs[pairs - len(self.singles)], len(self.words))
        used = np.unique(np.concatenate([singles, first, second]))
        return Terms(
            [self.words[position] for position in used],
            used.searchsorted(singles),
            used.searchsorted(first).astype(np.int64) * len(used) + used.searchsorted(second),
            self.subwords[subwords - len(self.singles) - len(self.pairs)],
        )

    def name(self, column: int) -> str:
        if column < len(self.singles):
            return self.words[self.singles[column]]
        column -= len(self.singles)
        if column < len(self.pairs):
            return " ".join(self.words[position] for position in divmod(self.pairs[column], len(self.words)))
        return subword_name(int(self.subwords[column - len(self.pairs)]))


def merged(vocabularies: Sequence[Terms]) -> tuple[Terms, list[Integers]]:
    """Return the union of the vocabularies. For each vocabulary, also return where its columns are in the union."""
    words = sorted({word for terms in vocabularies for word in terms.words})
    position = dict(zip(words, range(len(words)), strict=True))
    renumbered = []
    for terms in vocabularies:
        moved = np.fromiter(map(position.__getitem__, terms.words), np.int64, len(terms.words))
        first, second = np.divmod(terms.pairs, max(len(terms.words), 1))
        renumbered.append(Terms(words, moved[terms.singles], moved[first] * len(words) + moved[second], terms.subwords))
    whole = Terms(
        words,
        np.unique(np.concatenate([terms.singles for terms in renumbered])),
        np.unique(np.concatenate([terms.pairs for terms in renumbered])),
        np.unique(np.concatenate([terms.subwords for terms in renumbered])),
    )
    return whole, [_columns_in(whole, terms) for terms in renumbered]


def _columns_in(whole: Terms, part: Terms) -> Integers:
    singles = whole.singles.searchsorted(part.singles)
    pairs = whole.pairs.searchsorted(part.pairs) + len(whole.singles)
    subwords = whole.subwords.searchsorted(part.subwords) + len(whole.singles) + len(whole.pairs)
    return np.concatenate([singles, pairs, subwords])
