"""Saved models side by side, on the same documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from urdutc.documents import Document, with_usual_spellings
from urdutc.errors import Message, SettingError
from urdutc.experiments.evaluation import evaluate
from urdutc.experiments.significance import ALPHA, bootstrap, from_resamples, holm, mcnemar, show_p
from urdutc.experiments.typesetting import Table
from urdutc.labels import Vocabulary, label_key
from urdutc.model.model import Model, is_tagger
from urdutc.validation import listed


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """`scores` has a row for each model. `pairs` has one for each two: the second's lead in macro-F1 by a paired
    bootstrap, and McNemar's exact test of their accuracy. The p-values are corrected by Holm's method.
    """

    documents: int
    scores: pd.DataFrame
    pairs: pd.DataFrame

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "scores": self.scores.to_dict("records"),
            "pairs": self.pairs.to_dict("records"),
        }

    def __str__(self) -> str:
        return "\n".join(table.markdown() for table in comparison_tables(self))


def compare(
    models: Sequence[Model] | Mapping[str, Model], documents: Iterable[Document], labels: Sequence[str] | None = None
) -> Comparison:
    """By the main label, as in `evaluate`. A mapping gives the models their names."""
    named = dict(models) if isinstance(models, Mapping) else {f"model {n}": m for n, m in enumerate(listed(models), 1)}
    if len(named) < 2:
        raise SettingError(Message("There is nothing to compare.", "Give {model} two or more different ones."))
    for name, model in named.items():
        if isinstance(model, Model) and is_tagger(model):
            raise SettingError(f"{name} is a tagger, and a comparison is of main labels. Evaluate each tagger alone.")
    documents = with_usual_spellings(documents)
    evaluations = {name: evaluate(model, documents, labels) for name, model in named.items()}
    asked = Vocabulary(next(iter(evaluations.values())).confusion["rows"])
    kept = [document for document in documents if document.label and document.label in asked]
    numbers: dict[str, int] = {}

    def numbered(found: Iterable[str | None]) -> np.ndarray:
        return np.array([numbers.setdefault(label_key(label or ""), len(numbers)) for label in found])

    truth, predicted = numbered(document.label for document in kept), {}
    for name, evaluation in evaluations.items():
        missed = {id(document): prediction.label for document, prediction in evaluation.errors}
        predicted[name] = numbered(missed.get(id(document), document.label) for document in kept)

    rows = []
    for first, second in combinations(named, 2):
        resampled = bootstrap(truth, [predicted[first], predicted[second]], "macro_f1") @ [-1, 1]
        lead = from_resamples(evaluations[second].macro_f1 - evaluations[first].macro_f1, resampled)
        right = predicted[first] == truth, predicted[second] == truth
        only = int((right[0] & ~right[1]).sum()), int((right[1] & ~right[0]).sum())
        rows.append([first, second, lead.mean, lead.low, lead.high, lead.p_value, *only, mcnemar(*only)])
    columns = ["difference", "ci_low", "ci_high", "p_bootstrap", "only_first_right", "only_second_right", "p_mcnemar"]
    pairs = pd.DataFrame(rows, columns=["first", "second", *columns])
    pairs = pairs.assign(**{name: holm(pairs[name].tolist()) for name in ("p_bootstrap", "p_mcnemar")})
    better = np.where(pairs.difference > 0, pairs["second"], pairs["first"])
    pairs["verdict"] = [
        f"{name} is better" if p < ALPHA else "no measurable difference"
        for name, p in zip(better, pairs.p_bootstrap, strict=True)
    ]
    scores = [
        [name, e.macro_f1, *e.intervals["macro_f1"], e.accuracy, sum(e.declined.values()), e.unknown_labels]
        for name, e in evaluations.items()
    ]
    header = ["model", "macro_f1", "ci_low", "ci_high", "accuracy", "declined", "unknown_labels"]
    return Comparison(documents=len(kept), scores=pd.DataFrame(scores, columns=header), pairs=pairs)


def comparison_tables(found: Comparison) -> list[Table]:
    scores = [
        [
            row.model,
            f"{row.macro_f1:.1%}",
            f"{row.ci_low:.1%} to {row.ci_high:.1%}",
            f"{row.accuracy:.1%}",
            str(row.declined),
        ]
        for row in found.scores.itertuples()
    ]
    lacking = [
        f"{row.model} has no {', '.join(row.unknown_labels)}: these count as wrong."
        for row in found.scores.itertuples()
        if row.unknown_labels
    ]
    pairs = [
        [
            f"{row.second} against {row.first}",
            f"{100 * row.difference:+.2f}",
            f"{100 * row.ci_low:+.2f} to {100 * row.ci_high:+.2f}",
            show_p(row.p_bootstrap),
            f"{row.only_second_right} : {row.only_first_right}",
            show_p(row.p_mcnemar),
            row.verdict,
        ]
        for row in found.pairs.itertuples()
    ]
    return [
        Table(
            f"On {found.documents:,} documents",
            ["Model", "Macro-F1", "95% interval", "Accuracy", "Declined"],
            scores,
            lacking,
        ),
        Table(
            "Paired tests",
            ["Pair", "Macro-F1", "95% interval", "p (bootstrap)", "Alone right", "p (McNemar)", "Verdict"],
            pairs,
        ),
    ]
