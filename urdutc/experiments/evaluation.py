"""A model against labelled documents."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from urdutc.corpus.document import Document, label_key
from urdutc.errors import InputError
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix, per_class
from urdutc.model.model import Model

DECLINED = "(declined)"


def evaluate(model: Model, documents: Sequence[Document], labels: Sequence[str] | None = None) -> dict[str, Any]:
    """A declined document counts as wrong. With `labels`, documents that carry another are left out."""
    names = {label_key(model.labels[row]): model.labels[row] for row in model._choose(labels)}
    known = set(names)
    labelled = [(document, document.label) for document in documents if document.label]
    kept = [(document, label) for document, label in labelled if not labels or label_key(label) in known]
    if not any(label_key(label) in known for _, label in kept):
        found = ", ".join(sorted({label for _, label in labelled})[:10]) or "none (see --label-column)"
        raise InputError(
            f"No document has one of the labels {', '.join(names.values())}. The corpus's labels: {found}."
        )
    names |= {label_key(label): label for _, label in kept if label_key(label) not in known}
    number = {key: place for place, key in enumerate(names)}

    predictions = model.predict([document.full_text for document, _ in kept], labels)
    truth = np.array([number[label_key(label)] for _, label in kept])
    predicted = np.array([number[label_key(p.label)] if p.label else len(names) for p in predictions])
    confusion = confusion_matrix(truth, predicted, len(names) + 1)
    answered = predicted < len(names)
    confidence = np.array([prediction.confidence for prediction in predictions])
    rows = zip(names.values(), *per_class(confusion), confusion.sum(axis=1), strict=False)
    return averages(confusion) | {
        "calibration_error": calibration_error(confidence[answered], (truth == predicted)[answered]),
        "documents": len(kept),
        "left_out": len(labelled) - len(kept),
        "unlabelled": len(documents) - len(labelled),
        "declined": dict(Counter(prediction.reason for prediction in predictions if prediction.reason)),
        "unknown_labels": [label for key, label in names.items() if key not in known],
        "per_class": {
            label: {"precision": float(precision), "recall": float(recall), "f1": float(f1), "support": int(support)}
            for label, precision, recall, f1, support in rows
        },
        "confusion": {
            "rows": list(names.values()),
            "columns": [*names.values(), DECLINED],
            "counts": confusion[:-1].tolist(),
        },
    }
