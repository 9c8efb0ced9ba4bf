"""The second step of prediction: a matrix of scores, texts by labels, and which texts can't be scored."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats, Integers, spans, sums_of_runs
from urdutc.features.encoder import batches
from urdutc.model.common_chunks import CommonChunks
from urdutc.model.matching import Matcher, Matches
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import EMPTY, NO_KNOWN_WORDS
from urdutc.model.term_vectors import TermVectors, one_vector, term_vectors
from urdutc.text.language import PLAINLY_URDU, LanguageCheck
from urdutc.text.preprocessor import analyzer_of
from urdutc.text.tokenize import PIECE_CHARACTERS

_BATCH_BYTES = 24 << 20
_BLOCK, _BLOCKS_AT_ONCE = 16, 256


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
        self._language = LanguageCheck(parameters.language_rules, lexicon, common.packed_evidence if common else None)
        self.matcher = Matcher(parameters.preprocessor, parameters.terms, self._language.markers, common)
        self._lock = threading.Lock()
        # Once glibc has freed so large a block, it keeps a batch's memory for the next: a fifth of the time.
        np.empty(_BATCH_BYTES, np.uint8)

    def score(self, texts: list[str]) -> Scores:
        margins = np.empty((len(texts), len(self.parameters.labels)))
        known_terms = np.empty(len(texts), np.int64)
        declined: dict[int, str] = {}
        for batch in batches(texts):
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

    @cached_property
    def _weights_by_term(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(self.parameters.weights.T)

    def _margins(self, vectors: TermVectors) -> Floats:
        """Each text's entries are padded to whole blocks, and each block is one product. With a single product, the
        order of adding, and so the last digits, would depend on the rest of the batch.
        """
        sizes = vectors.terms_per_text
        blocks = -(-sizes // _BLOCK)
        places = spans(_BLOCK * (np.cumsum(blocks) - blocks), sizes)
        columns, values = np.zeros((blocks.sum(), _BLOCK), np.int64), np.zeros((blocks.sum(), 1, _BLOCK))
        columns.ravel()[places], values.ravel()[places] = vectors.columns, vectors.values
        products = np.empty((len(columns), 1, len(self.parameters.labels)))
        for start in range(0, len(columns), _BLOCKS_AT_ONCE):
            part = slice(start, start + _BLOCKS_AT_ONCE)
            products[part] = values[part] @ self._weights_by_term.take(columns[part], axis=0).astype(np.float64)
        return sums_of_runs(products[:, 0], blocks) + self.parameters.bias

    def _declined(self, texts: list[str], marker_share: Floats, known_terms: Integers) -> dict[int, str]:
        declined = {
            place: NO_KNOWN_WORDS if any(map(str.isalnum, texts[place])) else EMPTY
            for place in np.flatnonzero(known_terms == 0).tolist()
        }
        if self._language.rules:
            doubtful = np.flatnonzero(marker_share < PLAINLY_URDU).tolist()
            declined.update((place, reason) for place in doubtful if (reason := self._language.objection(texts[place])))
        return declined
