"""Texts to flat arrays of word numbers, analyzing each distinct chunk once. Needs numpy only."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from urdutc.text.preprocessor import Preprocessor

Integers = NDArray[np.int64]


class GrowingArray:
    """An array that rows are appended to in amortized constant time."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._store: NDArray[Any] = np.empty((0, *row_shape), dtype)
        self.rows = self._store

    def extend(self, rows: Any) -> None:
        start, end = len(self.rows), len(self.rows) + len(rows)
        if end > len(self._store):
            self._store = np.empty((2 * end, *self._store.shape[1:]), self._store.dtype)
            self._store[:start] = self.rows
        if len(rows):
            self._store[start:end] = rows
        self.rows = self._store[:end]


def spans(starts: Integers, lengths: Integers) -> Integers:
    """The ranges `start .. start + length`, one after another."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


@dataclass(frozen=True)
class Encoded:
    """A batch of texts. `text` and `word` run over all its tokens, and `chunk_text` and `chunk` over its chunks."""

    text: Integers
    word: Integers
    chunk_text: Integers
    chunk: Integers
    chunks_per_text: Integers
    tokens_per_chunk: Integers
    new_chunks: list[str]
    new_words: list[str]


class Encoder:
    """Numbers chunks and words in the order in which it first meets them."""

    def __init__(self, preprocessor: Preprocessor) -> None:
        self._preprocessor = preprocessor
        self.chunks: dict[str, int] = defaultdict(count().__next__)
        self.words: dict[str, int] = defaultdict(count().__next__)
        self._bounds = GrowingArray(np.int64)  # chunk i has the words at _bounds[i] .. _bounds[i + 1]
        self._bounds.extend([0])
        self._words_of_chunks = GrowingArray(np.int64)

    def encode(self, texts: Iterable[str]) -> Encoded:
        known_chunks, known_words = len(self.chunks), len(self.words)
        lengths: list[int] = []

        def split() -> Iterator[list[str]]:
            for chunks in map(self._preprocessor._chunks, texts):
                lengths.append(len(chunks))
                yield chunks

        chunk = np.fromiter(map(self.chunks.__getitem__, chain.from_iterable(split())), np.int64)
        new_chunks = _last_keys(self.chunks, known_chunks)
        analyses = list(map(self._preprocessor._analyze, new_chunks))
        self._bounds.extend(self._bounds.rows[-1] + np.cumsum(list(map(len, analyses))))
        self._words_of_chunks.extend(list(map(self.words.__getitem__, chain.from_iterable(analyses))))

        per_text = np.array(lengths, np.int64)
        chunk_text = np.repeat(np.arange(len(lengths)), per_text)
        starts = self._bounds.rows[chunk]
        sizes = self._bounds.rows[chunk + 1] - starts
        word = self._words_of_chunks.rows[spans(starts, sizes)]
        new_words = _last_keys(self.words, known_words)
        return Encoded(np.repeat(chunk_text, sizes), word, chunk_text, chunk, per_text, sizes, new_chunks, new_words)


def _last_keys(numbers: dict[str, int], known: int) -> list[str]:
    return list(islice(reversed(numbers), len(numbers) - known))[::-1]
