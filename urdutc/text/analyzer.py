"""Runs the preprocessing steps, using settings and word lists that are stored as plain data."""

from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse
from typing import Any

from urdutc.plugins import Plugin
from urdutc.text import backends
from urdutc.text.lexicon import Lexicon
from urdutc.text.normalize import normalize, settle_heh, strip_diacritics
from urdutc.text.spelling import Speller
from urdutc.text.stem import Stemmer, own_stemmer
from urdutc.text.tokenize import SEPARATORS, tokenize, tokenize_english, tokenize_social

NORMALIZERS: dict[str, Callable[[], Callable[[str], str]]] = {
    "default": lambda: normalize,
    "urduhack": backends.urduhack_normalizer,
    "none": lambda: str,
}
TOKENIZERS: dict[str, Callable[[], Callable[[str], list[str]]]] = {
    "default": lambda: tokenize,
    "social": lambda: tokenize_social,
    "spacy": backends.spacy_tokenizer,
}


class Analyzer:
    """Turns text into tokens.

    `state` has everything that the tokens depend on: the "settings", and the word lists under "tables". Model files
    store it.

    A chunk is a run of characters between spaces or `separators`. Its tokens depend on nothing outside it, so callers
    can analyze each distinct chunk once.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        settings, tables = state["settings"], state["tables"]
        self.is_urdu = settings["language"] == "ur"
        self.stems = bool(settings["stem"])
        # The user's function, which a model file can't store.
        self.own_stemmer: Plugin | None = state.get("own_stemmer")
        self.separators = SEPARATORS if settings["tokenizer"] == "default" else ""
        self._normalize = NORMALIZERS[settings["normalizer"] if self.is_urdu else "none"]()
        self._tokenize = TOKENIZERS[settings["tokenizer"]]() if self.is_urdu else tokenize_english
        self._keep_diacritics = bool(settings["keep_diacritics"])
        self.lexicon = Lexicon(tables.get("lexicon", []))
        own_normalizer = self.is_urdu and settings["normalizer"] == "default"
        self._speller = Speller(self.lexicon, tables["variants"]) if own_normalizer else None
        self._stopwords = frozenset(tables["stopwords"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (self.state,)

    @cached_property
    def stemmer(self) -> Callable[[list[str]], list[str]]:
        if self.own_stemmer:
            return own_stemmer(self.own_stemmer)
        return Stemmer(self.state["tables"]["stemmer"], self.lexicon)

    def prepare(self, text: str) -> str:
        """Apply the only step that needs the whole text. Every character keeps its position."""
        return settle_heh(text) if self._speller else text

    def chunks(self, text: str) -> list[str]:
        """Split the text at spaces and separators. Each chunk can be analyzed alone."""
        return self.prepare(text).translate(self._separators_as_spaces).split()

    @cached_property
    def _separators_as_spaces(self) -> dict[int, str]:
        return str.maketrans(dict.fromkeys(self.separators, " "))

    def tokens(self, lines: str) -> list[str]:
        """Return the tokens.

        Each line break is kept as a token, so that one call can analyze many chunks, one per line.
        """
        words, stopwords = self.words(lines), self._stopwords
        if self._keep_diacritics:
            words = [word for word in words if strip_diacritics(word) not in stopwords]
        else:
            words = list(filterfalse(stopwords.__contains__, words))
        return self.stemmer(words) if self.stems else words

    def words(self, lines: str) -> list[str]:
        """Return the normalized words, before stopword removal and stemming."""
        lines = self._normalize(lines)
        tokens = self._tokenize(lines if self._keep_diacritics else strip_diacritics(lines))
        return self._speller(tokens) if self._speller else tokens
