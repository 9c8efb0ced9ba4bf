"""What is known about words before any example is seen: their vectors, and their weights in the ready models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from urdutc.documents import Document
from urdutc.features.arrays import Floats, Integers
from urdutc.features.terms import Terms
from urdutc.features.word_vectors import shipped_vectors
from urdutc.model.ready import READY_TAGGERS, ready_path
from urdutc.model.storage import read_model
from urdutc.plugins import Plugin
from urdutc.text.stem import own_stemmer
from urdutc.training.recipe import Recipe

_HINT_SHARE = 0.4  # the length of the topics' block and of the tags' block, relative to the word vectors' block
_OVERLAP_SAMPLE = 5000
_OVERLAP_BY_CHANCE = 0.01


@dataclass(frozen=True)
class WordPrior:
    columns: Integers  # the columns of the words that have a vector, in order
    scale: Floats  # (columns,): replaces the IDF, which a few examples can't estimate
    unknown_scale: float  # the scale of a word that has no vector
    rows: Integers  # (columns,): each word's row in the blocks
    # Pairs of a matrix (rows, dimensions) and the relative mean length that its features get.
    blocks: list[tuple[Floats, float]]


def _rows_by_word(recipe: Recipe) -> dict[str, int]:
    vectors = shipped_vectors()
    if isinstance(recipe.stem, Plugin):
        # If several forms have the same stem, the most common one comes last and wins.
        forms = sorted(vectors.forms, key=lambda form: vectors.frequency[vectors.forms[form]])
        return dict(zip(own_stemmer(recipe.stem)(forms), map(vectors.forms.__getitem__, forms), strict=True))
    return vectors.stems if recipe.stem else vectors.forms


def prior_words(recipe: Recipe) -> Sequence[str]:
    return list(_rows_by_word(recipe)) if recipe.vectors else []


def word_prior(terms: Terms, recipe: Recipe) -> WordPrior:
    """Return the prior for a dataset's terms.

    `terms` must be a whole vocabulary, where a word's position is its column.
    """
    vectors = shipped_vectors()
    known = _rows_by_word(recipe)
    row = np.array([known.get(word, -1) for word in terms.words])
    columns = np.flatnonzero(row >= 0)
    row = row[columns]
    scale, blocks = vectors.idf[row], [(vectors.matrix, 1.0)]
    if recipe.topic_hints:
        leaning, emphasis = topic_hints()
        scale *= emphasis[row]
        blocks += [(leaning, _HINT_SHARE), (tag_hints(), _HINT_SHARE)]
    return WordPrior(columns, scale, float(vectors.idf.max()), row, blocks)


@cache
def topic_hints() -> tuple[Floats, Floats]:
    """For each row of the vectors, return its weights in the ready model `topics`, and its emphasis.

    The emphasis is how much the word says about any topic. The median word has 1.
    """
    weights = _ready_weights("topics")
    weights = shipped_vectors().centred(weights - weights.mean(axis=1, keepdims=True))
    emphasis = np.linalg.norm(weights, axis=1) ** 0.5
    return weights / emphasis[:, None], emphasis / np.median(emphasis)


@cache
def tag_hints() -> Floats:
    """For each row of the vectors, return its weight for each label of the ready models `tags` and `places`."""
    return shipped_vectors().centred(np.hstack([_ready_weights(name) for name in READY_TAGGERS]))


def _ready_weights(name: str) -> Floats:
    """Return a ready model's word weights, with a row for each row of the vectors and a column for each label."""
    vectors, model = shipped_vectors(), read_model(ready_path(name))[0]
    words = [model.terms.words[position] for position in model.terms.singles]
    # Several spellings may share a row. Take the one with the largest weights: that is the stem, which the model was
    # trained on.
    order = np.argsort(np.linalg.norm(model.weights[:, : len(words)], axis=0), kind="stable")
    column_of_row = {vectors.stems[words[column]]: column for column in order if words[column] in vectors.stems}
    weights = np.zeros((len(vectors.steps), len(model.labels)))
    weights[list(column_of_row)] = model.weights[:, list(column_of_row.values())].T
    return weights


def overlap_warning(documents: Sequence[Document]) -> str | None:
    """Return a warning if the word vectors learned from some of these documents, which can inflate the scores."""
    sample = documents[:: math.ceil(len(documents) / _OVERLAP_SAMPLE)]
    found = shipped_vectors().were_learned_from([document.full_text for document in sample])
    if found.sum() < 2 or found.mean() < _OVERLAP_BY_CHANCE:
        return None
    return (
        f"About {found.mean():.0%} of these documents are in the text that the word vectors were learned from, so "
        "scores on them may be higher than on new text. The vectors saw no labels, but the topic hints may have."
    )
