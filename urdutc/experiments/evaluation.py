"""Scoring a model on labelled documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import MultiLabelBinarizer

from urdutc.documents import Document, with_usual_spellings
from urdutc.errors import InputError, Message
from urdutc.experiments.label_sets import SET_METRICS, Marks, interval, marks_of, resampled_scores, set_scores
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix, per_class
from urdutc.experiments.promise_check import check_promise
from urdutc.experiments.significance import bootstrap
from urdutc.experiments.tagger_scores import tagger_scores
from urdutc.files.table_output import write_listing
from urdutc.labels import Vocabulary
from urdutc.model.decisions import choose_labels
from urdutc.model.model import Model, decisions_of, gives_several_labels, is_tagger
from urdutc.model.prediction import Prediction
from urdutc.validation import unusable

DECLINED = "(declined)"
_NAMES_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """The result of `evaluate`. Scores go from 0 to 1.

    `set_micro_f1` and `set_macro_f1` score each document's whole set of labels. They are None unless the model can
    give several labels, or a document has several. All the other scores are for the main label.

    `errors` has each document that got a wrong main label or none, with its prediction, the most confident first.
    `intervals` has the 95% bootstrap interval of `macro_f1`, of `accuracy` and of any scores over sets.
    `precision` has a row for each precision that was checked. It says what share of the documents need no review, and
    whether their labels really reach that precision.

    A tagger's scores are all over sets of labels. Its `accuracy` is the share of documents whose whole set is right,
    and its `confusion` is empty.
    """

    macro_f1: float
    micro_f1: float
    accuracy: float
    set_micro_f1: float | None
    set_macro_f1: float | None
    calibration_error: float
    intervals: dict[str, list[float]]
    documents: int
    left_out: int
    unlabelled: int
    declined: dict[str, int]
    unknown_labels: list[str]
    per_class: dict[str, dict[str, float]] = field(repr=False)
    confusion: dict[str, Any] = field(repr=False)
    errors: list[tuple[Document, Prediction]] = field(repr=False)
    precision: list[dict[str, Any]] | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures in the form that `urdutc evaluate` prints as JSON."""
        figures = {figure.name: getattr(self, figure.name) for figure in fields(self) if figure.name != "errors"}
        return {name: value for name, value in figures.items() if value is not None}


def evaluate(
    model: Model, documents: Iterable[Document], labels: Sequence[str] | None = None, *, precision: float | None = None
) -> Evaluation:
    """Score a model on labelled documents.

    A declined document counts as wrong. With `labels`, a document is left out if its main label is not among them. For
    a tagger, a document without a label counts as an example that has none of the labels. `precision` is checked in
    addition to the usual precisions.
    """
    if not isinstance(model, Model):
        raise unusable("model", model, "a Model, from urdutc.load or urdutc.train")
    documents = with_usual_spellings(documents)
    known = Vocabulary(model.labels[place] for place in choose_labels(model.labels, labels))
    if is_tagger(model):
        return _evaluate_tagger(model, documents, known, bool(labels), precision)
    labelled = [document for document in documents if document.label]
    kept = [document for document in labelled if not labels or document.labels[0] in known]
    # The true labels, in the model's spelling. A further label that is not among `labels` doesn't count as missed.
    truths = [[known.spelled(label) for label in document.labels if not labels or label in known] for document in kept]
    if not any(main in known for main, *_ in truths):
        raise _no_known_label(known, documents)

    texts = [document.full_text for document in kept]
    predictions = model.predict(texts, labels)
    names = list(dict.fromkeys([*known.names, *(main for main, *_ in truths)]))
    number = {name: place for place, name in enumerate([*names, None])}
    truth = np.array([number[main] for main, *_ in truths])
    predicted = np.array([number[prediction.label] for prediction in predictions])
    confidence = np.array([prediction.confidence for prediction in predictions])
    confusion, answered = confusion_matrix(truth, predicted, len(number)), predicted < len(names)
    wrong = np.flatnonzero(truth != predicted)
    has_sets = gives_several_labels(model) or any(len(label_set) > 1 for label_set in truths)
    resampled = {name: bootstrap(truth, [predicted], name) for name in ("macro_f1", "accuracy")}
    over_sets: dict[str, Any] = dict.fromkeys(SET_METRICS)
    if has_sets:
        marks = marks_of_names(truths, [prediction.labels for prediction in predictions])
        over_sets, of_sets = set_scores(*marks), resampled_scores(*marks)
        resampled |= {name: of_sets[name] for name in SET_METRICS}
    rows = zip(names, *per_class(confusion), confusion.sum(axis=1), strict=False)
    return Evaluation(
        **averages(confusion),
        **over_sets,
        calibration_error=calibration_error(confidence[answered], (truth == predicted)[answered]),
        intervals={name: interval(samples) for name, samples in resampled.items()},
        documents=len(kept),
        left_out=len(labelled) - len(kept),
        unlabelled=len(documents) - len(labelled),
        declined=dict(Counter(prediction.reason for prediction in predictions if prediction.reason)),
        unknown_labels=sorted({label for label_set in truths for label in label_set} - set(known.names)),
        per_class={
            label: {"precision": float(precision), "recall": float(recall), "f1": float(f1), "support": int(support)}
            for label, precision, recall, f1, support in rows
        },
        confusion={"rows": names, "columns": [*names, DECLINED], "counts": confusion[:-1].tolist()},
        errors=[(kept[place], predictions[place]) for place in wrong[np.argsort(-confidence[wrong], kind="stable")]],
        precision=check_promise(model, texts, truths, labels, precision),
    )


