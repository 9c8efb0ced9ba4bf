"""The public face of the text layer."""

import os
from typing import Any

from urdutc.errors import Message, SettingError
from urdutc.text.analyzer import NORMALIZERS, TOKENIZERS, Analyzer
from urdutc.text.normalize import strip_diacritics
from urdutc.text.values import as_text
from urdutc.text.word_lists import bundled_list, stop_list
from urdutc.validation import check_choice, check_switch, unusable

LANGUAGES = ("ur", "en")
STEPS = ("stem", "stopwords", "normalizer", "tokenizer", "keep_diacritics", "language")  # Preprocessor's arguments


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
        settings = {
            "normalizer": check_choice("normalizer", normalizer, NORMALIZERS),
            "tokenizer": check_choice("tokenizer", tokenizer, TOKENIZERS),
            "keep_diacritics": check_switch("keep_diacritics", keep_diacritics),
            "stem": check_switch("stem", stem),
            "language": check_choice("language", language, LANGUAGES),
        }
        if language == "en" and (stem or normalizer == "urduhack" or tokenizer == "spacy"):
            raise SettingError(
                Message("Stemming and the urduhack and spaCy back ends are for Urdu only.", "Drop them or {language}.")
            )
        names = ["lexicon", "variants", "stemmer"] if language == "ur" else []
        tables = {name: bundled_list(name) for name in names}
        keeping_all = Analyzer({"settings": settings, "tables": tables | {"stopwords": []}})
        entries = _one_line(" ".join(stop_list(check_stopwords("stopwords", stopwords), language)))
        tables["stopwords"] = sorted(set(map(strip_diacritics, keeping_all.words(entries))))
        self._analyzer = Analyzer({"settings": settings, "tables": tables})

    def __getstate__(self) -> dict[str, Any]:
        return self._analyzer.state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._analyzer = Analyzer(state)

    def __call__(self, text: str | None) -> list[str]:
        return self._analyzer.tokens(_one_line(self._analyzer.prepare(as_text(text))))

    def stem_word(self, word: str) -> str:
        """The stem of one word, normalized first. Works whether or not `stem` is on."""
        analyzer = self._analyzer
        if not analyzer.is_urdu:
            return word
        return " ".join(analyzer.stemmer(analyzer.words(_one_line(word)))) or word


def analyzer_of(preprocessor: Preprocessor) -> Analyzer:
    """For the rest of the package, which works chunk by chunk."""
    return preprocessor._analyzer


def restore_preprocessor(state: dict[str, Any]) -> Preprocessor:
    preprocessor = Preprocessor.__new__(Preprocessor)
    preprocessor.__setstate__(state)
    return preprocessor


def check_stopwords(setting: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise unusable(setting, value, "default, none, urduhack, spacy or the path of a file")
    return os.fspath(value)


def _one_line(text: str) -> str:
    return " ".join(text.split())
