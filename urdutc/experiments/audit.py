"""Finding the documents whose labels are probably wrong, with models that didn't train on them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from urdutc.documents import Document
from urdutc.errors import InputError, ignore
from urdutc.features.arrays import Floats
from urdutc.files.table_output import write_listing
from urdutc.training.dataset import Dataset
from urdutc.training.folds import groups_of, stratified_splits
from urdutc.training.preparation import usable
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart

_FOLDS = 5
_FEWEST_DOCUMENTS = 10
_SHARPNESS = 2.0  # gives softer probabilities than a calibrated model has, and those rank wrong labels better
_RECIPES = {
    "ur": {"preset": "few", "self_training": False},
    "en": {"language": "en", "classifier": "svm", "features": 20_000, "balance": 0.5, "cost": 0.5},
}


class Suspect(NamedTuple):
    document: Document
    suggested: str
    doubt: float  # minus the log of its label's probability. It is only used to sort the documents


def audit(
    documents: Iterable[Document],
    language: str = "ur",
    seed: int = 0,
    warn: Callable[[str], None] = ignore,
    progress: Callable[[int, int], None] = ignore,
) -> list[Suspect]:
    """Return the documents for which the model prefers another label, with the most likely mistake first."""
    documents = usable(documents, warn)
    recipe = Recipe.of(_RECIPES[language] | {"seed": seed}).settled(len(documents))
    dataset = Dataset.build(documents, recipe)
    margins = _held_out_margins(documents, dataset, recipe, progress)
    is_judged = np.isfinite(margins).any(axis=1)
    if not is_judged.all():
        first = documents[int(np.argmin(is_judged))].id
        count = (~is_judged).sum()
        warn(f"Couldn't judge {count:,} document(s), such as {first}. They are too different from all the others.")

    suspects = []
    for place in np.flatnonzero(is_judged):
        own, main, has = margins[place], dataset.classes[place], dataset.membership[place]
        # If a document has two labels, its main label is suspect only if two labels score higher.
        if (own > own[main]).sum() >= has.sum():
            # A label that no other document has counts as the least likely one.
            doubt = -log_softmax(_SHARPNESS * np.maximum(own, own[np.isfinite(own)].min() - 1))[main]
            suggested = dataset.labels[int(np.where(has, -np.inf, own).argmax())]
            suspects.append(Suspect(documents[place], suggested, float(doubt)))
    return sorted(suspects, key=lambda suspect: -suspect.doubt)


def _held_out_margins(
    documents: list[Document], dataset: Dataset, recipe: Recipe, progress: Callable[[int, int], None]
) -> Floats:
    """Return a matrix of (documents, labels), with each document's margins from a model that didn't train on it.

    The margin is -inf for a label that this model never saw, and for a text that has no known term.
    """
    groups = groups_of(documents)  # copies stay in one fold, so that a copy can't confirm a wrong label
    if groups.max() + 1 < _FEWEST_DOCUMENTS:
        raise InputError(f"Finding wrong labels needs at least {_FEWEST_DOCUMENTS} different labelled texts.")
    margins = np.full(dataset.membership.shape, -np.inf)
    for done, split in enumerate(stratified_splits(dataset.classes, groups, _FOLDS, recipe.seed)):
        progress(done, _FOLDS)
        part = TrainingPart(dataset, split.train, recipe)
        if len(part.classes) > 1:
            space, linear = part.fit_linear(recipe)
            vectors = space.term_vectors(dataset, split.test)
            has_terms = vectors.getnnz(axis=1) > 0
            margins[np.ix_(split.test[has_terms], part.classes)] = linear.margins(vectors[has_terms])
    return margins


def write_suspects(suspects: list[Suspect], path: Path) -> None:
    rows = ([d.id, d.label, suggested, round(doubt, 3), d.title, d.text] for d, suggested, doubt in suspects)
    write_listing(["id", "label", "suggested", "doubt", "title", "text"], rows, path)
