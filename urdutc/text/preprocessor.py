"""The steps of the text layer, composed."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import filterfalse
from numbers import Real
from typing import Any, Self

from urdutc.errors import SettingError, check_choice
from urdutc.text import backends
from urdutc.text.lexicon import Lexicon
from urdutc.text.normalize import normalize, settle_heh, strip_diacritics
from urdutc.text.spelling import Speller
from urdutc.text.stem import Stemmer
from urdutc.text.tables import bundled_table, stop_list
from urdutc.text.tokenize import SEPARATORS, tokenize, tokenize_english

LANGUAGES = ("ur", "en")
NORMALIZERS: dict[str, Callable[[], Callable[[str], str]]] = {
    "default": lambda: normalize,
    "urduhack": backends.urduhack_normalizer,
    "none": lambda: str,
}
TOKENIZERS: dict[str, Callable[[], Callable[[str], list[str]]]] = {
    "default": lambda: tokenize,
    "spacy": backends.spacy_tokenizer,
}


class Preprocessor:
    """Turns a text into tokens: normalize, strip diacritics, tokenize, respell, drop stopwords, stem.

    `stopwords` is default, none, urduhack, spacy or the path of a file. `normalizer` is default, urduhack
    or none, and `tokenizer` default or spacy. With `language="en"`, tokens are runs of two or more ASCII
    letters in lower case, and the default stop list is scikit-learn's.
    """

    def __init__(
        self,
        *,
        stem: bool = False,
        stopwords: str | os.PathLike[str] = "default",
        normalizer: str = "default",
        tokenizer: str = "default",
        keep_diacritics: bool = False,
        language: str = "ur",
    ) -> None:
        check_choice("normalizer", normalizer, NORMALIZERS)
        check_choice("tokenizer", tokenizer, TOKENIZERS)
        check_choice("language", language, LANGUAGES)
        if not isinstance(stopwords, str | os.PathLike):
            raise SettingError('stopwords should be "default", "none", "urduhack", "spacy" or the path of a file.')
        if language == "en" and (stem or normalizer == "urduhack" or tokenizer == "spacy"):
            raise SettingError("Stemming and the urduhack and spaCy back ends are for Urdu only.")
        settings = {
            "normalizer": normalizer,
            "tokenizer": tokenizer,
            "keep_diacritics": keep_diacritics,
            "stem": stem,
            "language": language,
        }
        names = ["lexicon", "variants", "stemmer"] if language == "ur" else []
        tables = {name: bundled_table(name) for name in names}
        self.__setstate__({"settings": settings, "tables": {**tables, "stopwords": []}})
        entries = stop_list(os.fspath(stopwords), language)
        self._stopwords = frozenset(map(strip_diacritics, self._words(_one_line(" ".join(entries)))))

    def __getstate__(self) -> dict[str, Any]:
        """All that the tokens depend on, as plain data. Model files hold this."""
        return {"settings": self._settings, "tables": {**self._tables, "stopwords": sorted(self._stopwords)}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings = self._settings = state["settings"]
        tables = self._tables = state["tables"]
        urdu = settings["language"] == "ur"
        self._normalize = NORMALIZERS[settings["normalizer"] if urdu else "none"]()
        self._tokenize = TOKENIZERS[settings["tokenizer"]]() if urdu else tokenize_english
        self._keep_diacritics = bool(settings["keep_diacritics"])
        self._stem = bool(settings["stem"])
        self._lexicon = Lexicon(tables.get("lexicon", []))
        own_normalizer = urdu and settings["normalizer"] == "default"
        self._speller = Speller(self._lexicon, tables["variants"]) if own_normalizer else None
        self._stopwords = frozenset(tables["stopwords"])
        self._separators = SEPARATORS if settings["tokenizer"] == "default" else ""

    @classmethod
    def _restore(cls, state: dict[str, Any]) -> Self:
        preprocessor = cls.__new__(cls)
        preprocessor.__setstate__(state)
        return preprocessor

    def __call__(self, text: str | None) -> list[str]:
        return self._analyze(_one_line(self._prepare(_as_text(text))))

    def stem_word(self, word: str) -> str:
        """The stem of one word, normalized first. Works whether or not `stem` is on."""
        if self._settings["language"] != "ur":
            return word
        return " ".join(self._stemmer(self._words(_one_line(word)))) or word

    @cached_property
    def _stemmer(self) -> Stemmer:
        return Stemmer(self._tables["stemmer"], self._lexicon)

    # A chunk is a run of characters between spaces or `_separators`. Its tokens depend on nothing outside it, so that
    # callers can analyze each distinct chunk once.

    def _prepare(self, text: str) -> str:
        """The one step that looks at the whole text. It keeps every character's position."""
        return settle_heh(text) if self._speller else text

    def _analyze(self, lines: str) -> list[str]:
        """The tokens, with each line break kept as a token, so that many chunks can share one pass."""
        words, stopwords = self._words(lines), self._stopwords
        if self._keep_diacritics:
            words = [word for word in words if strip_diacritics(word) not in stopwords]
        else:
            words = list(filterfalse(stopwords.__contains__, words))
        return self._stemmer(words) if self._stem else words

    def _words(self, lines: str) -> list[str]:
        """With stopwords, and without stemming."""
        lines = self._normalize(lines)
        tokens = self._tokenize(lines if self._keep_diacritics else strip_diacritics(lines))
        return self._speller(tokens) if self._speller else tokens


def _one_line(text: str) -> str:
    return " ".join(text.split())


def as_texts(values: Iterable[Any]) -> list[str]:
    """A missing value (None, NaN or pandas' NA) is an empty text, and a number is its digits."""
    if isinstance(values, str | bytes) or hasattr(values, "columns"):
        raise SettingError("Give a list of texts, or one column of a table, not a single string or a whole table.")
    return [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: Any) -> str:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, str | Real) or type(value).__name__.startswith("bool"):
        whole = isinstance(value, float) and value.is_integer()  # as integers are beside a NaN
        return str(int(value) if whole else value) if value == value else ""
    raise SettingError(f"A text should be a str, not {type(value).__name__}. For a Document, give its full_text.")
