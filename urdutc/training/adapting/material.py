"""The data for building on a base: the examples and ordinary stories, as vectors over the old and the new terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.errors import Progress, ignore
from urdutc.features.arrays import Floats, Integers
from urdutc.features.counting import count_all_terms, count_known_terms
from urdutc.features.lookup import TermLookup
from urdutc.features.terms import merged
from urdutc.features.weighting import weigh_matrix
from urdutc.features.word_vectors import shipped_vectors
from urdutc.model.parameters import Parameters
from urdutc.text.preprocessor import analyzer_of
from urdutc.training.word_prior import tag_hints, topic_hints

_MOST_NEW_TERMS = 40_000
_NEW_SCALE_PERCENTILE = 25


def with_terms_of(base: Parameters, texts: Sequence[str], drop_numbers: bool) -> Parameters:
    """Add the texts' new terms to the base, with zero weights. Pairs and subwords are added only if it has some."""
    has_pairs, has_subwords = len(base.terms.pairs) > 0, len(base.terms.subwords) > 0
    found, counts = count_all_terms(texts, base.preprocessor, has_pairs, has_subwords, drop_numbers)
    terms, (old, of_texts) = merged([base.terms, found])
    is_new = ~np.isin(of_texts, old)
    most_common_first = np.argsort(-counts.getnnz(axis=0)[is_new], kind="stable")
    kept = np.union1d(old, of_texts[is_new][most_common_first[:_MOST_NEW_TERMS]])
    old = kept.searchsorted(old)
    # With tfidf, a new term lowers the values of a text's other terms. A low scale keeps that effect small.
    scale = np.full(len(kept), np.percentile(base.scale, _NEW_SCALE_PERCENTILE, method="lower"), np.float32)
    weights = np.zeros((len(base.labels), len(kept)), np.float32)
    scale[old], weights[:, old] = base.scale, base.weights
    return replace(base, terms=terms.subset(kept), scale=scale, weights=weights, analyzed_chunks=None)


@dataclass(frozen=True)
class WordSpace:
    """The word vectors of a model's terms."""

    columns: Integers  # the terms that have a vector
    vectors: Floats  # (columns, dimensions)
    by_topic: Floats  # (columns, ready topics): each word's weights in the ready model `topics`
    by_tag: Floats  # (columns, ready tags and places)

    @classmethod
    def of(cls, parameters: Parameters) -> "WordSpace":
        analyzer, shipped, terms = analyzer_of(parameters.preprocessor), shipped_vectors(), parameters.terms
        known = (shipped.stems if analyzer.stems else shipped.forms) if analyzer.is_urdu else {}
        rows = np.array([known.get(terms.words[position], -1) for position in terms.singles], np.int64)
        columns = np.flatnonzero(rows >= 0)
        leaning, emphasis = topic_hints()
        rows = rows[columns]
        return cls(columns, shipped.matrix[rows], leaning[rows] * emphasis[rows, None], tag_hints()[rows])

    @cached_property
    def unit_vectors(self) -> Floats:
        return self.vectors / np.linalg.norm(self.vectors, axis=1, keepdims=True)


@dataclass(frozen=True)
class Material:
    """The rows to learn from: first the examples, then the user's unlabelled texts, and then the stand-ins."""

    vectors: Any  # sparse, (rows, terms)
    sharpness: Floats  # (rows,): the calibration's factor from margins to logits
    main: Integers  # (examples,): each example's main label
    membership: NDArray[np.bool_]  # (examples, labels)
    unlabelled: int
    words: WordSpace
    progress: Progress = ignore

    def one_by_one(self, labels: list[int]) -> Iterator[int]:
        """Yield each label, and report the progress. The total includes one more step, for the corrections."""
        for done, label in enumerate(labels):
            self.progress(done, len(labels) + 1)
            yield label
        self.progress(len(labels), len(labels) + 1)

    @classmethod
    def of(
        cls,
        parameters: Parameters,
        texts: Sequence[str],
        main: Integers,
        membership: NDArray[np.bool_],
        unlabelled: int,
    ) -> "Material":
        counts = count_known_terms(texts, parameters.preprocessor, TermLookup(parameters.terms))
        vectors = weigh_matrix(parameters.weighting, counts, parameters.scale)
        sharpness = parameters.calibration.factor(counts.getnnz(axis=1))
        return cls(vectors, sharpness, main, membership, unlabelled, WordSpace.of(parameters))

    @property
    def examples(self) -> int:
        return len(self.main)

    @property
    def rows(self) -> int:
        return self.vectors.shape[0]

    def of_rows(self, is_kept: NDArray[np.bool_]) -> "Material":
        examples, unlabelled, _ = np.split(is_kept, [self.examples, self.examples + self.unlabelled])
        return replace(
            self,
            vectors=self.vectors[is_kept],
            sharpness=self.sharpness[is_kept],
            main=self.main[examples],
            membership=self.membership[examples],
            unlabelled=int(unlabelled.sum()),
        )

    def logits(self, weights: NDArray[Any], bias: NDArray[Any]) -> Floats:
        """Return the logits, of shape (rows, labels). `weights` has the shape (labels, terms)."""
        return (self.vectors @ weights.T + bias) * self.sharpness[:, None]

    def by_kind(self, example: float, unlabelled: float, stand_in: float) -> Floats:
        """Return a value for each row, according to whether it is an example, an unlabelled text or a stand-in."""
        sizes = self.examples, self.unlabelled, self.rows - self.examples - self.unlabelled
        return np.repeat([example, unlabelled, stand_in], sizes).astype(float)
