"""Trains a model from scratch on labelled documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from urdutc.classifiers.catalog import classifier_named, linear_names
from urdutc.classifiers.linear import Linear
from urdutc.documents import Document, corpus_hash, sketch
from urdutc.errors import Message, Progress, SettingError, ignore
from urdutc.features.arrays import Integers
from urdutc.labels import NO_LABEL
from urdutc.model.model import Model
from urdutc.model.parameters import Calibration, Parameters
from urdutc.model.predictor import Predictor
from urdutc.plugins import Plugin
from urdutc.text.word_lists import bundled_list
from urdutc.training.calibration import Calibrated, calibrate
from urdutc.training.dataset import MOST_SELF_TRAINED_CLASSES, Dataset
from urdutc.training.feature_space import FeatureSpace
from urdutc.training.folds import groups_of
from urdutc.training.preparation import (
    field_values,
    language_warning,
    prepared,
    set_unlabelled_aside,
)
from urdutc.training.presets import PRESETS
from urdutc.training.recipe import SMALL_CORPUS, Recipe, recorded, report_idle
from urdutc.training.tagger_calibration import calibrate_tagger
from urdutc.training.tagger_fitting import fit_tagger, tag_places
from urdutc.training.training_part import fit_classifier
from urdutc.version import __version__

_RAW = Calibrated(Calibration(), "")


def train_documents(
    documents: Iterable[Document],
    asked: Recipe,
    source_field: str | None,
    warn: Callable[[str], None],
    is_tagger: bool = False,
    held_out_field: str | None = None,
    progress: Progress = ignore,
) -> Model:
    """Train and calibrate a model.

    With a `held_out_field`, calibration holds out each value of that field in turn, with no limit on the documents.
    """
    unlabelled: list[str] = []
    if asked.self_training and not is_tagger:
        documents, unlabelled = set_unlabelled_aside(documents, asked.seed, warn)
    documents = prepared(documents, warn, is_tagger)
    recipe = asked.settled(len(documents))
    if not classifier_named(recipe.classifier).is_linear:
        fact = f"{recipe.classifier} can be benchmarked, but not saved: a model file holds linear weights, and no code."
        raise SettingError(Message(fact, f"Set {{classifier}} to one of: {', '.join(linear_names())}."))
    idle = report_idle(asked, [recipe], warn)
    if warning := language_warning(documents, recipe):
        warn(warning)

    sources = field_values(documents, source_field, "source_field") if source_field else None
    dataset = Dataset.build(documents, recipe, sources, short=True, unlabelled=unlabelled)
    dataset = replace(dataset, progress=progress)
    if unlabelled and not len(dataset.unlabelled_rows):
        warn(f"The texts with no label were not used. They don't help with over {MOST_SELF_TRAINED_CLASSES} classes.")
    idle |= _idle_on_this_data(dataset, recipe, is_tagger, warn)
    if held_out_field:
        dataset = replace(dataset, held_out_parts=[document.meta.get(held_out_field) for document in documents])
    everything, groups = np.arange(len(documents)), groups_of(documents)
    space, linear = (fit_tagger if is_tagger else fit_classifier)(dataset, everything, recipe)
    if recipe.checks_language:
        predictor = Predictor(_parameters(dataset, space, linear, _RAW, recipe))
        dataset = replace(dataset, declined_among=partial(_declined_among, documents, predictor))
    if is_tagger:
        vector_length = float(sparse.linalg.norm(space.term_vectors(dataset, everything), axis=1).mean())
        calibrated = calibrate_tagger(dataset, groups, recipe, vector_length)
    else:
        calibrated = calibrate(dataset, groups, recipe)

    parameters = _parameters(dataset, space, linear, calibrated, recipe)
    sizes = dict(zip(dataset.labels, dataset.membership.sum(axis=0).tolist(), strict=True))
    is_advised = asked.classifier is None and recipe.is_advised(len(space.columns)) and not is_tagger
    card = {
        "version": __version__,
        "summary": _summary(recipe, len(space.columns), is_advised, dataset) + _kind(parameters, sizes),
        "data": {
            "documents": len(documents),
            "labels": {label: sizes[label] for label in parameters.labels},
            "sha256": corpus_hash(documents),
            "sketch": sketch(documents),
        },
        "features": len(space.columns),
        "recipe": recorded(recipe, idle) | ({"independent": True} if is_tagger else {}),
        "calibration": calibrated.method,
        "scores": calibrated.scores,
        "held_out_f1": calibrated.f1_by_label,
    }
    return Model(parameters, card)


def _parameters(
    dataset: Dataset, space: FeatureSpace, linear: Linear, calibrated: Calibrated, recipe: Recipe
) -> Parameters:
    if calibrated.tagging:
        labels = [dataset.labels[place] for place in tag_places(dataset)]
        weights = calibrated.tagging.in_steps(linear.weights.T)
        scale = np.maximum(space.scale, 1e-4).astype(np.float16).astype(float)
    else:
        # With word vectors, the model has a weight for every word that has a vector. Half precision halves that large
        # file.
        weights = np.ascontiguousarray(
            linear.weights.T.astype(np.float16 if recipe.vectors else np.float32), np.float32
        )
        labels, scale = dataset.labels, space.scale
    return Parameters(
        labels,
        dataset.preprocessor,
        bundled_list("language") if recipe.checks_language else [],
        dataset.terms.subset(space.columns),
        space.weighting,
        scale.astype(np.float32),
        weights,
        linear.bias.astype(np.float32),
        calibrated.calibration,
        calibrated.further,
        calibrated.tagging,
        calibrated.promise,
    )


def _declined_among(documents: Sequence[Document], predictor: Predictor, places: Integers) -> Integers:
    return places[list(predictor.objections([documents[place].full_text for place in places]))]


def _idle_on_this_data(dataset: Dataset, recipe: Recipe, is_tagger: bool, warn: Callable[[str], None]) -> set[str]:
    idle = {}
    if recipe.title_rows and (dataset.short_row < 0).all():
        idle["title_rows"] = "no document has a title, or a text long enough to use its first words instead"
    if recipe.self_training and not len(dataset.unlabelled_rows):
        idle["self_training"] = "a tagger doesn't use it" if is_tagger else "there is no unlabelled text to use"
    for name, reason in idle.items():
        if name not in PRESETS[recipe.preset]:
            warn(Message("", f"{{{name}}} has no effect: {reason}."))
    return set(idle)


def _summary(recipe: Recipe, features: int, advised: bool, dataset: Dataset) -> str:
    summary = f"{classifier_named(recipe.classifier).title} over {features:,} features"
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
    return f"{summary}."


def _kind(parameters: Parameters, sizes: dict[str, int]) -> str:
    if parameters.tagging:
        negatives = f"{sizes.get(NO_LABEL, 0):,} of its training documents had none"
        return f" It is a tagger: a text gets any number of its labels, and {negatives}."
    return " It can give a text several labels." if parameters.further else ""
