"""Texts to a sparse matrix of term counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from urdutc.features.arrays import Integers
from urdutc.features.encoder import Encoded, Encoder
from urdutc.features.lookup import TermLookup
from urdutc.features.subwords import subwords as find_subwords
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor

_NONE = np.empty(0, np.int64)


def count_all_terms(
    texts: Sequence[str],
    preprocessor: Preprocessor,
    pairs: bool = False,
    subwords: bool = False,
    drop_numbers: bool = False,
    further_words: Sequence[str] = (),
) -> tuple[Terms, Any]:
    """Every term of the texts, and any `further_words`, with its count in each text.

    Nothing is pruned or ordered by frequency, so no row's counts depend on another row: the matrix can be
    made once and then split into folds.
    """
    encoded = Encoder(preprocessor).encode(texts)
    own_words = [word for word in encoded.new_words if not (drop_numbers and word[0].isdigit())]
    words = sorted({*own_words, *further_words})
    singles = np.arange(len(words))
    pair_keys = _all_pairs(encoded, TermLookup(Terms(words, singles, _NONE, _NONE))) if pairs else _NONE
    subword_keys = np.unique(find_subwords(own_words)[1]) if subwords else _NONE
    lookup = TermLookup(Terms(words, singles, pair_keys, subword_keys))
    return lookup.terms, _count(encoded, lookup)


def count_known_terms(texts: Sequence[str], preprocessor: Preprocessor, lookup: TermLookup) -> Any:
    return _count(Encoder(preprocessor).encode(texts), lookup)


def _all_pairs(encoded: Encoded, lookup: TermLookup) -> Integers:
    position = lookup.positions(encoded.new_words)[encoded.word]
    first, second = position[:-1], position[1:]
    found = (encoded.text[:-1] == encoded.text[1:]) & (first >= 0) & (second >= 0)
    return np.unique((first * len(lookup.terms.words) + second)[found])


def _count(encoded: Encoded, lookup: TermLookup) -> Any:
    """`encoded` is from a new encoder, whose new words are all its words."""
    words, shape = encoded.new_words, (len(encoded.chunks.per_text), len(lookup.terms))
    tokens, columns = lookup.words_and_pairs(encoded.text, lookup.positions(words)[encoded.word])
    counts = _tally(encoded.text[tokens], columns, shape)
    if len(lookup.terms.subwords):
        spelling = _tally(*lookup.subwords(words), (len(words), shape[1]))
        counts = counts + _tally(encoded.text, encoded.word, (shape[0], len(words))) @ spelling
    return counts.sorted_indices()


def _tally(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Any:
    # Through COO: scipy 1.13.0 doesn't add up repeated entries when it makes a CSR matrix directly.
    return sparse.coo_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()
