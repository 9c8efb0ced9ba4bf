"""Finding short phrases that reveal a label, and judging which are boilerplate and which belong to the topic."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from urdutc.documents import Document
from urdutc.text.cache import WordCache
from urdutc.text.normalize import normalize, strip_diacritics
from urdutc.text.word_lists import bundled_list

_LEAST_DOCUMENTS, _LEAST_SHARE = 10, 0.015
_LEAST_PURITY = 0.85  # this share of the documents with the phrase must have the label
_LEAST_LIFT = 4  # the phrase must be this many times as frequent with the label as with other labels
_MOST_PHRASES = 25
_PIECES = re.compile(r"[^\W\d_]+|[\d۔.:؟?!|()\[\]\n]")
Pair = tuple[str, str]


@dataclass(frozen=True)
class Giveaway:
    """A phrase that reveals a label.

    `signs` are the reasons to think that it is boilerplate. `is_furniture` means that it probably is: it has two or
    more signs, and it is rare in titles.
    """

    text: str
    documents: int
    label: str
    with_label: int
    signs: list[str]
    is_furniture: bool


def find_giveaways(documents: Sequence[Document]) -> list[Giveaway]:
    """Return the word pairs that reveal a label, with boilerplate first.

    Pairs are enough, because every longer phrase contains one.
    """
    corpus = _Corpus([document for document in documents if document.label])
    found = [corpus.judge(pair, label) for pair, label in corpus.candidates()]
    found.sort(key=lambda phrase: (not phrase.is_furniture, -phrase.documents, phrase.text))
    return found[: max(_MOST_PHRASES, sum(phrase.is_furniture for phrase in found))]


class _Corpus:
    def __init__(self, documents: Sequence[Document]) -> None:
        pieces_of = WordCache(lambda chunk: _PIECES.findall(strip_diacritics(normalize(chunk)).casefold()), 500_000)

        def pieces(text: str) -> list[str]:
            return [piece for line in text.split("\n") for chunk in [*line.split(), "\n"] for piece in pieces_of[chunk]]

        self._documents, self._sizes = documents, Counter(document.label for document in documents)
        self._stopwords = set(" ".join(bundled_list("stopwords")).split())
        self._texts = [["\n", *pieces(document.title), *pieces(document.text)] for document in documents]
        self._in_titles = Counter(pair for d in documents for pair in set(_pairs(pieces(d.title))))
        self._holders: dict[Pair, list[int]] = defaultdict(list)
        self._word_holders: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(self._texts):
            for pair in set(_pairs(text)):
                self._holders[pair].append(place)
            for word in set(text):
                self._word_holders[word].append(place)

    def candidates(self) -> Iterator[tuple[Pair, str]]:
        least = max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(self._documents))
        for pair, holders in self._holders.items():
            if len(holders) >= least and not set(pair) <= self._stopwords:
                [(label, inside)] = self._labels(holders).most_common(1)
                if inside >= _LEAST_PURITY * len(holders) and self._lift(holders, label) >= _LEAST_LIFT:
                    yield pair, label

    def judge(self, pair: Pair, label: str) -> Giveaway:
        holders = self._holders[pair]
        signs = {
            "its words say nothing of the label elsewhere": self._words_are_neutral(pair, label),
            "it stands apart from the sentences": self._stands_apart(pair),
            "some outlet with this label never has it": self._keeps_to_outlets(pair, label),
        }
        found = [sign for sign, holds in signs.items() if holds]
        is_furniture = len(found) > 1 and self._in_titles[pair] <= 0.02 * len(holders)
        return Giveaway(" ".join(pair), len(holders), label, self._labels(holders)[label], found, is_furniture)

    def _labels(self, places: Sequence[int]) -> Counter[str]:
        return Counter(self._documents[place].label or "" for place in places)

    def _lift(self, places: Sequence[int], label: str) -> float:
        inside, others = self._labels(places)[label], len(self._documents) - self._sizes[label]
        return (inside / self._sizes[label]) / ((len(places) - inside + 1) / others) if others else 0

    def _words_are_neutral(self, pair: Pair, label: str) -> bool:
        """True if the two words don't point to the label in the documents that lack the phrase.

        False if both words are rare outside the phrase, because then it is a name or a term of the topic.
        """
        holders = set(self._holders[pair])
        elsewhere = [[place for place in self._word_holders[word] if place not in holders] for word in pair]
        return max(map(len, elsewhere)) >= len(holders) / 5 and all(
            self._lift(places, label) < 2 for places in elsewhere
        )

    def _stands_apart(self, pair: Pair) -> bool:
        """True if the phrase is usually next to a mark such as a colon, a bracket or a line break."""
        sides = Counter[int]()
        for place in self._holders[pair]:
            text = self._texts[place]
            at = next(at for at in range(1, len(text) - 2) if text[at] == pair[0] and text[at + 1] == pair[1])
            sides.update(side for side in (-1, 2) if not text[at + side].isalnum())
        return max(sides.values(), default=0) >= 0.6 * len(self._holders[pair])

    def _keeps_to_outlets(self, pair: Pair, label: str) -> bool:
        """True if one outlet uses the phrase with this label, and another outlet with the label almost never does."""

        def outlets(places: Sequence[int]) -> Counter[str]:
            chosen = (self._documents[place] for place in places)
            return Counter(str(d.meta["outlet"]) for d in chosen if d.label == label and d.meta.get("outlet"))

        has, sizes = outlets(self._holders[pair]), outlets(range(len(self._documents)))
        rate = max((count / sizes[outlet] for outlet, count in has.items()), default=0)
        return any(rate * size >= 20 and has[outlet] <= 0.02 * rate * size for outlet, size in sizes.items())


def _pairs(pieces: list[str]) -> Iterator[Pair]:
    return (pair for pair in pairwise(pieces) if pair[0].isalpha() and pair[1].isalpha())
