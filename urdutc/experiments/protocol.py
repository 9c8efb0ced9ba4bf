"""Which documents an experiment uses, and how they are split."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from urdutc.corpus.copies import first_copies
from urdutc.documents import Document, relabelled, with_usual_spellings
from urdutc.errors import InputError, Message, SettingError, ignore
from urdutc.labels import NO_LABEL
from urdutc.training.folds import Split, group_splits, groups_of, stratified_splits, without_leaks
from urdutc.training.preparation import field_values, prepared, usable
from urdutc.validation import check_count, check_switch


@dataclass(frozen=True)
class Protocol:
    documents: list[Document]
    splits: list[Split]
    description: str
    sources: list[str] | None = None
    unlabelled: Sequence[str] = ()  # for self-training, in every fold
    is_tagger: bool = False

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array([document.label for document in self.documents])

    def tested(self) -> list[Document]:
        return [self.documents[place] for place in np.unique(np.concatenate([split.test for split in self.splits]))]

    def missing_classes(self, split: Split) -> dict[str, list[str]]:
        """Return the classes that are missing from the split's "training" part and from its "test" part."""
        labels = self._labels
        parts = {"training": split.train, "test": split.test}
        return {
            part: lacking for part, rows in parts.items() if (lacking := np.setdiff1d(labels, labels[rows]).tolist())
        }

    def warnings(self) -> list[str]:
        """Warn of classes that a fold lacks, and of test texts that are also in the training part.

        Only a fixed test set can have such texts. The other kinds of split keep copies together.
        """
        warnings = []
        if len(self.splits) == 1:
            texts, [split] = np.array(first_copies(self.documents)), self.splits
            if seen := np.isin(texts[split.test], texts[split.train]).sum():
                warnings.append(f"{seen:,} test document(s) are also in their training part. Check the corpus.")
        if not self.is_tagger:
            warnings += [
                f"Fold {split.name}: the {part} part has no {', '.join(labels)}."
                for split in self.splits
                for part, labels in self.missing_classes(split).items()
            ]
        return warnings


def _classes(documents: Sequence[Document]) -> np.ndarray:
    return np.unique([document.label or "" for document in documents], return_inverse=True)[1]


def _sampled(documents: Sequence[Document], size: int, seed: int) -> list[Document]:
    """Return a random sample of about `size` documents, which keeps the proportions of the classes."""
    classes, random = _classes(documents), np.random.RandomState(seed)
    members = (random.permutation(np.flatnonzero(classes == label)) for label in range(classes.max() + 1))
    kept = np.concatenate([rows[: max(round(len(rows) * size / len(classes)), 1)] for rows in members])
    return [documents[place] for place in np.sort(kept)]


def with_shuffled_labels(documents: Sequence[Document], seed: int) -> list[Document]:
    order = np.random.RandomState(seed).permutation(len(documents))
    return [relabelled(document, documents[other].labels) for document, other in zip(documents, order, strict=True)]


def _negatives_marked(documents: Iterable[Document]) -> list[Document]:
    """Give `NO_LABEL` to each document without a label. For a tagger, these are negative examples."""
    return [d if d.label else relabelled(d, [NO_LABEL]) for d in with_usual_spellings(documents)]


def make_protocol(
    documents: Iterable[Document],
    *,
    seed: int = 0,
    folds: int = 10,
    repeats: int = 1,
    test: Iterable[Document] | None = None,
    group_by: str | None = None,
    sample: int | None = None,
    shuffle_labels: bool = False,
    source_field: str | None = None,
    corrections: bool = True,
    is_tagger: bool = False,
    note: Callable[[str], None] = ignore,
) -> Protocol:
    folds, repeats = check_count("folds", folds, 2), check_count("repeats", repeats, 1)
    if sum([test is not None, bool(group_by), repeats > 1]) > 1:
        raise SettingError(Message("", "Give only one of {test}, {group_by} and {repeats}."))
    documents = prepared(
        _negatives_marked(documents) if is_tagger else documents,
        note,
        is_tagger,
        corrections=check_switch("corrections", corrections),
    )
    if sample is not None:
        documents = _sampled(documents, check_count("sample", sample, 4), seed)
    if check_switch("shuffle_labels", shuffle_labels):
        documents = with_shuffled_labels(documents, seed)

    if test is not None:
        held_out = usable(_negatives_marked(test) if is_tagger else test, note, for_training=False)
        splits = [Split("test", np.arange(len(documents)), len(documents) + np.arange(len(held_out)))]
        description = f"a fixed test set of {len(held_out):,} documents"
        documents = with_usual_spellings(documents + held_out)
    elif group_by:
        groups = groups_of(documents)
        splits = [without_leaks(split, groups) for split in group_splits(field_values(documents, group_by, "group_by"))]
        description = f"leaving out one {group_by} at a time"
    else:
        classes, groups = _classes(documents), groups_of(documents)
        splits = [
            replace(split, name=str(repeat * folds + int(split.name)))
            for repeat in range(repeats)
            for split in stratified_splits(classes, groups, folds, (seed + repeat) % 2**32)
        ]
        description = f"{folds} stratified folds" + (f", repeated {repeats} times" if repeats > 1 else "")
    for split in splits:
        if len({documents[place].label for place in split.train}) < 2:
            raise InputError(
                f"Fold {split.name} leaves fewer than two classes to train on. "
                "Add documents, or split them in another way."
            )
    sources = field_values(documents, source_field, "source_field") if source_field else None
    return Protocol(documents, splits, description, sources, is_tagger=is_tagger)
