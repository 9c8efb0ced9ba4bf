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
    """Return a group number for each document. A group must stay in one fold.

    Copies of a text are in the same group, and so are documents with the same `group` field.
    """
    first_of_group: dict[object, int] = {}
    places = np.arange(len(documents))
    keys = (group_of(document) or place for place, document in enumerate(documents))
    firsts = [first_of_group.setdefault(key, place) for place, key in enumerate(keys)] + first_copies(documents)
    links = sparse.coo_matrix((np.ones(len(firsts)), (np.r_[places, places], firsts)), (len(places), len(places)))
    return connected_components(links, directed=False)[1].astype(np.int64)


def without_leaks(split: Split, groups: Integers) -> Split:
    """Remove from the training part every group that is also in the test part.

    This is for splits that were made without regard to the groups.
    """
    return replace(split, train=split.train[~np.isin(groups[split.train], groups[split.test])])


def stratified_splits(classes: Integers, groups: Integers, folds: int, seed: int) -> list[Split]:
    """Make stratified folds. Each group, largest first, goes to the fold that has the fewest documents of its class.

    scikit-learn's splitters would refuse a corpus in which every class has fewer documents than there are folds.
    """
    tally = np.zeros((groups.max() + 1, classes.max() + 1), int)
    np.add.at(tally, (groups, classes), 1)
    if not 2 <= folds <= len(tally):
        fact = f"Can't make {folds} folds of {len(tally)} distinct documents or groups."
        raise SettingError(Message(fact, "{folds} must be at least 2, and at most that number."))
    sizes = tally.sum(axis=1)
    # Numpy keeps RandomState's numbers the same in every release.
    order = np.random.RandomState(seed).permutation(len(tally))
    filled = np.zeros((folds, tally.shape[1]), int)
    fold_of = np.empty(len(tally), int)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        fold_of[group] = np.lexsort((filled.sum(axis=1), filled[:, tally[group].argmax()]))[0]
        filled[fold_of[group]] += tally[group]
    return [_split(str(fold + 1), fold_of[groups] == fold) for fold in range(folds)]


def group_splits(values: Sequence[str]) -> list[Split]:
    """Make one split for each distinct value. Its test part has the documents with that value."""
    names, numbers = np.unique(values, return_inverse=True)
    if len(names) > _MOST_GROUPS:
        fact = f"That field has {len(names):,} values, and each would be a fold."
        raise SettingError(Message(fact, "Set {group_by} to a field with fewer values."))
    return [_split(name, numbers == number) for number, name in enumerate(names.tolist())]


def _split(name: str, is_test: np.ndarray) -> Split:
    return Split(name, np.flatnonzero(~is_test), np.flatnonzero(is_test))
