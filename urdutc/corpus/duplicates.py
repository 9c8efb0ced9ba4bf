"""Near-duplicates in linear time: MinHash bands propose pairs, and the exact Jaccard index decides."""

import zlib
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from urdutc.documents import Document
from urdutc.text.preprocessor import Preprocessor

SHINGLE_WORDS = 5
THRESHOLD = 0.5
# A pair at the threshold shares a band with probability 1 - (1 - 0.5^3)^40 = 99.5%.
_BANDS, _ROWS = 40, 3
_NEIGHBOURS = 3  # each text is compared with the next few texts in its bucket, however full the bucket is
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values = values * _MULTIPLIER
    return (values ^ (values >> np.uint64(31))) * _MULTIPLIER


def _shingles(texts: Sequence[str]) -> list[NDArray[np.uint64]]:
    """The distinct hashed shingles of each text. A short text is one shingle, and an empty one has none."""
    tokens = list(map(Preprocessor(stopwords="none"), texts))
    padded = [words + [""] * (SHINGLE_WORDS - len(words)) if words else words for words in tokens]
    codes = {word: zlib.crc32(word.encode()) + 1 for word in set(chain.from_iterable(padded))}
    flat = np.array([*map(codes.__getitem__, chain.from_iterable(padded)), *[0] * SHINGLE_WORDS], np.uint64)
    hashes = np.zeros(len(flat) - SHINGLE_WORDS, np.uint64)
    for offset in range(SHINGLE_WORDS):
        hashes = _mix(hashes + flat[offset : offset + len(hashes)])
    ends = np.cumsum([len(words) for words in padded])
    return [
        np.unique(hashes[end - len(words) : end - SHINGLE_WORDS + 1] if words else hashes[:0])
        for end, words in zip(ends, padded, strict=True)
    ]


def _candidates(shingles: list[NDArray[np.uint64]]) -> NDArray[np.int64]:
    present = np.flatnonzero([len(hashes) for hashes in shingles])
    if not len(present):
        return np.empty((0, 2), np.int64)
    flat = np.concatenate(shingles)
    starts = np.cumsum([0] + [len(hashes) for hashes in shingles])[present]
    multipliers = _mix(np.arange(1, _BANDS * _ROWS + 1, dtype=np.uint64)) | np.uint64(1)
    pairs = []
    for band in multipliers.reshape(_BANDS, _ROWS):
        key = np.zeros(len(present), np.uint64)
        for multiplier in band:
            key = _mix(key + np.minimum.reduceat(flat * multiplier, starts))
        order = np.argsort(key, kind="stable")
        key, members = key[order], present[order]
        for gap in range(1, _NEIGHBOURS + 1):
            same = key[gap:] == key[:-gap]
            pairs.append(members[:-gap][same] * len(shingles) + members[gap:][same])
    return np.column_stack(np.divmod(np.unique(np.concatenate(pairs)), len(shingles)))


def duplicate_groups(texts: Sequence[str]) -> list[list[int]]:
    """Return the groups of near-duplicates, each as a list of two or more positions in `texts`.

    Two texts are also in one group if they are linked only through other texts.
    """
    shingles = _shingles(texts)
    leader = list(range(len(texts)))

    def find(position: int) -> int:
        while leader[position] != position:
            grandparent = leader[leader[position]]
            leader[position] = grandparent  # union-find with path halving
            position = grandparent
        return position

    for first, second in _candidates(shingles).tolist():
        a, b = sorted((find(first), find(second)))
        if a != b:
            shared = len(np.intersect1d(shingles[first], shingles[second], assume_unique=True))
            if shared >= THRESHOLD * (len(shingles[first]) + len(shingles[second]) - shared):
                leader[b] = a
    groups: dict[int, list[int]] = {}
    for position in range(len(texts)):
        groups.setdefault(find(position), []).append(position)
    return [group for group in groups.values() if len(group) > 1]


def has_two_labels(documents: Sequence[Document], group: list[int]) -> bool:
    return len({documents[position].label for position in group} - {None}) > 1


def remove_duplicates(documents: Sequence[Document]) -> tuple[list[Document], dict[str, int]]:
    """Return the documents without duplicates, and how many were dropped for each reason.

    The first labelled document of each group is kept. If the labels in a group differ, the whole group is dropped.
    """
    repeats: set[int] = set()
    conflicts: set[int] = set()
    for group in duplicate_groups([document.full_text for document in documents]):
        if has_two_labels(documents, group):
            conflicts.update(group)
        else:
            repeats.update(sorted(group, key=lambda position: documents[position].label is None)[1:])
    kept = [
        document for position, document in enumerate(documents) if position not in repeats and position not in conflicts
    ]
    return kept, {"near-duplicate": len(repeats), "duplicate with two labels": len(conflicts)}
