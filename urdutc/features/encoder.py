"""Texts to flat arrays of word numbers, analyzing each distinct chunk once. Needs numpy only."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from urdutc.features.arrays import GrowingArray, Integers, spans
from urdutc.features.chunks import ChunkIndex, Chunks
from urdutc.text.preprocessor import Preprocessor, analyzer_of


class Encoded(NamedTuple):
    """A batch of texts. `text` and `word` run over all its tokens."""

    text: Integers
    word: Integers
    chunks: Chunks
    tokens_per_chunk: Integers
    new_chunks: list[str]
    new_words: list[str]


class Analyzed(NamedTuple):
    """Chunks whose words are known already."""

    text: str  # the chunks, the commonest first, with spaces between them
    word_counts: Integers
    words: Integers


class Encoder:
    """Gives each new chunk and word the next number. Those of `analyzed` come first, its words below `first_word`."""

    def __init__(self, preprocessor: Preprocessor, analyzed: Analyzed | None = None, first_word: int = 0) -> None:
        self._analyzer = analyzer_of(preprocessor)
        self._index = ChunkIndex(self._analyzer.separators, analyzed.text if analyzed else "")
        self.chunks = self._index.numbers
        self.words: dict[str, int] = defaultdict(count(first_word).__next__)
        self._first_word = GrowingArray(np.int64)  # by chunk: where its words are in `_words_of_chunks`
        self._word_count = GrowingArray(np.int64)
        self._words_of_chunks = GrowingArray(np.int64)
        if analyzed:
            self._add(analyzed.word_counts.astype(np.int64), analyzed.words)

    def encode(self, texts: Iterable[str]) -> Encoded:
        return self.encode_prepared(list(map(self._analyzer.prepare, texts)))

    def encode_prepared(self, texts: list[str]) -> Encoded:
        known_chunks, known_words = len(self.chunks), len(self.words)
        chunks = self._index.number(texts)
        if new_chunks := _last_keys(self.chunks, known_chunks):
            self._learn(new_chunks)
        sizes = self._word_count.rows.take(chunks.number)
        word = self._words_of_chunks.rows.take(spans(self._first_word.rows.take(chunks.number), sizes))
        tokens_before = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])[np.cumsum(chunks.per_text)]
        text = np.repeat(np.arange(len(texts), dtype=np.int64), np.diff(tokens_before, prepend=0))
        return Encoded(text, word, chunks, sizes, new_chunks, _last_keys(self.words, known_words))

    def _learn(self, chunks: list[str]) -> None:
        tokens = self._analyzer.tokens("\n".join(chunks) + "\n")
        self.words["\n"] = -1
        numbers = np.fromiter(map(self.words.__getitem__, tokens), np.int64, len(tokens))
        del self.words["\n"]
        self._add(np.diff(np.flatnonzero(numbers < 0), prepend=-1) - 1, numbers[numbers >= 0])

    def _add(self, counts: Integers, words: Integers) -> None:
        self._first_word.extend(len(self._words_of_chunks.rows) + np.cumsum(counts) - counts)
        self._word_count.extend(counts)
        self._words_of_chunks.extend(words)


def _last_keys(numbers: dict[str, int], known: int) -> list[str]:
    return list(islice(reversed(numbers), len(numbers) - known))[::-1]
