"""Texts to a sparse matrix of term counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from urdutc.features.chunks import Integers
from urdutc.features.encoder import Encoder
from urdutc.features.subwords import subwords as find_subwords
from urdutc.features.terms import Terms
from urdutc.text.preprocessor import Preprocessor


def _tally(rows: Integers, keys: Integers, row_count: int) -> tuple[Integers, Any]:
    distinct, columns = np.unique(keys, return_inverse=True)
    ones = np.ones(len(rows), np.float32)
    # Through COO: scipy 1.13.0 doesn't add up repeated entries when it makes a CSR matrix directly.
    return distinct, sparse.coo_matrix((ones, (rows, columns)), (row_count, len(distinct))).tocsr()


def count_terms(
    texts: Sequence[str],
    preprocessor: Preprocessor,
    pairs: bool = False,
    subwords: bool = False,
    drop_numbers: bool = False,
) -> tuple[Terms, Any]:
    """Every term of the texts, and its count in each.

    Nothing is pruned or ordered by frequency, so no row's counts depend on another row: the matrix can be
    made once and then split into folds.
    """
    encoder = Encoder(preprocessor)
    encoded = encoder.encode(texts)
    words = sorted(word for word in encoder.words if not (drop_numbers and word[0].isdigit()))
    position = np.full(len(encoder.words), -1)
    position[[encoder.words[word] for word in words]] = np.arange(len(words))

    word = position[encoded.word]
    singles, counts = _tally(encoded.text[word >= 0], word[word >= 0], len(texts))
    blocks = [counts]
    pair_keys = subword_keys = np.empty(0, np.int64)
    if pairs:
        first, second = word[:-1], word[1:]
        found = (encoded.text[:-1] == encoded.text[1:]) & (first >= 0) & (second >= 0)
        pair_keys, block = _tally(encoded.text[1:][found], (first * len(words) + second)[found], len(texts))
        blocks.append(block)
    if subwords:
        subword_keys, spelling = _tally(*find_subwords(words), len(words))
        blocks.append(counts @ spelling)
    return Terms(words, singles, pair_keys, subword_keys), sparse.hstack(blocks, "csr").sorted_indices()
