"""Stand-ins: random texts that take the place of ordinary stories if the user gives too few unlabelled ones."""

import numpy as np

from urdutc.features.word_vectors import shipped_vectors
from urdutc.model.parameters import Parameters
from urdutc.text.preprocessor import analyzer_of

_WORDS = 16
_CANDIDATES = 400
_FOCUS = 6.0  # how closely a text stays on the subject of its first word


def stand_in_texts(base: Parameters, count: int, seed: int) -> list[str]:
    random = np.random.RandomState(seed)
    if analyzer_of(base.preprocessor).is_urdu:
        return _like_urdu_news(count, random)
    words = base.terms.words or [""]
    return [" ".join(words[place] for place in text) for text in random.randint(len(words), size=(count, _WORDS))]


def _like_urdu_news(count: int, random: np.random.RandomState) -> list[str]:
    """Make random texts.

    Words are drawn by their frequency in news, and by their vectors' nearness to the first word's.
    """
    vectors = shipped_vectors()
    spelling = {row: word for word, row in sorted(vectors.forms.items(), key=lambda item: -len(item[0]))}
    has_spelling = np.isin(np.arange(len(vectors.frequency)), list(spelling))
    frequency = np.where(has_spelling, vectors.frequency, 0)
    texts = []
    for rows in random.choice(len(frequency), (count, _CANDIDATES), p=frequency / frequency.sum()):
        nearness = vectors.matrix[rows] @ vectors.matrix[rows[0]]
        # The largest values after adding Gumbel noise are a sample without replacement, weighted by exp(value).
        drawn = np.argsort(-(_FOCUS * nearness + random.gumbel(size=_CANDIDATES)))[:_WORDS]
        texts.append(" ".join(spelling[row] for row in rows[drawn]))
    return texts
