"""Finds a model's terms in texts. This is prediction's hot path: Python per distinct chunk, numpy per token."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from urdutc.features.chunks import Integers, slots_of
from urdutc.features.encoder import Encoded, Encoder, GrowingArray, spans
from urdutc.features.subwords import subwords
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor

# The cache starts afresh after a batch that takes it past either limit.
MOST_CHUNKS = 120_000
LONGEST_CHUNK = 300
_SLOT_BITS = 19
_FREE, _CROWDED = -1, -2


@dataclass(frozen=True)
class Matches:
    """Each occurrence of a term in a batch. A pair is at its first token."""

    encoded: Encoded
    token: Integers
    column: Integers
    marker_share: NDArray[np.float64]  # of each text's chunks


class _KeyTable:
    """Sorted keys behind a hash table. Only a slot that several keys share costs a binary search."""

    def __init__(self, keys: Integers) -> None:
        self._keys = keys
        self._places = np.full(1 << _SLOT_BITS if len(keys) else 0, _FREE, np.int32)
        slots, places = slots_of(keys, _SLOT_BITS), np.arange(len(keys))
        self._places[slots] = places
        self._places[slots[self._places[slots] != places]] = _CROWDED

    def find(self, wanted: Integers) -> tuple[Integers, Integers]:
        """Which of `wanted` are keys, and their places among the keys."""
        places = self._places.take(slots_of(wanted, _SLOT_BITS))
        at = np.flatnonzero(places != _FREE)
        places, wanted = places[at].astype(np.int64), wanted[at]
        crowded = np.flatnonzero(places == _CROWDED)
        places[crowded] = self._keys.searchsorted(wanted[crowded])
        found = self._keys.take(places, mode="clip") == wanted
        return at[found], places[found]


class Matcher:
    """Remembers what it found for each chunk and word. Not safe for two threads at once."""

    def __init__(self, preprocessor: Preprocessor, terms: Terms, markers: frozenset[str]) -> None:
        self._preprocessor = preprocessor
        self._terms = terms
        self._markers = markers
        self._positions = dict(zip(terms.words, range(len(terms.words)), strict=True))
        self._single_column = np.full(len(terms.words) + 1, -1)  # the last is for position -1, an unknown word
        self._single_column[terms.singles] = np.arange(len(terms.singles))
        self._pairs = _KeyTable(terms.pairs)
        self._subwords = _KeyTable(terms.subwords)
        self._forget()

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
        if len(self._encoder.chunks) > MOST_CHUNKS or longest > LONGEST_CHUNK:
            self._forget()
        return matches

    def _match(self, texts: list[str]) -> Matches:
        terms = self._terms
        encoded = self._encoder.encode(texts)
        self._learn(encoded)
        position = self._position.rows.take(encoded.word)
        single = self._single_column[position]
        tokens = [np.flatnonzero(single >= 0)]
        columns = [single[tokens[0]]]
        if len(terms.pairs):
            keys = position[:-1] * len(terms.words) + position[1:]
            at, places = self._pairs.find(keys)
            real = (position[at + 1] >= 0) & (encoded.text[at] == encoded.text[at + 1])
            tokens.append(at[real])
            columns.append(places[real] + len(terms.singles))
        if len(terms.subwords):
            counts = self._subword_count.rows[encoded.word]
            tokens.append(np.repeat(np.arange(len(counts)), counts))
            columns.append(self._subword_columns.rows[spans(self._subword_start.rows[encoded.word], counts)])
        per_text = encoded.chunks.per_text
        markers = np.flatnonzero(self._is_marker.rows.take(encoded.chunks.number))
        share = np.diff(markers.searchsorted(np.cumsum(per_text)), prepend=0) / np.maximum(per_text, 1)
        return Matches(encoded, np.concatenate(tokens), np.concatenate(columns), share)

    def _learn(self, encoded: Encoded) -> None:
        terms = self._terms
        self._is_marker.extend(list(map(self._markers.__contains__, encoded.new_chunks)))
        self._position.extend(list(map(self._positions.get, encoded.new_words, repeat(-1))))
        if len(terms.subwords) and encoded.new_words:
            owners, keys = subwords(encoded.new_words)
            found, places = self._subwords.find(keys)
            counts = np.bincount(owners[found], minlength=len(encoded.new_words))
            self._subword_start.extend(len(self._subword_columns.rows) + np.cumsum(counts) - counts)
            self._subword_count.extend(counts)
            first_column = len(terms.singles) + len(terms.pairs)
            self._subword_columns.extend(places[np.argsort(owners[found], kind="stable")] + first_column)
