"""Checks that a model file's contents are valid. A wrongly edited file must be refused, and not give wrong answers."""

import numpy as np

from urdutc.features.weighting import WEIGHTINGS
from urdutc.labels import Vocabulary
from urdutc.model.parameters import Parameters
from urdutc.text.language import LanguageCheck
from urdutc.text.preprocessor import analyzer_of


def check_parameters(parameters: Parameters) -> None:
    """Raise ValueError if the parameters are not valid. Some faults raise the error that using them would raise."""
    terms, calibration = parameters.terms, parameters.calibration
    fewest = 1 if parameters.tagging else 2
    if len(parameters.labels) < fewest or len(Vocabulary(parameters.labels)) < len(parameters.labels):
        raise ValueError("it has too few labels, or two that are the same")
    if parameters.weighting not in WEIGHTINGS or (parameters.scale <= 0).any():
        raise ValueError("its weighting isn't known, or a term's scale isn't positive")
    if not (0 < calibration.sharpness < 1e6 and abs(calibration.length_exponent) <= 10):
        raise ValueError("its calibration is out of range")
    if not isinstance(terms.words, list) or set(map(type, terms.words)) - {str}:
        raise ValueError("its words aren't a list of strings")
    for keys, end in ((terms.singles, len(terms.words)), (terms.pairs, len(terms.words) ** 2), (terms.subwords, 2**63)):
        if len(keys) and (keys[0] < 0 or int(keys[-1]) >= end or (np.diff(keys) <= 0).any()):
            raise ValueError("its terms are out of order or out of range")
    analyzer = analyzer_of(parameters.preprocessor)
    LanguageCheck(parameters.language_rules, analyzer.lexicon)
    if not all(line[:1].isdigit() for line in analyzer.state["tables"].get("lexicon", [])):
        raise ValueError("its word frequencies aren't numbers")
    if analyzer.stems:
        analyzer.stemmer([])
