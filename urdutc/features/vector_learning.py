"""Learns word vectors from unlabelled text: a truncated SVD of the positive PMI between stems that share a passage."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from urdutc.features.arrays import Integers
from urdutc.features.encoder import Encoder
from urdutc.features.fingerprints import fingerprints
from urdutc.features.word_vectors import STEPS_PER_UNIT, WordVectors
from urdutc.text.normalize import ASPIRATE, HEH
from urdutc.text.preprocessor import Preprocessor, analyzer_of

PASSAGE_TOKENS = 30
LEAST_PASSAGES = 4
DIMENSIONS = 128
_CONTEXT_POWER = 0.75
_LEAST_FORM_COUNT = 2


def learn_vectors(texts: Sequence[str], dimensions: int = DIMENSIONS) -> WordVectors:
    preprocessor = Preprocessor()
    stem = analyzer_of(preprocessor).stemmer
    encoded = Encoder(preprocessor).encode(texts)
    forms = encoded.new_words
    stems, stem_of_form = np.unique(np.array(stem(forms), object), return_inverse=True)
    is_word = np.array([not form[0].isdigit() for form in forms])[encoded.word]
    presence = _passages(encoded.text[is_word], stem_of_form[encoded.word[is_word]], len(stems))
    frequency = presence.getnnz(axis=0)
    kept = np.flatnonzero(frequency >= LEAST_PASSAGES)
    left, strengths, _ = randomized_svd(_positive_pmi(presence[:, kept]), dimensions, n_iter=4, random_state=0)

    stem_rows = {stems[place]: row for row, place in enumerate(kept)}
    counted = zip(forms, stems[stem_of_form], np.bincount(encoded.word).tolist(), strict=True)
    form_rows = {
        form: stem_rows[base] for form, base, count in counted if base in stem_rows and count >= _LEAST_FORM_COUNT
    }
    # Some keyboards and sites write ہ for ھ. Such a spelling shares the word's row, unless it is a separate word.
    misspelled = {form.replace(ASPIRATE, HEH): row for form, row in form_rows.items() if ASPIRATE in form}
    misspelled_stems = dict(zip(stem(list(misspelled)), misspelled.values(), strict=True))
    known = np.unique(fingerprints(texts))
    return WordVectors(
        dict(sorted((misspelled_stems | stem_rows).items())),
        dict(sorted((misspelled | stem_rows | form_rows).items())),
        presence.shape[0],
        np.rint(normalize(left * strengths) * STEPS_PER_UNIT).astype(np.int8),
        frequency[kept].astype(np.int32),
        np.diff(known[known >= 0], prepend=0).astype(np.uint32),
    )


def _passages(text: Integers, stem: Integers, stems: int) -> Any:
    """Return a matrix of passages by stems, with 1 where the passage has the stem. `text` and `stem` are per token."""
    position = np.arange(len(text)) - np.searchsorted(text, text)
    passage = np.cumsum(position % PASSAGE_TOKENS == 0) - 1
    presence = sparse.coo_matrix((np.ones(len(text), np.float32), (passage, stem)), (passage[-1] + 1, stems)).tocsr()
    presence.data[:] = 1
    return presence


def _positive_pmi(presence: Any) -> Any:
    shared = (presence.T @ presence).tocoo()
    others = shared.row != shared.col
    word, context, count = shared.row[others], shared.col[others], shared.data[others]
    totals = np.bincount(word, count, shared.shape[0])
    smoothed = totals**_CONTEXT_POWER
    pmi = np.log(count / totals[word] / (smoothed / smoothed.sum())[context]).astype(np.float32)
    return sparse.csr_matrix((pmi[pmi > 0], (word[pmi > 0], context[pmi > 0])), shared.shape)
