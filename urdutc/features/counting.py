"""Turns texts into a sparse matrix of term counts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from urdutc.features.arrays import Integers, distinct
from urdutc.features.encoder import Encoder, batches
from urdutc.features.lookup import TermLookup
from urdutc.features.subwords import subwords as find_subwords
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor

_NONE = np.empty(0, np.int64)


class _Tokens(NamedTuple):
    """`text` and `word` have an entry for each token: the index of its text, and its index in `words`."""

    text: Integers
    word: Integers
    words: list[str]
    texts: int


def count_all_terms(
    texts: Sequence[str],
    preprocessor: Preprocessor,
    pairs: bool = False,
    subwords: bool = False,
    drop_numbers: bool = False,
    further_words: Sequence[str] = (),
) -> tuple[Terms, Any]:
    """Return all the terms of the texts, plus any `further_words`, and each term's count in each text.

    Nothing is pruned or ordered by frequency, so no row's counts depend on another row: the matrix can be
    made once and then split into folds.
    """
    tokens = _tokens(texts, preprocessor)
    own_words = [word for word in tokens.words if not (drop_numbers and word[0].isdigit())]
    words = sorted({*own_words, *further_words})
    singles = np.arange(len(words))
    pair_keys = _all_pairs(tokens, TermLookup(Terms(words, singles, _NONE, _NONE))) if pairs else _NONE
    subword_keys = np.unique(find_subwords(own_words)[1]) if subwords else _NONE
    lookup = TermLookup(Terms(words, singles, pair_keys, subword_keys))
    return lookup.terms, _count(tokens, lookup)


def count_known_terms(texts: Sequence[str], preprocessor: Preprocessor, lookup: TermLookup) -> Any:
    return _count(_tokens(texts, preprocessor), lookup)


def _tokens(texts: Sequence[str], preprocessor: Preprocessor) -> _Tokens:
    encoder, text, word = Encoder(preprocessor), [_NONE], [_NONE]
    for batch in batches(texts):  # encoding them all at once would take about 30 bytes for each character
        encoded = encoder.encode(texts[batch])
        text.append(encoded.text + batch.start)
        word.append(encoded.word)
    return _Tokens(np.concatenate(text), np.concatenate(word), list(encoder.words), len(texts))


def _all_pairs(tokens: _Tokens, lookup: TermLookup) -> Integers:
    position = lookup.positions(tokens.words)[tokens.word]
    first, second = position[:-1], position[1:]
    found = (tokens.text[:-1] == tokens.text[1:]) & (first >= 0) & (second >= 0)
    return distinct((first * len(lookup.terms.words) + second)[found])


def _count(tokens: _Tokens, lookup: TermLookup) -> Any:
    words, shape = tokens.words, (tokens.texts, len(lookup.terms))
    places, columns = lookup.words_and_pairs(tokens.text, lookup.positions(words)[tokens.word])
    counts = _tally(tokens.text[places], columns, shape)
    if len(lookup.terms.subwords):
        spelling = _tally(*lookup.subwords(words), (len(words), shape[1]))
        counts = counts + _tally(tokens.text, tokens.word, (shape[0], len(words))) @ spelling
    return counts.sorted_indices()


def _tally(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Any:
    # Through COO: scipy 1.13.0 doesn't add up repeated entries when it makes a CSR matrix directly.
    return sparse.coo_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()
