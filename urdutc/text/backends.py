"""Adapters for other packages' normalizers, tokenizers and stop lists."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType

from urdutc.errors import MissingExtraError
from urdutc.extras import require


@cache
def _urduhack(module: str) -> ModuleType:
    """Import one module of urduhack without running the package's `__init__`, which needs TensorFlow."""
    if "urduhack" in sys.modules:
        return importlib.import_module(f"urduhack.{module}")
    spec = importlib.util.find_spec("urduhack")
    if spec is None or importlib.util.find_spec("regex") is None:
        raise MissingExtraError("This needs urduhack. Run: pip install --no-deps urduhack==1.1.1 regex")
    sys.modules["urduhack"] = importlib.util.module_from_spec(spec)
    try:
        return importlib.import_module(f"urduhack.{module}")
    finally:
        # Remove the stub package, in case the program imports the real one later.
        for name in [name for name in sys.modules if name.partition(".")[0] == "urduhack"]:
            del sys.modules[name]


def urduhack_normalizer() -> Callable[[str], str]:
    """Return urduhack's `normalize` without its removal of diacritics, which is a separate step in urdutc."""
    module = _urduhack("normalization.character")
    return lambda text: module.normalize_combine_characters(module.normalize_characters(text))


def urduhack_stopwords() -> list[str]:
    return list(_urduhack("stop_words").STOP_WORDS)


def spacy_tokenizer() -> Callable[[str], list[str]]:
    split = require("spacy", "spacy").blank("ur").tokenizer

    def tokenize(text: str) -> list[str]:
        tokens: list[str] = []
        for line in text.split("\n"):
            tokens += [*(token.lower_ for token in split(line) if any(map(str.isalnum, token.text))), "\n"]
        return tokens[:-1]

    return tokenize


def spacy_stopwords() -> list[str]:
    return list(require("spacy.lang.ur.stop_words", "spacy").STOP_WORDS)


def english_stopwords() -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return list(ENGLISH_STOP_WORDS)
