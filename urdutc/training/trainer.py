"""From labelled documents to a model."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from urdutc.classifiers.linear import LINEAR
from urdutc.corpus.document import Document, corpus_hash, usual_spellings
from urdutc.errors import InputError, SettingError, check_choice
from urdutc.model.model import Model
from urdutc.model.parameters import Parameters
from urdutc.text.language import LanguageCheck
from urdutc.text.preprocessor import as_texts
from urdutc.text.tables import bundled_table
from urdutc.training.calibration import calibrate
from urdutc.training.dataset import Dataset, usable
from urdutc.training.fitting import Fit
from urdutc.training.folds import groups_of
from urdutc.training.recipe import SMALL_CORPUS, Recipe
from urdutc.version import __version__

_NAMES = {"svm": "Linear SVM", "nb": "Multinomial naive Bayes (NB)", "nb-bernoulli": "Bernoulli naive Bayes (NB)"}
_LANGUAGE_SAMPLE = 100


def train(
    texts: Iterable[str | None],
    labels: Iterable[Any],
    *,
    titles: Iterable[str | None] | None = None,
    sources: Iterable[str] | None = None,
    **settings: Any,
) -> Model:
    """A calibrated model: naive Bayes for under 1,000 texts, else a linear SVM, over terms selected by IG.

    `settings` are the options of `urdutc train`, with underscores: `scorer="chi"`, `title_rows=True`.
    `sources` names each text's outlet, for balancing and calibration. Texts or labels that are missing are
    left out, with a warning on the "urdutc" logger; `model.card` says what was chosen.
    """
    for name in settings:
        check_choice("setting", name, [field.name for field in fields(Recipe)])
    columns = {"texts": texts, "labels": labels, "titles": titles, "sources": sources}
    given = {name: as_texts(values) for name, values in columns.items() if values is not None}
    if len({len(values) for values in given.values()}) > 1:
        sizes = ", ".join(f"{len(values)} {name}" for name, values in given.items())
        raise InputError(f"The lengths differ: {sizes}. Give one of each for every text.")
    blank = [""] * len(given["texts"])
    spelling = usual_spellings(given["labels"])
    rows = zip(given["texts"], given.get("titles", blank), given["labels"], given.get("sources", blank), strict=True)
    documents = [
        Document(place, text, title, spelling[label].strip(), {"source": source})
        for place, (text, title, label, source) in enumerate(rows)
    ]
    warn = logging.getLogger("urdutc").warning
    documents = usable(documents, warn)
    return train_documents(documents, Recipe(**settings), [document.meta["source"] for document in documents], warn)


def train_documents(
    documents: Sequence[Document], recipe: Recipe, sources: Sequence[str] | None, warn: Callable[[str], None]
) -> Model:
    """The documents must be `usable`."""
    advised, recipe = recipe.classifier is None, recipe.settled(len(documents))
    if recipe.classifier not in LINEAR:
        raise SettingError(f"Only {', '.join(LINEAR)} can be saved. Use {recipe.classifier} with `urdutc benchmark`.")
    language_rules = bundled_table("language") if recipe.language == "ur" else []
    if language_rules:
        _check_language(documents, LanguageCheck(language_rules), warn)
    dataset = Dataset.build(documents, recipe, sources, short=True)
    fit = Fit(dataset, np.arange(len(documents)), recipe)
    space = fit.space(recipe)
    linear = LINEAR[recipe.classifier](fit.problem(space, recipe))
    calibrated = calibrate(dataset, groups_of(documents), recipe)
    parameters = Parameters(
        dataset.labels,
        dataset.preprocessor,
        language_rules,
        dataset.terms.subset(space.columns),
        space.weighting,
        space.scale.astype(np.float32),
        np.ascontiguousarray(linear.weights.T, np.float32),
        linear.bias.astype(np.float32),
        calibrated.calibration,
    )
    summary = f"{_NAMES[recipe.classifier]} over {len(space.columns):,} features selected by {recipe.scorer.upper()}"
    if advised:
        size = (
            f"under {SMALL_CORPUS:,} documents" if recipe.classifier == "nb" else f"{SMALL_CORPUS:,} documents or more"
        )
        summary += f", as Zia et al. 2015 advise for {size}"
    card = {
        "version": __version__,
        "summary": summary + ".",
        "data": {
            "documents": len(documents),
            "labels": dict(sorted(Counter(document.label or "" for document in documents).items())),
            "sha256": corpus_hash(documents),
        },
        "features": len(space.columns),
        "recipe": asdict(recipe) | {"stopwords": os.path.basename(recipe.stopwords)},
        "calibration": calibrated.method,
        "scores": calibrated.scores,
    }
    return Model(parameters, card)


def _check_language(documents: Sequence[Document], check: LanguageCheck, warn: Callable[[str], None]) -> None:
    sample = documents[:: max(len(documents) // _LANGUAGE_SAMPLE, 1)]
    if sum(check.is_foreign(document.full_text[:2000]) for document in sample) > len(sample) / 2:
        warn("Most of these texts aren't Urdu, so the model will decline their like. For English, set language en.")
