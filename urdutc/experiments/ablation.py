"""Ablations: measuring the effect of each preprocessing step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from urdutc.classifiers.catalog import CLASSIFIERS, classifier_name, classifier_named
from urdutc.errors import Message, SettingError
from urdutc.experiments.evidence import Contrast, Evidence
from urdutc.experiments.grid import distinctly_named
from urdutc.experiments.runner import Setting
from urdutc.experiments.summary import with_terms_and_weighting
from urdutc.text.preprocessor import check_stopwords
from urdutc.training.recipe import Recipe
from urdutc.validation import check_choice

DEFAULT_STEPS = ("stemming", "stopwords")

# Maps each step to its comparisons. Each is (the name of the change, the settings before, the settings after).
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
class StepChange:
    change: str
    before: Setting
    after: Setting


def _setting(recipe: Recipe) -> Setting:
    unusual = [name for name in _SHOWN if getattr(recipe, name) != getattr(Recipe, name)]
    return Setting(recipe, " ".join(f"{name}={getattr(recipe, name)}" for name in ("stem", "stopwords", *unusual)))


def step_changes(
    base: Recipe, steps: Sequence[str], classifiers: Sequence[Any], stop_lists: Sequence[Any], documents: int
) -> list[StepChange]:
    """Return the comparisons to run. Stemming and stopwords are tested in all combinations, and other steps alone."""
    for step in steps:
        check_choice("steps", step, STEPS)
    names = distinctly_named((classifier_name("classifiers", each) for each in classifiers), CLASSIFIERS)
    lists = distinctly_named(check_stopwords("stop_lists", each) for each in stop_lists)
    if lists and "stopwords" not in steps:
        raise SettingError(Message("", "{stop_lists} needs stopwords among the {steps}."))
    base = replace(base, stopwords=lists[0]) if lists else base
    bases = [replace(base, classifier=name).settled(documents) for name in names] or [base.settled(documents)]
    found = [comparison for each in bases for comparison in _step_changes(each, steps, lists)]
    for comparison in found:
        if comparison.before == comparison.after:
            fact = f"The settings leave nothing to compare for {comparison.change}."
            raise SettingError(Message(fact, "Remove the setting that affects it, or leave the step out of {steps}."))
    return found


def _step_changes(base: Recipe, steps: Sequence[str], stop_lists: Sequence[str]) -> list[StepChange]:
    if "vectors" in steps and "vectors" not in classifier_named(base.classifier).settings:
        raise SettingError(Message(f"{base.classifier} can't use word vectors.", "Set {classifier} to svm."))
    stemming = {"stem": base.stem or True}  # the user's own stemmer, if there is one
    changes = STEPS | {"stemming": [("stemming", {"stem": False}, stemming)]}
    if len(stop_lists) > 1:
        changes["stopwords"] = [
            (f"removing stopwords: {name}", {"stopwords": "none"}, {"stopwords": name}) for name in stop_lists
        ]
    contexts: dict[str, dict[str, dict[str, Any]]] = {}
    if set(DEFAULT_STEPS) <= set(steps):
        contexts["stemming"] = {" (stopwords removed)": {}, " (stopwords kept)": {"stopwords": "none"}}
        contexts["stopwords"] = {" (no stemming)": {"stem": False}, " (with stemming)": stemming}
    return [
        StepChange(change + where, *(_setting(replace(base, **context | side)) for side in (before, after)))
        for step in steps
        for change, before, after in changes[step]
        for where, context in contexts.get(step, {"": {}}).items()
    ]


def settings_of(found: Sequence[StepChange]) -> list[Setting]:
    sides = (side for comparison in found for side in (comparison.before, comparison.after))
    return list({(side.variant, side.recipe.classifier): side for side in sides}.values())


def judge(found: Sequence[StepChange], summary: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    number = {key: place for place, key in enumerate(zip(summary.variant, summary.classifier, strict=True))}
    contrasts, vocabularies = [], []
    for comparison in found:
        classifier = str(comparison.before.recipe.classifier)
        before, after = (number[side.variant, classifier] for side in (comparison.before, comparison.after))
        contrasts.append(Contrast(comparison.change, [before], [after], classifier))
        sizes = summary.vocabulary[[before, after]].round().astype(int)
        vocabularies.append(dict(zip(("vocabulary_before", "vocabulary_after"), sizes, strict=True)))
    return with_terms_and_weighting(evidence.judge(contrasts, vocabularies), contrasts, summary)
