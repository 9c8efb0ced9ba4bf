"""Finds a model's terms in texts.

Prediction spends most of its time here. So Python code runs only once for each distinct chunk (a piece of text between
spaces or separators), and numpy does the work for each token.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats, GrowingArray, Integers, spans
from urdutc.features.encoder import Encoded, Encoder
from urdutc.features.lookup import TermLookup
from urdutc.features.terms import Terms
from urdutc.model.common_chunks import CommonChunks
from urdutc.model.quick_language import QuickLanguageTests
from urdutc.text.language import LanguageCheck
from urdutc.text.preprocessor import Preprocessor, analyzer_of
from urdutc.text.tokenize import in_pieces

# To limit its memory, the cache is emptied when it has too many chunks, or when it gets a very long one.
MOST_CHUNKS = 120_000
LONGEST_CHUNK = 300
# Loading the common chunks takes longer than analyzing a few texts. So it waits for a batch of this many characters.
_WORTH_UNPACKING = 20_000


@dataclass(frozen=True)
class Matches:
    """The occurrences of terms in a batch.

    `token` and `column` have an entry for each. A pair is at its first token.
    """

    encoded: Encoded
    position: Integers  # for each token, its index in the model's words, or -1
    token: Integers
    column: Integers
    plainness: Floats  # the mean over each text's chunks; see `LanguageCheck.plainness`
    is_doubtful: NDArray[np.bool_]  # true for each text that needs the full language check


class Matcher:
    """Finds terms, and caches what it found for each chunk and word. Two threads must not use it at once."""

    def __init__(
        self,
        preprocessor: Preprocessor,
        terms: Terms,
        language: LanguageCheck,
        common: CommonChunks | None = None,
    ) -> None:
        self._preprocessor, self._prepare = preprocessor, analyzer_of(preprocessor).prepare
        self._lookup = TermLookup(terms)
        self._has_subwords = len(terms.subwords) > 0
        self._language = language
        self._common = None if self._has_subwords else common
        self._forget()

    @property
    def cached_chunks(self) -> int:
        return len(self._encoder.chunks)

    def _forget(self, common: CommonChunks | None = None) -> None:
        words = common.words if common else []
        self._encoder = Encoder(self._preprocessor, common.analyzed if common else None, len(words))
        self._tests = QuickLanguageTests(self._language, common)
        self._position = GrowingArray(np.int64)  # this and the next two are indexed by word number
        self._subword_start = GrowingArray(np.int64)
        self._subword_count = GrowingArray(np.int64)
        self._subword_columns = GrowingArray(np.int64)
        if common:
            self._position.extend(self._lookup.positions(words))
        self._unused_common = None if common else self._common

    def match(self, texts: list[str]) -> Matches:
        return self._match_prepared(list(map(self._prepare, texts)))

    def count_in_long(self, text: str) -> tuple[Integers, bool]:
        """Return how often each term occurs, and whether the text needs the full language check.

        The text is read piece by piece, to limit the memory.
        """
        counts = np.zeros(len(self._lookup.terms), np.int64)
        last, total, chunks = np.empty(0, np.int64), 0, 0
        for piece in in_pieces(self._prepare(text)):
            matches = self._match_prepared([piece])
            seam = np.concatenate([last, matches.position[:1]])
            across = self._lookup.pairs(np.zeros_like(seam), seam)[1]
            counts += np.bincount(np.concatenate([matches.column, across]), minlength=len(counts))
            last = np.concatenate([last, matches.position[-1:]])[-1:]
            size = len(matches.encoded.tokens_per_chunk)
            total, chunks = total + round(size * matches.plainness[0]), chunks + size
        return counts, bool(self._language.rules) and total < chunks

    def _match_prepared(self, texts: list[str]) -> Matches:
        try:
            if self._unused_common and sum(map(len, texts)) >= _WORTH_UNPACKING:
                self._forget(self._unused_common)
            matches = self._match(texts)
        except BaseException:  # an interruption may have left the caches inconsistent
            self._forget()
            raise
        longest = max(map(len, matches.encoded.new_chunks), default=0)
        if self.cached_chunks > MOST_CHUNKS or longest > LONGEST_CHUNK:
            self._forget()
        return matches

    def _match(self, texts: list[str]) -> Matches:
        encoded = self._encoder.encode_prepared(texts)
        self._learn(encoded)
        position = self._position.rows.take(encoded.word)
        tokens, columns = self._lookup.words_and_pairs(encoded.text, position)
        if self._has_subwords:
            counts = self._subword_count.rows[encoded.word]
            places = spans(self._subword_start.rows[encoded.word], counts)
            tokens = np.concatenate([tokens, np.repeat(np.arange(len(counts)), counts)])
            columns = np.concatenate([columns, self._subword_columns.rows[places]])
        plainness = self._tests.plainness(encoded.chunks)
        return Matches(encoded, position, tokens, columns, plainness, self._tests.doubtful(encoded.chunks, plainness))

    def _learn(self, encoded: Encoded) -> None:
        self._tests.add(encoded.new_chunks)
        self._position.extend(self._lookup.positions(encoded.new_words))
        if self._has_subwords and encoded.new_words:
            owners, columns = self._lookup.subwords(encoded.new_words)
            counts = np.bincount(owners, minlength=len(encoded.new_words))
            self._subword_start.extend(len(self._subword_columns.rows) + np.cumsum(counts) - counts)
            self._subword_count.extend(counts)
            self._subword_columns.extend(columns)
