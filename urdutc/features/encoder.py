"""Turns texts into flat arrays of word numbers. Each distinct chunk is analyzed only once. Needs numpy only."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from urdutc.features.arrays import GrowingArray, Integers, spans
from urdutc.features.chunks import ChunkIndex, Chunks, Packed
from urdutc.text.preprocessor import Preprocessor, analyzer_of
from urdutc.text.tokenize import PIECE_CHARACTERS

_BATCH_CHARACTERS = PIECE_CHARACTERS  # small enough that a batch's arrays fit in the processor's cache


class Encoded(NamedTuple):
    """A batch of texts. `text` and `word` have an entry for each token: the index of its text, and its word number."""

    text: Integers
    word: Integers
    chunks: Chunks
    tokens_per_chunk: Integers
    new_chunks: list[str]
    new_words: list[str]


class Analyzed(NamedTuple):
    """Chunks whose words are known already."""

    chunks: Packed  # the most common first
    word_counts: Integers
    words: Integers


class Encoder:
    """Gives each new chunk and each new word the next free number.

    The chunks of `analyzed` have the first numbers, and its words have the numbers below `first_word`.
    """

    def __init__(self, preprocessor: Preprocessor, analyzed: Analyzed | None = None, first_word: int = 0) -> None:
        self._analyzer = analyzer_of(preprocessor)
        self._index = ChunkIndex(self._analyzer.separators, analyzed.chunks if analyzed else None)
        self.chunks = self._index.numbers
        self.words: dict[str, int] = defaultdict(count(first_word).__next__)
        self._first_word = GrowingArray(np.int32)  # for each chunk, its first word, or -1 if it has none
        self._word_count = GrowingArray(np.int32)
        self._start = GrowingArray(np.int64)  # for each chunk, where its words start in `_words_of_chunks`
        self._words_of_chunks = GrowingArray(np.int64)
        if analyzed:
            self._add(analyzed.word_counts.astype(np.int64), analyzed.words.astype(np.int64))

    def encode(self, texts: Iterable[str]) -> Encoded:
        return self.encode_prepared(list(map(self._analyzer.prepare, texts)))

    def encode_prepared(self, texts: list[str]) -> Encoded:
        known_chunks, known_words = len(self.chunks), len(self.words)
        chunks = self._index.number(texts)
        if new_chunks := _last_keys(self.chunks, known_chunks):
            self._learn(new_chunks)
        sizes = self._word_count.rows.take(chunks.number)
        word, tokens_before = self._words_of(chunks.number, sizes, np.cumsum(chunks.per_text))
        text = np.repeat(np.arange(len(texts), dtype=np.int64), np.diff(tokens_before, prepend=0))
        return Encoded(text, word, chunks, sizes, new_chunks, _last_keys(self.words, known_words))

    def _words_of(self, numbers: Integers, sizes: Integers, places: Integers) -> tuple[Integers, Integers]:
        """Return the chunks' words, and the number of words before each chunk index in `places`.

        Few chunks have more than one word. So it takes all the first words, and then inserts the others.
        """
        filled, several = np.flatnonzero(sizes > 0), np.flatnonzero(sizes > 1)
        more = sizes[several].astype(np.int64) - 1
        later_words = self._words_of_chunks.rows[spans(self._start.rows[numbers[several]] + 1, more)]
        owners = np.repeat(several, more)
        first_words = self._first_word.rows.take(numbers.take(filled))
        words = np.insert(first_words, filled.searchsorted(owners, "right"), later_words).astype(np.int64)
        return words, filled.searchsorted(places) + owners.searchsorted(places)

    def _learn(self, chunks: list[str]) -> None:
        """Analyze new chunks, all in one call. A line break marks the end of each chunk's words."""
        tokens = self._analyzer.tokens("\n".join(chunks) + "\n")
        self.words["\n"] = -1
        numbers = np.fromiter(map(self.words.__getitem__, tokens), np.int64, len(tokens))
        del self.words["\n"]
        self._add(np.diff(np.flatnonzero(numbers < 0), prepend=-1) - 1, numbers[numbers >= 0])

    def _add(self, counts: Integers, words: Integers) -> None:
        starts = np.cumsum(counts) - counts
        self._first_word.extend(np.where(counts > 0, np.append(words, -1)[starts], -1))
        self._start.extend(len(self._words_of_chunks.rows) + starts)
        self._word_count.extend(counts)
        self._words_of_chunks.extend(words)


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Yield slices of the texts that are a good size to encode at once. A longer text gets a batch to itself."""
    ends, start = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1), 0
    while start < len(texts):
        characters_before = ends[start - 1] if start else 0
        end = max(int(ends.searchsorted(characters_before + _BATCH_CHARACTERS)), start + 1)
        yield slice(start, end)
        start = end


def _last_keys(numbers: dict[str, int], known: int) -> list[str]:
    """Return the keys that were added after the first `known` ones, in order."""
    return list(islice(reversed(numbers), len(numbers) - known))[::-1]