def _no_known_label(known: Vocabulary, documents: list[Document]) -> InputError:
    found = ", ".join(sorted({document.labels[0] for document in documents if document.label})[:10]) or "none"
    names = ", ".join(known.names[:_NAMES_SHOWN]) + (", ..." if len(known) > _NAMES_SHOWN else "")
    fact = f"No document has one of the labels {names}. The corpus has these labels: {found}."
    return InputError(Message(fact, "Check that you chose the right model and the right {label_column}."))


def _evaluate_tagger(
    model: Model, documents: list[Document], known: Vocabulary, only_known: bool, precision: float | None
) -> Evaluation:
    truths = [known.all_spelled(label for label in d.labels if not only_known or label in known) for d in documents]
    if not any(label in known for truth in truths for label in truth):
        raise _no_known_label(known, documents)
    texts = [document.full_text for document in documents]
    unknown = sorted({label for own in truths for label in own} - {*known.names})
    decisions, names = decisions_of(model, texts, known.names), [*known.names, *unknown]
    predictions, marks = decisions.predictions(), MultiLabelBinarizer(classes=names).fit_transform
    truth, given = marks(truths) > 0, marks(decisions.label_sets()) > 0
    probabilities = np.pad(decisions.probabilities, [(0, 0), (0, len(unknown))])
    surest_first = np.argsort(-np.abs(probabilities - truth).max(axis=1), kind="stable")
    return Evaluation(
        **tagger_scores(names, truth, given, probabilities),
        documents=len(documents),
        left_out=0,
        unlabelled=0,
        declined=dict(Counter(decisions.reasons.values())),
        unknown_labels=unknown,
        errors=[(documents[at], predictions[at]) for at in surest_first if (truth[at] != given[at]).any()],
        precision=check_promise(model, texts, truths, known.names, precision),
    )


def write_errors(evaluation: Evaluation, path: Path, as_sets: bool = False) -> None:
    """Write the mistakes to a table. `as_sets` is for a tagger: each label cell then has a list of labels."""

    def row(document: Document, prediction: Prediction) -> list[Any]:
        truth, given = (document.labels, prediction.labels) if as_sets else (document.label, prediction.label)
        return [
            document.id,
            truth,
            prediction.reason or given,
            round(prediction.confidence, 6),
            document.title,
            document.text,
        ]

    write_listing(["id", "label", "predicted", "confidence", "title", "text"], starmap(row, evaluation.errors), path)


def marks_of_names(*label_sets: Sequence[Sequence[str]]) -> list[Marks]:
    """Convert each list of label sets to marks. A label has the same column in all the results."""
    vocabulary = Vocabulary(label for each in label_sets for labels in each for label in labels)
    return [marks_of([list(map(vocabulary.place, labels)) for labels in each], len(vocabulary)) for each in label_sets]
