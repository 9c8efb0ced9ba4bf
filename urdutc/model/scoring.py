"""The second step of prediction: a matrix of scores, texts by labels, and which texts can't be scored."""

import threading
from collections.abc import Iterator
from itertools import repeat
from operator import contains
from typing import NamedTuple

import numpy as np

from urdutc.features.arrays import Floats, Integers
from urdutc.model.matching import Matcher, Matches
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import EMPTY, NO_KNOWN_WORDS
from urdutc.model.term_vectors import TermVectors, term_vectors
from urdutc.text.language import PLAINLY_URDU, LanguageCheck
from urdutc.text.preprocessor import analyzer_of

_BATCH_CHARACTERS = 300_000  # keeps a batch's arrays in the processor's cache


class Scores(NamedTuple):
    margins: Floats  # (texts, labels)
    known_terms: Integers  # how many of the model's terms each text has
    declined: dict[int, str]  # a text's place, to the reason that its margins mean nothing


class TextScorer:
    """It can be shared between threads."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self._language = LanguageCheck(parameters.language_rules, analyzer_of(parameters.preprocessor).lexicon)
        self.matcher = Matcher(parameters.preprocessor, parameters.terms, self._language.markers)
        self._lock = threading.Lock()

    def score(self, texts: list[str]) -> Scores:
        margins = np.empty((len(texts), len(self.parameters.labels)))
        known_terms = np.empty(len(texts), np.int64)
        declined: dict[int, str] = {}
        for batch in _batches(texts):
            scores = self.trace(texts[batch])[2]
            margins[batch], known_terms[batch] = scores.margins, scores.known_terms
            declined.update((batch.start + place, reason) for place, reason in scores.declined.items())
        return Scores(margins, known_terms, declined)

    def trace(self, texts: list[str]) -> tuple[Matches, TermVectors, Scores]:
        """One batch's scores, with the steps that led to them."""
        with self._lock:
            matches = self.matcher.match(texts)
        vectors = term_vectors(matches, self.parameters)
        known_terms = vectors.terms_per_text
        return (
            matches,
            vectors,
            Scores(self._margins(vectors), known_terms, self._declined(texts, matches, known_terms)),
        )

    def _margins(self, vectors: TermVectors) -> Floats:
        sums = [
            np.bincount(vectors.rows, vectors.values * weights.take(vectors.columns), vectors.texts)
            for weights in self.parameters.weights
        ]
        return np.column_stack(sums).astype(np.float64, copy=False) + self.parameters.bias

    def _declined(self, texts: list[str], matches: Matches, known_terms: Integers) -> dict[int, str]:
        declined = {
            place: NO_KNOWN_WORDS if any(map(str.isalnum, texts[place])) else EMPTY
            for place in np.flatnonzero(known_terms == 0).tolist()
        }
        if self._language.rules:
            has_holes = np.fromiter(map(contains, texts, repeat("\0")), bool, len(texts))  # as PDFs give for a glyph
            doubtful = np.flatnonzero((matches.marker_share < PLAINLY_URDU) | has_holes).tolist()
            declined.update((place, reason) for place in doubtful if (reason := self._language.objection(texts[place])))
        return declined


def _batches(texts: list[str]) -> Iterator[slice]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS or end == len(texts):
            yield slice(start, end)
            start, size = end, 0
