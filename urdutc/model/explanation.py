"""Why a text got its label."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from urdutc.features.terms import Terms
from urdutc.model.deciders import decider_of
from urdutc.model.decisions import Choice
from urdutc.model.matching import Matches
from urdutc.model.prediction import Prediction
from urdutc.model.predictor import Predictor

_PUNCTUATION = "۔،؛؟٪.,;:!?()[]{}<>\"'‘’“”«»-–—…"


@dataclass(frozen=True)
class Explanation:
    """Why a text got its label.

    `margin` is the label's lead over the model's second choice, `rival`. It equals `bias` plus all the contributions.

    `spans` has (start, end, contribution) for each part of `text` that counted. A positive contribution supports the
    label, and a negative one supports the rival. A declined text has no spans.

    A tagger's label has no rival. `margin` is then the margin of the most likely label, whether or not it is given.
    """

    text: str
    prediction: Prediction
    rival: str | None = None
    margin: float = 0.0
    bias: float = 0.0
    spans: list[tuple[int, int, float]] = field(default_factory=list)

    @property
    def words(self) -> list[tuple[str, float]]:
        """Each word as the text spells it, with the sum of its contributions. The highest sum comes first."""
        totals: dict[str, float] = {}
        for start, end, contribution in self.spans:
            totals[self.text[start:end]] = totals.get(self.text[start:end], 0.0) + contribution
        return sorted(totals.items(), key=lambda item: -item[1])


def pieces(explanation: Explanation) -> Iterator[tuple[str, float]]:
    """Yield the whole text in order, cut at the edges of the spans. Each piece comes with its contribution."""
    position = 0
    for start, end, contribution in explanation.spans:
        yield explanation.text[position:start], 0.0
        yield explanation.text[start:end], contribution
        position = end
    yield explanation.text[position:], 0.0


def explain(predictor: Predictor, text: str, chosen: list[int]) -> Explanation:
    parameters = predictor.parameters
    matches, vectors, scores = predictor.trace([text])
    decider, choice = decider_of(parameters), Choice(chosen)
    decisions = decider.decide(scores, choice)
    [prediction] = decisions.predictions()
    if (contest := decider.contest(decisions, scores.margins[0], choice)) is None:
        return Explanation(text, prediction)
    best, rival = contest
    lead, bias = parameters.weights[best, vectors.columns].astype(float), float(parameters.bias[best])
    if rival is not None:
        lead, bias = lead - parameters.weights[rival, vectors.columns], bias - float(parameters.bias[rival])
    by_term = vectors.values * lead
    spans = _locate(text, matches, parameters.terms, by_term)
    rival_name = None if rival is None else parameters.labels[rival]
    return Explanation(text, prediction, rival_name, bias + float(by_term.sum()), bias, spans)


def _locate(text: str, matches: Matches, terms: Terms, by_term: NDArray[np.float64]) -> list[tuple[int, int, float]]:
    """Return the spans.

    A term's contribution is divided equally among its occurrences, and a pair's between its words.
    """
    _, term, occurrences = np.unique(matches.column, return_inverse=True, return_counts=True)
    share = (by_term / occurrences)[term]
    is_pair = (matches.column >= len(terms.singles)) & (matches.column < len(terms.singles) + len(terms.pairs))
    sizes = matches.encoded.tokens_per_chunk
    chunk = np.repeat(np.arange(len(sizes)), sizes)
    halves = np.concatenate([chunk[matches.token], chunk[matches.token + is_pair]])
    by_chunk = np.bincount(halves, np.tile(share / 2, 2), len(sizes))
    spans = []
    edges = matches.encoded.chunks.edges.reshape(-1, 2) - 1
    for (start, end), contribution in zip(edges.tolist(), by_chunk.tolist(), strict=True):
        if contribution:
            word = text[start:end].lstrip(_PUNCTUATION)
            spans.append((end - len(word), end - len(word) + len(word.rstrip(_PUNCTUATION)), contribution))
    return spans
