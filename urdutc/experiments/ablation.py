"""What each preprocessing step is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.errors import Message, SettingError
from urdutc.experiments.protocol import Protocol
from urdutc.experiments.runner import Setting
from urdutc.experiments.significance import ALPHA, corrected_t_test, holm
from urdutc.training.recipe import Recipe
from urdutc.validation import check_choice

DEFAULT_STEPS = ("stemming", "stopwords")

# step: comparisons of (what is changed, the settings before, the settings after)
STEPS: dict[str, list[tuple[str, dict[str, Any], dict[str, Any]]]] = {
    "stemming": [("stemming", {"stem": False}, {"stem": True})],
    "stopwords": [("removing stopwords", {"stopwords": "none"}, {})],
    "normalization": [("normalizing", {"normalizer": "none"}, {"normalizer": "default"})],
    "diacritics": [("stripping diacritics", {"keep_diacritics": True}, {"keep_diacritics": False})],
    "urduhack": [
        ("urduhack's normalizer for ours", {}, {"normalizer": "urduhack"}),
        ("urduhack's stop list for ours", {}, {"stopwords": "urduhack"}),
    ],
    "spacy": [
        ("spaCy's tokenizer for ours", {}, {"tokenizer": "spacy"}),
        ("spaCy's stop list for ours", {}, {"stopwords": "spacy"}),
    ],
    "vectors": [("word vectors", {"vectors": False}, {"vectors": True})],
}
PREPROCESSING_STEPS = tuple(step for step in STEPS if step != "vectors")
_SHOWN = ("normalizer", "keep_diacritics", "tokenizer", "vectors")


@dataclass(frozen=True)
class Comparison:
    change: str
    before: Setting
    after: Setting


def _setting(recipe: Recipe) -> Setting:
    unusual = [name for name in _SHOWN if getattr(recipe, name) != getattr(Recipe, name)]
    return Setting(recipe, " ".join(f"{name}={getattr(recipe, name)}" for name in ("stem", "stopwords", *unusual)))


def comparisons(base: Recipe, steps: Sequence[str]) -> list[Comparison]:
    """Stemming and stopwords are crossed with each other. Any other step is changed alone."""
    for step in steps:
        check_choice("steps", step, STEPS)
    if "vectors" in steps and "vectors" not in CLASSIFIERS[base.classifier or ""].settings:
        raise SettingError(Message(f"{base.classifier} can't use word vectors.", "Set {classifier} to svm."))
    contexts: dict[str, dict[str, dict[str, Any]]] = {}
    if set(DEFAULT_STEPS) <= set(steps):
        contexts["stemming"] = {" (stopwords removed)": {}, " (stopwords kept)": {"stopwords": "none"}}
        contexts["stopwords"] = {" (no stemming)": {"stem": False}, " (with stemming)": {"stem": True}}
    found = [
        Comparison(change + where, *(_setting(replace(base, **context | side)) for side in (before, after)))
        for step in steps
        for change, before, after in STEPS[step]
        for where, context in contexts.get(step, {"": {}}).items()
    ]
    for comparison in found:
        if comparison.before == comparison.after:
            fact = f"The settings leave nothing to compare for {comparison.change}."
            raise SettingError(Message(fact, "Drop that setting, or leave the step out of {steps}."))
    return found


def settings_of(found: Sequence[Comparison]) -> list[Setting]:
    return list({side.variant: side for comparison in found for side in (comparison.before, comparison.after)}.values())


def judge(found: Sequence[Comparison], results: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """One row per comparison, on macro-F1. The verdict follows the p-value after Holm's correction."""
    ratio = float(np.mean([len(split.test) / len(split.train) for split in protocol.splits]))
    rows = []
    for comparison in found:
        before, after = (results[results.variant == side.variant] for side in (comparison.before, comparison.after))
        difference = corrected_t_test(after.macro_f1.to_numpy() - before.macro_f1.to_numpy(), ratio)
        rows.append(
            {
                "change": comparison.change,
                "before": before.macro_f1.mean(),
                "after": after.macro_f1.mean(),
                "difference": difference.mean,
                "ci_low": difference.low,
                "ci_high": difference.high,
                "p_value": difference.p_value,
                "vocabulary_before": round(before.vocabulary.mean()),
                "vocabulary_after": round(after.vocabulary.mean()),
            }
        )
    table = pd.DataFrame(rows)
    table["p_holm"] = holm(table.p_value.tolist())
    direction = np.where(table.difference > 0, "helps", "hurts")
    table["verdict"] = np.where(table.p_holm < ALPHA, direction, "no measurable difference")
    return table
