"""Splitting documents into training and test parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from urdutc.corpus.copies import first_copies
from urdutc.corpus.passages import group_of
from urdutc.documents import Document
from urdutc.errors import Message, SettingError
from urdutc.features.arrays import Integers

_MOST_GROUPS = 500


@dataclass(frozen=True)
class Split:
    name: str
    train: Integers
    test: Integers


def groups_of(documents: Sequence[Document]) -> Integers:
    """A number for each document, the same for those that must stay in one fold: copies of a text, and a `group`."""
    first_of_group: dict[object, int] = {}
    places = np.arange(len(documents))
    keys = (group_of(document) or place for place, document in enumerate(documents))
    firsts = [first_of_group.setdefault(key, place) for place, key in enumerate(keys)] + first_copies(documents)
    links = sparse.coo_matrix((np.ones(len(firsts)), (np.r_[places, places], firsts)), (len(places), len(places)))
    return connected_components(links, directed=False)[1].astype(np.int64)


def without_leaks(split: Split, groups: Integers) -> Split:
    """For a split that wasn't made by these groups: the training part loses those that are also in the test part."""
    return replace(split, train=split.train[~np.isin(groups[split.train], groups[split.test])])


def stratified_splits(classes: Integers, groups: Integers, folds: int, seed: int) -> list[Split]:
    """Deals groups, largest first, to the fold that has least of their class.

    scikit-learn's splitters refuse a corpus whose classes are all thinner than the number of folds.
    """
    tally = np.zeros((groups.max() + 1, classes.max() + 1), int)
    np.add.at(tally, (groups, classes), 1)
    if not 2 <= folds <= len(tally):
        fact = f"Can't make {folds} folds of {len(tally)} distinct documents or groups."
        raise SettingError(Message(fact, "Give {folds} from 2 to that."))
    sizes = tally.sum(axis=1)
    order = np.random.RandomState(seed).permutation(len(tally))  # the generator whose stream numpy keeps fixed
    filled = np.zeros((folds, tally.shape[1]), int)
    fold_of = np.empty(len(tally), int)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        fold_of[group] = np.lexsort((filled.sum(axis=1), filled[:, tally[group].argmax()]))[0]
        filled[fold_of[group]] += tally[group]
    return [_split(str(fold + 1), fold_of[groups] == fold) for fold in range(folds)]


def group_splits(values: Sequence[str]) -> list[Split]:
    """Leaves each value out in turn."""
    names, numbers = np.unique(values, return_inverse=True)
    if len(names) > _MOST_GROUPS:
        fact = f"That field has {len(names):,} values, and each would be a fold."
        raise SettingError(Message(fact, "Give {group_by} one with fewer."))
    return [_split(name, numbers == number) for number, name in enumerate(names.tolist())]


def _split(name: str, is_test: np.ndarray) -> Split:
    return Split(name, np.flatnonzero(~is_test), np.flatnonzero(is_test))
