"""`Preprocessor`, the public interface to preprocessing."""

import os
from collections.abc import Callable, Collection
from typing import Any

from urdutc.errors import Message, SettingError
from urdutc.plugins import Plugin, as_plugin, is_reference
from urdutc.text.analyzer import NORMALIZERS, TOKENIZERS, Analyzer
from urdutc.text.normalize import strip_diacritics
from urdutc.text.values import as_text
from urdutc.text.word_lists import bundled_list, stop_list
from urdutc.validation import check_choice, check_switch, unusable

LANGUAGES = ("ur", "en")
STEPS = ("stem", "stopwords", "normalizer", "tokenizer", "keep_diacritics", "language")  # Preprocessor's arguments


class Preprocessor:
    """Turns a text into tokens: normalize, strip diacritics, tokenize, respell, drop stopwords, stem.

    `stem` may be a function from a word to its stem. `stopwords` is default, none, urduhack, spacy, the path of
    a file, or a list of words. Either may be given as "module:name". `normalizer` is default, urduhack
    or none, and `tokenizer` default, spacy or social, which keeps emoji. With `language="en"`, tokens are runs of
    two or more ASCII letters in lower case, and the default stop list is scikit-learn's.
    """

    def __init__(
        self,
        *,
        stem: bool | str | Callable[[str], str] = False,
        stopwords: str | os.PathLike[str] | Collection[str] = "default",
        normalizer: str = "default",
        tokenizer: str = "default",
        keep_diacritics: bool = False,
        language: str = "ur",
    ) -> None:
        stem = check_stem("stem", stem)
        own = {"own_stemmer": stem} if isinstance(stem, Plugin) else {}
        settings = {
            "normalizer": check_choice("normalizer", normalizer, NORMALIZERS),
            "tokenizer": check_choice("tokenizer", tokenizer, TOKENIZERS),
            "keep_diacritics": check_switch("keep_diacritics", keep_diacritics),
            "stem": bool(stem),
            "language": check_choice("language", language, LANGUAGES),
        }
        if language == "en" and (stem is True or normalizer == "urduhack" or tokenizer == "spacy"):
            fact = "Stemming and the urduhack and spaCy back ends are for Urdu only."
            raise SettingError(Message(fact, "Don't use them, or change {language}."))
        names = ["lexicon", "variants", "stemmer"] if language == "ur" else []
        tables = {name: bundled_list(name) for name in names}
        keeping_all = Analyzer({"settings": settings, "tables": tables | {"stopwords": []}})
        entries = _one_line(" ".join(stop_list(check_stopwords("stopwords", stopwords), language)))
        tables["stopwords"] = sorted(set(map(strip_diacritics, keeping_all.words(entries))))
        self._analyzer = Analyzer({"settings": settings, "tables": tables} | own)

    def __getstate__(self) -> dict[str, Any]:
        return self._analyzer.state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._analyzer = Analyzer(state)

    def __call__(self, text: str | None) -> list[str]:
        return self._analyzer.tokens(_one_line(self._analyzer.prepare(as_text(text))))

    def stem_word(self, word: str) -> str:
        """The stem of one word, normalized first. Works whether or not `stem` is on."""
        analyzer = self._analyzer
        if not (analyzer.is_urdu or analyzer.own_stemmer):
            return word
        return " ".join(analyzer.stemmer(analyzer.words(_one_line(word)))) or word


def analyzer_of(preprocessor: Preprocessor) -> Analyzer:
    """Return the preprocessor's `Analyzer`, for the parts of the package that work chunk by chunk."""
    return preprocessor._analyzer


def restore_preprocessor(state: dict[str, Any]) -> Preprocessor:
    preprocessor = Preprocessor.__new__(Preprocessor)
    preprocessor.__setstate__(state)
    return preprocessor


def check_stem(setting: str, value: Any) -> bool | Plugin:
    if not (callable(value) or is_reference(value) or isinstance(value, Plugin)):
        return check_switch(setting, value)
    if not callable((plugin := as_plugin(setting, value)).target):
        raise unusable(setting, str(plugin), "a function from a word to its stem")
    return plugin


def check_stopwords(setting: str, value: Any) -> str:
    """Validate a stop list setting. Return a name or a path as a string, and a list of words as a `Plugin`."""
    if isinstance(value, os.PathLike) or (type(value) is str and (not is_reference(value) or os.path.isfile(value))):
        return os.fspath(value)
    plugin = as_plugin(setting, value)
    words = plugin.target
    if isinstance(words, str) or not isinstance(words, Collection) or not all(isinstance(word, str) for word in words):
        raise unusable(setting, value, "default, none, urduhack, spacy, the path of a file, or a list of words")
    return Plugin(value if isinstance(value, str) else f"a list of {len(words)}", sorted(words))


def _one_line(text: str) -> str:
    return " ".join(text.split())
