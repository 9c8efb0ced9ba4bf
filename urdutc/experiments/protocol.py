"""Which documents an experiment uses, and how they are split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from urdutc.corpus.document import Document, usual_spellings
from urdutc.errors import InputError, SettingError
from urdutc.training.dataset import field_values
from urdutc.training.folds import Split, group_splits, groups_of, stratified_splits


@dataclass(frozen=True)
class Protocol:
    documents: list[Document]
    splits: list[Split]
    description: str
    sources: list[str] | None = None

    def missing_classes(self, split: Split) -> dict[str, list[str]]:
        """The classes that the split's "training" and "test" parts lack."""
        labels = np.array([document.label for document in self.documents])
        parts = {"training": split.train, "test": split.test}
        return {
            part: lacking for part, rows in parts.items() if (lacking := np.setdiff1d(labels, labels[rows]).tolist())
        }

    def warnings(self) -> list[str]:
        texts = np.array([hash(document.full_text) for document in self.documents])
        seen = {row for split in self.splits for row in split.test[np.isin(texts[split.test], texts[split.train])]}
        leak = f"{len(seen):,} test document(s) are also in their training part. See `urdutc corpus check`."
        return [leak] * bool(seen) + [
            f"Fold {split.name}: the {part} part has no {', '.join(labels)}."
            for split in self.splits
            for part, labels in self.missing_classes(split).items()
        ]


def _classes(documents: Sequence[Document]) -> np.ndarray:
    return np.unique([document.label or "" for document in documents], return_inverse=True)[1]


def sample(documents: Sequence[Document], size: int, seed: int) -> list[Document]:
    """About `size` documents, with the classes in proportion."""
    classes, random = _classes(documents), np.random.RandomState(seed)
    members = (random.permutation(np.flatnonzero(classes == label)) for label in range(classes.max() + 1))
    kept = np.concatenate([rows[: max(round(len(rows) * size / len(classes)), 1)] for rows in members])
    return [documents[place] for place in np.sort(kept)]


def shuffle_labels(documents: Sequence[Document], seed: int) -> list[Document]:
    order = np.random.RandomState(seed).permutation(len(documents))
    return [replace(document, label=documents[other].label) for document, other in zip(documents, order, strict=True)]


def make_protocol(
    documents: list[Document],
    folds: int,
    seed: int,
    repeats: int = 1,
    test: list[Document] | None = None,
    group_by: str | None = None,
    source_field: str | None = None,
) -> Protocol:
    if (test is not None) + bool(group_by) + (repeats > 1) > 1:
        raise SettingError("Give only one of --test, --group-by and --repeats.")
    if test is not None:
        splits = [Split("test", np.arange(len(documents)), len(documents) + np.arange(len(test)))]
        description = f"a fixed test set of {len(test):,} documents"
        spelling = usual_spellings(document.label or "" for document in documents + test)
        documents = [replace(document, label=spelling[document.label or ""]) for document in documents + test]
    elif group_by:
        splits, description = (group_splits(field_values(documents, group_by)), f"leaving out one {group_by} at a time")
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
                f"Fold {split.name} leaves fewer than two classes to train on. Add documents, or split otherwise."
            )
    return Protocol(documents, splits, description, field_values(documents, source_field) if source_field else None)
