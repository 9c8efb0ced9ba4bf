"""The second step of prediction: a matrix of scores, texts by labels, and which texts can't be scored."""

import threading
from collections.abc import Iterator
from itertools import repeat
from operator import contains
from typing import NamedTuple

import numpy as np

from urdutc.features.arrays import Floats, Integers
from urdutc.model.common_chunks import CommonChunks
from urdutc.model.matching import Matcher, Matches
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import EMPTY, NO_KNOWN_WORDS
from urdutc.model.term_vectors import TermVectors, one_vector, term_vectors
from urdutc.text.language import PLAINLY_URDU, LanguageCheck
from urdutc.text.preprocessor import analyzer_of
from urdutc.text.tokenize import PIECE_CHARACTERS

_BATCH_CHARACTERS = 300_000  # keeps a batch's arrays in the processor's cache


class Scores(NamedTuple):
    margins: Floats  # (texts, labels)
    known_terms: Integers  # how many of the model's terms each text has
    declined: dict[int, str]  # a text's place, to the reason that its margins mean nothing


class TextScorer:
    """It can be shared between threads."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        common = CommonChunks(parameters.common_chunks) if parameters.common_chunks else None
        lexicon = analyzer_of(parameters.preprocessor).lexicon
        self._language = LanguageCheck(parameters.language_rules, lexicon, common.packed_evidence if common else dict)
        self.matcher = Matcher(parameters.preprocessor, parameters.terms, self._language.markers, common)
        self._lock = threading.Lock()

    def score(self, texts: list[str]) -> Scores:
        margins = np.empty((len(texts), len(self.parameters.labels)))
        known_terms = np.empty(len(texts), np.int64)
        declined: dict[int, str] = {}
        for batch in _batches(texts):
            is_long = len(texts[batch.start]) > PIECE_CHARACTERS
            scores = self._score_long(texts[batch.start]) if is_long else self.trace(texts[batch])[2]
            margins[batch], known_terms[batch] = scores.margins, scores.known_terms
            declined.update((batch.start + place, reason) for place, reason in scores.declined.items())
        return Scores(margins, known_terms, declined)

    def trace(self, texts: list[str]) -> tuple[Matches, TermVectors, Scores]:
        """One batch's scores, with the steps that led to them."""
        with self._lock:
            matches = self.matcher.match(texts)
        vectors = term_vectors(matches, self.parameters)
        return matches, vectors, self._scores(texts, vectors, matches.marker_share)

    def _score_long(self, text: str) -> Scores:
        with self._lock:
            counts, marker_share = self.matcher.count_in_long(text)
        return self._scores([text], one_vector(counts, self.parameters), np.array([marker_share]))

    def _scores(self, texts: list[str], vectors: TermVectors, marker_share: Floats) -> Scores:
        known_terms = vectors.terms_per_text
        return Scores(self._margins(vectors), known_terms, self._declined(texts, marker_share, known_terms))

    def _margins(self, vectors: TermVectors) -> Floats:
        """No matrix product: its order of adding, and so its last digits, would depend on the rest of the batch."""
        sums = np.zeros((len(vectors.starts) - 1, len(self.parameters.labels)))
        filled = np.flatnonzero(vectors.terms_per_text)
        starts = vectors.starts[filled]
        for label, weights in enumerate(self.parameters.weights if len(filled) else []):
            sums[filled, label] = np.add.reduceat(vectors.values * weights.take(vectors.columns), starts)
        return sums + self.parameters.bias

    def _declined(self, texts: list[str], marker_share: Floats, known_terms: Integers) -> dict[int, str]:
        declined = {
            place: NO_KNOWN_WORDS if any(map(str.isalnum, texts[place])) else EMPTY
            for place in np.flatnonzero(known_terms == 0).tolist()
        }
        if self._language.rules:
            has_holes = np.fromiter(map(contains, texts, repeat("\0")), bool, len(texts))  # as PDFs give for a glyph
            doubtful = np.flatnonzero((marker_share < PLAINLY_URDU) | has_holes).tolist()
            declined.update((place, reason) for place in doubtful if (reason := self._language.objection(texts[place])))
        return declined


def _batches(texts: list[str]) -> Iterator[slice]:
    """A text that is longer than a batch is alone in its own."""
    ends, start = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1), 0
    while start < len(texts):
        end = max(int(ends.searchsorted((ends[start - 1] if start else 0) + _BATCH_CHARACTERS)), start + 1)
        yield slice(start, end)
        start = end
