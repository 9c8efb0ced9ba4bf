"""The second step of prediction: it scores each text for each label, and finds the texts that can't be scored."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from urdutc.features.arrays import Floats, Integers, spans, sums_of_runs
from urdutc.features.encoder import batches
from urdutc.features.terms import merged
from urdutc.model.common_chunks import CommonChunks
from urdutc.model.matching import Matcher, Matches
from urdutc.model.parameters import Parameters
from urdutc.model.prediction import EMPTY, NO_KNOWN_WORDS
from urdutc.model.term_vectors import TermCounts, TermVectors
from urdutc.text.language import LanguageCheck
from urdutc.text.preprocessor import analyzer_of
from urdutc.text.tokenize import PIECE_CHARACTERS

_BATCH_BYTES = 24 << 20
_BLOCK, _BLOCKS_AT_ONCE = 16, 256


class Scores(NamedTuple):
    margins: Floats  # (texts, labels)
    known_terms: Integers  # how many of the model's terms each text has
    declined: dict[int, str]  # maps a declined text's index to the reason. Its margins mean nothing


def read_alike(first: Parameters, second: Parameters) -> bool:
    """True if two models find the same words in every text, and decline the same texts for their language."""
    states = [analyzer_of(parameters.preprocessor).state for parameters in (first, second)]
    return states[0] == states[1] and first.language_rules == second.language_rules


class Predictor:
    """Scores texts with one model, or with several that `read_alike`. It can be shared between threads."""

    def __init__(self, parameters: Parameters, *others: Parameters) -> None:
        self.parameters = parameters
        models = [parameters, *others]
        packed = next(filter(None, (model.analyzed_chunks for model in models)), None)
        common = CommonChunks(packed) if packed else None
        analyzer = analyzer_of(parameters.preprocessor)
        self.language = LanguageCheck(parameters.language_rules, analyzer.lexicon, analyzer.chunks)
        self._terms, self._weights = parameters.terms, [_Weights(parameters)]
        if others:
            self._terms, columns = merged([model.terms for model in models])
            self._weights = [
                _Weights(model, _inverse(own, len(self._terms))) for model, own in zip(models, columns, strict=True)
            ]
        self.matcher = Matcher(parameters.preprocessor, self._terms, self.language, common)
        self._lock = threading.Lock()
        # Allocate a large block and free it at once. After that, glibc keeps each batch's memory for the next batch
        # instead of returning it to the system. This saves a fifth of the time.
        np.empty(_BATCH_BYTES, np.uint8)

    def score(self, texts: list[str]) -> Scores:
        return self.score_each(texts)[0]

    def score_each(self, texts: list[str]) -> list[Scores]:
        """Return the scores of each model."""
        wholes = [
            Scores(np.empty((len(texts), len(weights.parameters.labels))), np.empty(len(texts), np.int64), {})
            for weights in self._weights
        ]
        for batch in batches(texts):
            counts, is_doubtful = self._count(texts[batch])
            objections = self._objections(texts[batch], is_doubtful)
            for weights, whole in zip(self._weights, wholes, strict=True):
                scores = weights.scores(texts[batch], weights.vectors(counts), objections)
                whole.margins[batch], whole.known_terms[batch] = scores.margins, scores.known_terms
                whole.declined.update((batch.start + place, reason) for place, reason in scores.declined.items())
        return wholes

    def objections(self, texts: list[str]) -> dict[int, str]:
        """Run only the language check. Return a map from each declined text's index to the reason."""
        found: dict[int, str] = {}
        for batch in batches(texts):
            objections = self._objections(texts[batch], self._count(texts[batch])[1])
            found |= {batch.start + place: reason for place, reason in objections.items()}
        return found

    def trace(self, texts: list[str]) -> tuple[Matches, TermVectors, Scores]:
        """Score one batch with a single model. Return the matches and the term vectors too, for an explanation."""
        [weights] = self._weights
        with self._lock:
            matches = self.matcher.match(texts)
        vectors = weights.vectors(TermCounts.of(matches, len(self._terms)))
        return matches, vectors, weights.scores(texts, vectors, self._objections(texts, matches.is_doubtful))

    def _count(self, batch: list[str]) -> tuple[TermCounts, NDArray[np.bool_]]:
        with self._lock:
            if len(batch[0]) > PIECE_CHARACTERS:
                counts, is_doubtful = self.matcher.count_in_long(batch[0])
                return TermCounts.of_one_text(counts), np.array([is_doubtful])
            matches = self.matcher.match(batch)
        return TermCounts.of(matches, len(self._terms)), matches.is_doubtful

    def _objections(self, texts: list[str], is_doubtful: NDArray[np.bool_]) -> dict[int, str]:
        doubtful = np.flatnonzero(is_doubtful).tolist()
        return {place: reason for place in doubtful if (reason := self.language.objection(texts[place]))}


def _inverse(columns: Integers, size: int) -> Integers:
    inverse = np.full(size, -1)
    inverse[columns] = np.arange(len(columns))
    return inverse


class _Weights:
    """Scores texts with one model's weights.

    If several models share the counting, `own_column` maps each shared term to this model's column, or to -1.
    """

    def __init__(self, parameters: Parameters, own_column: Integers | None = None) -> None:
        self.parameters, self._own_column = parameters, own_column
        # A tagger has many labels, and its weights are rounded already. Single precision halves its time.
        self._precision = np.float32 if parameters.tagging else np.float64

    def vectors(self, counts: TermCounts) -> TermVectors:
        if self._own_column is not None:
            counts = counts.renumbered(self._own_column)
        return counts.weighed(self.parameters)

    def scores(self, texts: list[str], vectors: TermVectors, objections: dict[int, str]) -> Scores:
        known_terms = vectors.terms_per_text
        unknown = {
            place: NO_KNOWN_WORDS if any(map(str.isalnum, texts[place])) else EMPTY
            for place in np.flatnonzero(known_terms == 0).tolist()
        }
        return Scores(self._margins(vectors), known_terms, unknown | objections)

    @cached_property
    def _by_term(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(self.parameters.weights.T)

    def _margins(self, vectors: TermVectors) -> Floats:
        """Multiply the term vectors by the weights, and add the bias.

        Each text's entries are padded to whole blocks, and each block is multiplied separately. In one large product,
        the order of the additions would depend on the other texts in the batch, and so would the last digits.
        """
        sizes = vectors.terms_per_text
        blocks = (sizes + _BLOCK - 1) // _BLOCK  # rounded up
        places = spans(_BLOCK * (np.cumsum(blocks) - blocks), sizes)
        columns = np.zeros((blocks.sum(), _BLOCK), np.int64)
        values = np.zeros((blocks.sum(), 1, _BLOCK), self._precision)
        columns.ravel()[places], values.ravel()[places] = vectors.columns, vectors.values
        products = np.empty((len(columns), 1, len(self.parameters.labels)), self._precision)
        for start in range(0, len(columns), _BLOCKS_AT_ONCE):
            part = slice(start, start + _BLOCKS_AT_ONCE)
            products[part] = values[part] @ self._by_term.take(columns[part], axis=0).astype(
                self._precision, copy=False
            )
        return sums_of_runs(products[:, 0], blocks) + self.parameters.bias
