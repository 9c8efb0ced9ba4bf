"""Fixed phrases that many documents share, and that a classifier could use instead of their subject."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from urdutc.documents import Document

_WINDOW = 6  # words; common expressions are shorter than this
_LEAST_DOCUMENTS, _LEAST_SHARE = 5, 0.02
_SAME_PHRASE = 0.8  # a phrase is extended by a word if this share of its documents have that word next to it
_ELSEWHERE = 0.1  # a phrase reveals a label or outlet if its rate elsewhere is at most this share of its rate there
_MOST_PHRASES = 15


@dataclass(frozen=True)
class Phrase:
    text: str
    documents: int
    gives_away: dict[str, str]  # maps "label" or "outlet" to the value that the phrase reveals


def find_boilerplate(documents: Sequence[Document]) -> list[Phrase]:
    words = [document.full_text.split() for document in documents]
    flat = list(chain.from_iterable(words))
    if len(flat) < _WINDOW:
        return []
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(word, len(numbers) + 1) for word in flat], np.uint64)
    owner = np.repeat(np.arange(len(words)), list(map(len, words)))
    keys = np.zeros(len(flat) - _WINDOW + 1, np.uint64)
    for offset in range(_WINDOW):
        keys = keys * np.uint64(0x100000001B3) + codes[offset : offset + len(keys)]
    starts = np.flatnonzero(owner[: len(keys)] == owner[_WINDOW - 1 :])
    starts = starts[np.argsort(keys[starts], kind="stable")]
    repeated = (keys[starts][1:] == keys[starts][:-1]) & (owner[starts][1:] == owner[starts][:-1])
    starts = np.delete(starts, np.flatnonzero(repeated) + 1)  # count each window once per document
    _, firsts, counts = np.unique(keys[starts], return_index=True, return_counts=True)

    def next_word(places: np.ndarray, offset: int) -> str | None:
        near = places + offset
        near = near[(near >= 0) & (near < len(flat)) & (owner[near.clip(0, len(flat) - 1)] == owner[places])]
        word, count = next(iter(Counter(flat[place] for place in near.tolist()).most_common(1)), (None, 0))
        return word if count >= _SAME_PHRASE * len(places) else None

    phrases: list[Phrase] = []
    covered = np.zeros(len(flat), bool)
    common = np.flatnonzero(counts >= max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(documents)))
    for window in common[np.argsort(-counts[common], kind="stable")]:
        places = starts[firsts[window] : firsts[window] + counts[window]]
        if (covered[places] | covered[places + _WINDOW - 1]).mean() > 0.5:
            continue
        phrase, first = flat[places[0] : places[0] + _WINDOW], 0
        while word := next_word(places, first - 1):
            phrase, first = [word, *phrase], first - 1
        while word := next_word(places, first + len(phrase)):
            phrase.append(word)
        covered[(places[:, None] + np.arange(first, first + len(phrase))).clip(0, len(flat) - 1)] = True
        phrases.append(Phrase(" ".join(phrase), len(places), _gives_away(documents, owner[places].tolist())))
        if len(phrases) == _MOST_PHRASES:
            break
    return phrases


def _gives_away(documents: Sequence[Document], holders: list[int]) -> dict[str, str]:
    found = {}
    columns = {"label": [d.label for d in documents], "outlet": [d.meta.get("outlet") for d in documents]}
    for name, values in columns.items():
        [(value, inside)] = Counter(str(values[place] or "") for place in holders).most_common(1)
        size = sum(str(other or "") == value for other in values)
        if (
            value
            and size < len(values)
            and (len(holders) - inside) / (len(values) - size) <= _ELSEWHERE * inside / size
        ):
            found[name] = value
    return found
