"""Random texts that stand in for ordinary stories, where the user gives too few unlabelled ones."""

import numpy as np

from urdutc.features.word_vectors import shipped_vectors
from urdutc.model.parameters import Parameters
from urdutc.text.preprocessor import analyzer_of

_WORDS = 16
_CANDIDATES = 400
_FOCUS = 6.0  # how strongly a text keeps to the subject of its first word


def stand_in_texts(base: Parameters, count: int, seed: int) -> list[str]:
    random = np.random.RandomState(seed)
    if analyzer_of(base.preprocessor).is_urdu:
        return _like_urdu_news(count, random)
    words = base.terms.words or [""]
    return [" ".join(words[place] for place in text) for text in random.randint(len(words), size=(count, _WORDS))]


def _like_urdu_news(count: int, random: np.random.RandomState) -> list[str]:
    """Words are drawn by their frequency in the news, and by how near their vectors are to the first word's."""
    vectors = shipped_vectors()
    spelling = {row: word for word, row in sorted(vectors.forms.items(), key=lambda item: -len(item[0]))}
    frequency = vectors.frequency * np.isin(np.arange(len(vectors.frequency)), list(spelling))
    texts = []
    for rows in random.choice(len(frequency), (count, _CANDIDATES), p=frequency / frequency.sum()):
        nearness = vectors.matrix[rows] @ vectors.matrix[rows[0]]
        # The largest values after adding Gumbel noise are a sample without replacement, weighted by exp(value).
        drawn = np.argsort(-(_FOCUS * nearness + random.gumbel(size=_CANDIDATES)))[:_WORDS]
        texts.append(" ".join(spelling[row] for row in rows[drawn]))
    return texts
