"""What the cards of the ready models share: figures with intervals, and the sources' terms."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from urdutc import Document, Evaluation, Model
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix
from urdutc.experiments.promise_check import promise_table
from urdutc.model.card import markdown_table

RESAMPLES = 2000
METHOD = f"Intervals are from {RESAMPLES:,} bootstrap samples. Calibration error is over ten equal bins of confidence."


class Corpus(NamedTuple):
    documents: list[Document]
    manifest: dict[str, Any]


class Outcomes(NamedTuple):
    """By document. A declined one is predicted as one past the last label."""

    truth: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    shared_labels: np.ndarray  # between the true set and the predicted one
    all_labels: np.ndarray  # the sizes of the two sets, added

    @classmethod
    def of(cls, model: Model, documents: Sequence[Document], labels: list[str] | None = None) -> "Outcomes":
        kept = [document for document in documents if document.label in (labels or model.labels)]
        pairs = zip(kept, model.predict([document.full_text for document in kept], labels), strict=True)
        number = [*model.labels, None].index
        rows = [
            (number(d.label), number(p.label), p.confidence, len({*d.labels} & {*p.labels}), len(d.labels + p.labels))
            for d, p in pairs
        ]
        return cls(*map(np.array, zip(*rows, strict=True)))

    def accuracy(self) -> float:
        return float(np.mean(self.truth == self.predicted))

    def macro_f1(self) -> float:
        size = max(self.truth.max(), self.predicted.max()) + 1
        return averages(confusion_matrix(self.truth, self.predicted, size))["macro_f1"]

    def set_micro_f1(self) -> float:
        return float(2 * self.shared_labels.sum() / self.all_labels.sum())

    def calibration_error(self) -> float:
        return calibration_error(self.confidence, self.truth == self.predicted)


def figure_table(figures: Iterable[tuple[str, Outcomes, Callable[[Outcomes], float]]]) -> str:
    rows = []
    for name, outcomes, score in figures:
        size, style = len(outcomes.truth), ".3f" if score is Outcomes.calibration_error else ".1%"
        draws = np.random.RandomState(0).randint(size, size=(RESAMPLES, size))
        resampled = [score(Outcomes(*(column[draw] for column in outcomes))) for draw in draws]
        low, high = np.quantile(resampled, [0.025, 0.975])
        rows.append([name, f"{score(outcomes):{style}}", f"{low:{style}} to {high:{style}}", f"{size:,}"])
    return markdown_table(["Measure", "Value", "95% interval", "Documents"], rows)


def coverage_table(outcomes_by_kind: dict[str, Outcomes]) -> str:
    header = ["--min-confidence", *(name for kind in outcomes_by_kind for name in (f"{kind} kept", "Accuracy"))]
    rows = []
    for least in (0, 0.5, 0.7, 0.8, 0.9, 0.95):
        rows.append([str(least)])
        for outcomes in outcomes_by_kind.values():
            kept = outcomes.confidence >= least
            rows[-1] += [f"{kept.mean():.1%}", f"{np.mean((outcomes.truth == outcomes.predicted)[kept]):.1%}"]
    return markdown_table(header, rows)


def precision_table(evaluation: Evaluation) -> str:
    return "With `--precision`:\n\n" + markdown_table(*promise_table(evaluation.precision or []))


def terms_section(description: str, documents: Sequence[Document], *corpora: Corpus) -> str:
    sources = {source["name"]: source for corpus in corpora for source in corpus.manifest["sources"]}
    sizes = {name: sum(document.meta.get("source") == name for document in documents) for name in sources}
    rows = [
        [f"{source['repository']} {source['commit'][:7]}", f"{sizes[name]:,}", source["terms"]]
        for name, source in sources.items()
        if sizes[name]
    ]
    holds = (
        "The model holds weights for words and word pairs, and none of the articles. The word vectors that are folded\n"
        "into them were learned from the recipe `news-text`. Its word frequencies come from the Makhzan corpus (MIT\n"
        "licence). None of it is the BBC's text."
    )
    return "\n\n".join(
        [description, holds, markdown_table(["GitHub repository and commit", "Documents", "Terms"], rows)]
    )
