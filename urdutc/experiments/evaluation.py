"""A model against labelled documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from urdutc.documents import Document, with_usual_spellings
from urdutc.errors import InputError, Message
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix, per_class
from urdutc.experiments.significance import ALPHA, bootstrap
from urdutc.files.table_output import write_listing
from urdutc.labels import Vocabulary
from urdutc.model.decisions import choose_labels
from urdutc.model.model import Model, gives_several_labels
from urdutc.model.prediction import Prediction
from urdutc.validation import unusable

DECLINED = "(declined)"


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Scores from 0 to 1. All are of the main label but `set_micro_f1` and `set_macro_f1`, which are over sets of
    labels, and None unless the model or a document has several.

    `errors` has each document whose main label was missed, with its prediction, the most confident first.
    `intervals` has the 95% bootstrap interval of `macro_f1` and of `accuracy`.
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

    def to_dict(self) -> dict[str, Any]:
        """The figures, as `urdutc evaluate` prints them in JSON."""
        figures = {figure.name: getattr(self, figure.name) for figure in fields(self) if figure.name != "errors"}
        return {name: value for name, value in figures.items() if value is not None}


def evaluate(model: Model, documents: Iterable[Document], labels: Sequence[str] | None = None) -> Evaluation:
    """A declined document counts as wrong. With `labels`, documents whose main label is another are left out."""
    if not isinstance(model, Model):
        raise unusable("model", model, "a Model, from urdutc.load or urdutc.train")
    documents = with_usual_spellings(documents)
    known = Vocabulary(model.labels[place] for place in choose_labels(model.labels, labels))
    labelled = [document for document in documents if document.label]
    kept = [document for document in labelled if not labels or document.labels[0] in known]
    # In the model's spelling. A further label that the model wasn't asked for is no miss.
    truths = [[known.spelled(label) for label in document.labels if not labels or label in known] for document in kept]
    if not any(main in known for main, *_ in truths):
        found = ", ".join(sorted({document.labels[0] for document in labelled})[:10]) or "none"
        fact = f"No document has one of the labels {', '.join(known.names)}. The corpus's labels: {found}."
        raise InputError(Message(fact, "Check the model, and {label_column}."))

    predictions = model.predict([document.full_text for document in kept], labels)
    names = list(dict.fromkeys([*known.names, *(main for main, *_ in truths)]))
    number = {name: place for place, name in enumerate([*names, None])}
    truth = np.array([number[main] for main, *_ in truths])
    predicted = np.array([number[prediction.label] for prediction in predictions])
    confidence = np.array([prediction.confidence for prediction in predictions])
    confusion, answered = confusion_matrix(truth, predicted, len(number)), predicted < len(names)
    wrong = np.flatnonzero(truth != predicted)
    has_sets = gives_several_labels(model) or any(len(label_set) > 1 for label_set in truths)
    set_micro_f1, set_macro_f1 = _over_sets(truths, predictions) if has_sets else (None, None)
    rows = zip(names, *per_class(confusion), confusion.sum(axis=1), strict=False)
    return Evaluation(
        **averages(confusion),
        set_micro_f1=set_micro_f1,
        set_macro_f1=set_macro_f1,
        calibration_error=calibration_error(confidence[answered], (truth == predicted)[answered]),
        intervals={
            name: np.quantile(bootstrap(truth, [predicted], name), [ALPHA / 2, 1 - ALPHA / 2]).tolist()
            for name in ("macro_f1", "accuracy")
        },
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
    )


def write_errors(evaluation: Evaluation, path: Path) -> None:
    rows = ([d.id, d.label, p.label or p.reason, round(p.confidence, 6), d.title, d.text] for d, p in evaluation.errors)
    write_listing(["id", "label", "predicted", "confidence", "title", "text"], rows, path)


def _over_sets(truths: list[list[str]], predictions: list[Prediction]) -> tuple[float, float]:
    """Micro-F1, and macro-F1 over the labels that the documents have."""
    given = [prediction.labels for prediction in predictions]
    binarizer = MultiLabelBinarizer().fit([*truths, *given, [DECLINED]])  # one column alone would pass for binary
    truth, predicted = binarizer.transform(truths), binarizer.transform(given)
    macro = f1_score(truth, predicted, labels=np.flatnonzero(truth.any(axis=0)), average="macro")
    return float(f1_score(truth, predicted, average="micro")), float(macro)
