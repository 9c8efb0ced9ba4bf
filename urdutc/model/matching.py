"""Finds a model's terms in texts. This is prediction's hot path: Python per distinct chunk, numpy per token."""

from dataclasses import dataclass

import numpy as np

from urdutc.features.arrays import Floats, GrowingArray, Integers, spans
from urdutc.features.encoder import Encoded, Encoder
from urdutc.features.lookup import TermLookup
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor

# The cache starts afresh after a batch that takes it past either limit.
MOST_CHUNKS = 120_000
LONGEST_CHUNK = 300


@dataclass(frozen=True)
class Matches:
    """Each occurrence of a term in a batch. A pair is at its first token."""

    encoded: Encoded
    token: Integers
    column: Integers
    marker_share: Floats  # of each text's chunks


class Matcher:
    """Remembers what it found for each chunk and word. Not safe for two threads at once."""

    def __init__(self, preprocessor: Preprocessor, terms: Terms, markers: frozenset[str]) -> None:
        self._preprocessor = preprocessor
        self._lookup = TermLookup(terms)
        self._has_subwords = len(terms.subwords) > 0
        self._markers = markers
        self._forget()

    @property
    def cached_chunks(self) -> int:
        return len(self._encoder.chunks)

    def _forget(self) -> None:
        self._encoder = Encoder(self._preprocessor)
        self._is_marker = GrowingArray(bool)  # by chunk
        self._position = GrowingArray(np.int64)  # by word, as are the next two
        self._subword_start = GrowingArray(np.int64)
        self._subword_count = GrowingArray(np.int64)
        self._subword_columns = GrowingArray(np.int64)

    def match(self, texts: list[str]) -> Matches:
        try:
            matches = self._match(texts)
        except BaseException:  # an interruption may have left the tables out of step
            self._forget()
            raise
        longest = max(map(len, matches.encoded.new_chunks), default=0)
        if self.cached_chunks > MOST_CHUNKS or longest > LONGEST_CHUNK:
            self._forget()
        return matches

    def _match(self, texts: list[str]) -> Matches:
        encoded = self._encoder.encode(texts)
        self._learn(encoded)
        tokens, columns = self._lookup.words_and_pairs(encoded.text, self._position.rows.take(encoded.word))
        if self._has_subwords:
            counts = self._subword_count.rows[encoded.word]
            places = spans(self._subword_start.rows[encoded.word], counts)
            tokens = np.concatenate([tokens, np.repeat(np.arange(len(counts)), counts)])
            columns = np.concatenate([columns, self._subword_columns.rows[places]])
        per_text = encoded.chunks.per_text
        markers = np.flatnonzero(self._is_marker.rows.take(encoded.chunks.number))
        share = np.diff(markers.searchsorted(np.cumsum(per_text)), prepend=0) / np.maximum(per_text, 1)
        return Matches(encoded, tokens, columns, share)

    def _learn(self, encoded: Encoded) -> None:
        self._is_marker.extend(list(map(self._markers.__contains__, encoded.new_chunks)))
        self._position.extend(self._lookup.positions(encoded.new_words))
        if self._has_subwords and encoded.new_words:
            owners, columns = self._lookup.subwords(encoded.new_words)
            counts = np.bincount(owners, minlength=len(encoded.new_words))
            self._subword_start.extend(len(self._subword_columns.rows) + np.cumsum(counts) - counts)
            self._subword_count.extend(counts)
            self._subword_columns.extend(columns)
