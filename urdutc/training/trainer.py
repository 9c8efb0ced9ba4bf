"""From labelled documents to a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from urdutc.classifiers.linear import LINEAR
from urdutc.documents import Document, as_labels, corpus_hash
from urdutc.errors import InputError, Message, SettingError, log_warning
from urdutc.model.model import Model
from urdutc.model.parameters import Parameters
from urdutc.plugins import Plugin
from urdutc.text.language import LanguageCheck, bundled_check
from urdutc.text.values import as_list, as_texts
from urdutc.text.word_lists import bundled_list
from urdutc.training.adapting.base import Base, BaseModel
from urdutc.training.adapting.building import build_on
from urdutc.training.calibration import calibrate
from urdutc.training.dataset import Dataset
from urdutc.training.folds import groups_of
from urdutc.training.preparation import (
    field_values,
    set_unlabelled_aside,
    usable,
    warn_of_joined_labels,
    with_corrections,
)
from urdutc.training.presets import PRESETS
from urdutc.training.recipe import SMALL_CORPUS, Recipe, recorded, report_idle
from urdutc.training.training_part import TrainingPart
from urdutc.version import __version__

_NAMES = {
    "svm": "Linear SVM",
    "nb": "Multinomial naive Bayes (NB)",
    "nb-bernoulli": "Bernoulli naive Bayes (NB)",
    "nb-complement": "Complement naive Bayes (NB)",
    "logistic": "Logistic regression",
}
_LANGUAGE_SAMPLE = 100
Training = Callable[[Iterable[Document], Callable[[str], None]], Model]  # from documents, and a function for warnings


def train(
    texts: Iterable[str | None],
    labels: Iterable[Any],
    *,
    titles: Iterable[str | None] | None = None,
    sources: Iterable[str] | None = None,
    base: BaseModel | None = None,
    **settings: Any,
) -> Model:
    """A calibrated model: naive Bayes for under 1,000 texts, else a linear SVM, over terms selected by IG.

    A label may be a list, the main one first; the model can then give several. `settings` are the options of
    `urdutc train`, with underscores: `scorer="chi"`, `title_rows=True`. `preset="few"` is the best for up to about
    100 examples a class, and learns from texts whose label is None too. `sources` names each text's outlet, for
    balancing and calibration. What is left out is a warning on the "urdutc" logger; `model.card` says what was chosen.

    With `base` (a ready model's name, a path or a Model), the result keeps all the labels and knowledge of that model,
    learns your corrections, and gains any new labels. Texts whose label is None show it what ordinary stories are like.
    """
    training = training_with(settings, base, None if sources is None else "source")
    columns: dict[str, list[Any]] = {"texts": as_texts(texts), "labels": list(map(as_labels, as_list(labels)))}
    columns |= {
        name: as_texts(given) for name, given in (("titles", titles), ("sources", sources)) if given is not None
    }
    if len({len(values) for values in columns.values()}) > 1:
        sizes = ", ".join(f"{len(values)} {name}" for name, values in columns.items())
        raise InputError(f"The lengths differ: {sizes}. Give one of each for every text.")
    blank = [""] * len(columns["texts"])
    rows = zip(
        columns["texts"], columns.get("titles", blank), columns["labels"], columns.get("sources", blank), strict=True
    )
    documents = [
        Document(place, text, title, meta={"source": source}, labels=label_set)
        for place, (text, title, label_set, source) in enumerate(rows)
    ]
    return training(documents, log_warning)


def training_with(settings: Mapping[str, Any], base: BaseModel | None, source_field: str | None) -> Training:
    """Checks the settings and loads the base, so that a mistake is found before a large corpus is read."""
    if base is None:
        recipe = Recipe.of(settings)
        return lambda documents, warn: train_documents(documents, recipe, source_field, warn)
    loaded, seed = Base.of(base), Recipe.of(settings).seed
    loaded.check_settings(settings)
    if source_field:
        raise SettingError(Message("Sources are not used when building on a base.", "Remove {source_field} or {base}."))
    return lambda documents, warn: build_on(loaded, documents, warn, seed)


def train_documents(
    documents: Iterable[Document], asked: Recipe, source_field: str | None, warn: Callable[[str], None]
) -> Model:
    documents, unlabelled = (
        set_unlabelled_aside(documents, asked.seed, warn) if asked.self_training else (documents, [])
    )
    # Checked again, since corrections may leave a single class.
    documents = usable(with_corrections(usable(documents, warn), warn), warn)
    warn_of_joined_labels(documents, warn)
    recipe = asked.settled(len(documents))
    if recipe.classifier not in LINEAR or isinstance(recipe.classifier, Plugin):
        fact = f"{recipe.classifier} can be benchmarked, but not saved: a model file holds linear weights, and no code."
        raise SettingError(Message(fact, f"Set {{classifier}} to one of: {', '.join(LINEAR)}."))
    idle = report_idle(asked, [recipe], warn)
    language_rules = bundled_list("language") if recipe.language == "ur" else []
    if language_rules:
        _check_language(documents, bundled_check(), warn)

    sources = field_values(documents, source_field, "source_field") if source_field else None
    dataset = Dataset.build(documents, recipe, sources, short=True, unlabelled=unlabelled)
    idle |= _idle_on_this_data(dataset, recipe, warn)
    space, linear = TrainingPart(dataset, np.arange(len(documents)), recipe).fit_linear(recipe)
    calibrated = calibrate(dataset, groups_of(documents), recipe)
    parameters = Parameters(
        dataset.labels,
        dataset.preprocessor,
        language_rules,
        dataset.terms.subset(space.columns),
        space.weighting,
        space.scale.astype(np.float32),
        # A weight for every word of the vectors makes a large file, which half precision halves.
        np.ascontiguousarray(linear.weights.T.astype(np.float16 if recipe.vectors else np.float32), np.float32),
        linear.bias.astype(np.float32),
        calibrated.calibration,
        calibrated.further,
    )
    card = {
        "version": __version__,
        "summary": _summary(
            recipe,
            len(space.columns),
            advised=asked.classifier is None and recipe.is_advised(len(space.columns)),
            dataset=dataset,
        ),
        "data": {
            "documents": len(documents),
            "labels": dict(zip(dataset.labels, dataset.membership.sum(axis=0).tolist(), strict=True)),
            "sha256": corpus_hash(documents),
        },
        "features": len(space.columns),
        "recipe": recorded(recipe, idle),
        "calibration": calibrated.method,
        "scores": calibrated.scores,
        "held_out_f1": calibrated.f1_by_label,
    }
    return Model(parameters, card)


def _idle_on_this_data(dataset: Dataset, recipe: Recipe, warn: Callable[[str], None]) -> set[str]:
    idle = {}
    if recipe.title_rows and (dataset.short_row < 0).all():
        idle["title_rows"] = "no document has a title, or a text long enough to open with"
    if recipe.self_training and not len(dataset.unlabelled_rows):
        idle["self_training"] = "there is no text without a label"
    for name, reason in idle.items():
        if name not in PRESETS[recipe.preset]:
            warn(Message("", f"{{{name}}} has no effect: {reason}."))
    return set(idle)


def _summary(recipe: Recipe, features: int, advised: bool, dataset: Dataset) -> str:
    summary = f"{_NAMES[recipe.classifier or '']} over {features:,} features"
    scorer = recipe.scorer if isinstance(recipe.scorer, Plugin) else recipe.scorer.upper()
    if recipe.vectors:
        summary += f": terms selected by {scorer}, and the words of the word vectors"
    else:
        summary += f" selected by {scorer}"
    if len(dataset.unlabelled_rows):
        summary += f", self-trained on {len(dataset.unlabelled_rows):,} unlabelled documents"
    if advised and not (recipe.vectors or len(dataset.unlabelled_rows)):
        small = recipe.classifier == "nb"
        size = f"under {SMALL_CORPUS:,} documents" if small else f"{SMALL_CORPUS:,} documents or more"
        summary += f", as Zia et al. 2015 advise for {size}"
    return f"{summary}. It can give a text several labels." if dataset.has_label_sets else f"{summary}."


def _check_language(documents: Sequence[Document], check: LanguageCheck, warn: Callable[[str], None]) -> None:
    sample = documents[:: max(len(documents) // _LANGUAGE_SAMPLE, 1)]
    if sum(bool(check.objection(document.full_text[:2000])) for document in sample) > len(sample) / 2:
        fact = "Most of these texts aren't Urdu, so the model will decline their like."
        warn(Message(fact, "For English, set {language} to en."))
