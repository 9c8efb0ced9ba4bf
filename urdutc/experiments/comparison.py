"""Comparing saved models on the same documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from urdutc.documents import Document, corpus_hash, text_hashes, with_usual_spellings
from urdutc.errors import Message, SettingError, log_warning
from urdutc.experiments.evaluation import Evaluation, evaluate, marks_of_names
from urdutc.experiments.label_sets import SET_METRICS, interval, resampled_scores, set_scores
from urdutc.experiments.significance import ALPHA, bootstrap, from_resamples, holm, mcnemar, show_p
from urdutc.experiments.typesetting import Table
from urdutc.labels import Vocabulary, label_key
from urdutc.model.model import Model, is_tagger
from urdutc.training.word_prior import overlap_warning
from urdutc.validation import listed

_CORRECTED = "The p-values, but not the intervals, are corrected by Holm's method for the number of pairs."


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """The result of `compare`.

    `scores` has a row for each model. `pairs` has a row for each pair of models. It gives the second model's lead in
    macro-F1 with a paired bootstrap test, and McNemar's exact test of their accuracy. The p-values are corrected by
    Holm's method.

    If there are sets of labels, `set_scores` and `set_pairs` give the same for micro-F1 over those sets. If any model
    is a tagger, only those two tables are filled.
    """

    documents: int
    scores: pd.DataFrame
    pairs: pd.DataFrame
    set_scores: pd.DataFrame | None = None
    set_pairs: pd.DataFrame | None = None
    warnings: Sequence[str] = ()

    def to_dict(self) -> dict[str, Any]:
        tables = {name: getattr(self, name) for name in ("scores", "pairs", "set_scores", "set_pairs")}
        records = {name: table.to_dict("records") for name, table in tables.items() if table is not None}
        return {"documents": self.documents, **records, "correction": "holm", "warnings": list(self.warnings)}

    def __str__(self) -> str:
        return "\n".join(table.markdown() for table in comparison_tables(self))


def compare(
    models: Sequence[Model] | Mapping[str, Model], documents: Iterable[Document], labels: Sequence[str] | None = None
) -> Comparison:
    """Compare models on their main labels, as `evaluate` scores them, and on sets of labels if there are any.

    To name the models, give a mapping from names to models.
    """
    named = dict(models) if isinstance(models, Mapping) else {f"model {n}": m for n, m in enumerate(listed(models), 1)}
    if len(named) < 2:
        raise SettingError(Message("There is nothing to compare.", "Give two or more different models as {model}."))
    documents = with_usual_spellings(documents)
    evaluations = {name: evaluate(model, documents, labels) for name, model in named.items()}
    warnings = [warning for name, model in named.items() if (warning := training_data_warning(name, model, documents))]
    for warning in warnings:
        log_warning(warning)
    if any(map(is_tagger, named.values())):
        kept, scores, pairs = documents, pd.DataFrame(), pd.DataFrame()
    else:
        asked = Vocabulary(next(iter(evaluations.values())).confusion["rows"])
        kept = [document for document in documents if document.label and document.label in asked]
        scores, pairs = _by_main_label(evaluations, kept)
    has_sets = any(evaluation.set_micro_f1 is not None for evaluation in evaluations.values())
    over_sets = _over_sets(named, kept, labels) if has_sets else {}
    return Comparison(documents=len(kept), scores=scores, pairs=pairs, **over_sets, warnings=warnings)


def training_data_warning(name: str, model: Model, documents: list[Document]) -> str | None:
    """Return a warning if the model, or its word vectors, learned from some of these documents.

    An older card has no sketch. It has only a hash of the whole training corpus.
    """
    data, hashes = model.card["data"], text_hashes(documents)
    sampled = set(data.get("sketch", "").split())
    whole = corpus_hash(document for document in documents if document.label and document.full_text.strip())
    if data["sha256"] == whole or sampled & hashes:
        # The sketch has all the training hashes up to its highest one, so only hashes in that range can be compared.
        comparable = [each for each in hashes if each <= max(sampled, default="")]
        share = len(sampled & hashes) / len(comparable) if data["sha256"] != whole else 1
        return f"{name} was trained on about {share:.0%} of these documents, so its scores are too high."
    overlap = overlap_warning(documents) if model.card["recipe"].get("vectors") else None
    return overlap and f"{name}: {overlap}"


def _with_verdicts(pairs: pd.DataFrame, p_values: list[str]) -> pd.DataFrame:
    pairs = pairs.assign(**{name: holm(pairs[name].tolist()) for name in p_values})
    better = np.where(pairs.difference > 0, pairs["second"], pairs["first"])
    verdicts = zip(better, pairs.p_bootstrap, strict=True)
    return pairs.assign(
        verdict=[f"{name} is better" if p < ALPHA else "no measurable difference" for name, p in verdicts]
    )


def _over_sets(named: dict[str, Model], documents: list[Document], labels: Sequence[str] | None) -> dict[str, Any]:
    asked = Vocabulary(listed(labels)) if labels else None
    truths = [[label for label in document.labels if asked is None or label in asked] for document in documents]
    texts = [document.full_text for document in documents]
    truth, *given = marks_of_names(truths, *([p.labels for p in m.predict(texts, labels)] for m in named.values()))
    found = {name: set_scores(truth, marks) for name, marks in zip(named, given, strict=True)}
    resampled = {name: resampled_scores(truth, marks) for name, marks in zip(named, given, strict=True)}
    scores = []
    for name in named:
        row: list[Any] = [name]
        for metric in SET_METRICS:
            row += [found[name][metric], *interval(resampled[name][metric])]
        scores.append(row)
    header = ["model", *(f"{metric}{end}" for metric in SET_METRICS for end in ("", "_ci_low", "_ci_high"))]
    metric, rows = "set_micro_f1", []
    for first, second in combinations(named, 2):
        lead = found[second][metric] - found[first][metric]
        rows.append(
            [first, second, *astuple(from_resamples(lead, resampled[second][metric] - resampled[first][metric]))]
        )
    pairs = pd.DataFrame(rows, columns=["first", "second", "difference", "ci_low", "ci_high", "p_bootstrap"])
    return {"set_scores": pd.DataFrame(scores, columns=header), "set_pairs": _with_verdicts(pairs, ["p_bootstrap"])}


def _by_main_label(evaluations: dict[str, Evaluation], kept: list[Document]) -> tuple[pd.DataFrame, pd.DataFrame]:
    numbers: dict[str, int] = {}

    def numbered(found: Iterable[str | None]) -> np.ndarray:
        return np.array([numbers.setdefault(label_key(label or ""), len(numbers)) for label in found])

    truth, predicted = numbered(document.label for document in kept), {}
    for name, evaluation in evaluations.items():
        missed = {id(document): prediction.label for document, prediction in evaluation.errors}
        predicted[name] = numbered(missed.get(id(document), document.label) for document in kept)

    rows = []
    for first, second in combinations(evaluations, 2):
        of_first, of_second = bootstrap(truth, [predicted[first], predicted[second]], "macro_f1").T
        lead = from_resamples(evaluations[second].macro_f1 - evaluations[first].macro_f1, of_second - of_first)
        first_is_right, second_is_right = predicted[first] == truth, predicted[second] == truth
        only_first = int((first_is_right & ~second_is_right).sum())
        only_second = int((second_is_right & ~first_is_right).sum())
        p_mcnemar = mcnemar(only_first, only_second)
        rows.append([first, second, lead.mean, lead.low, lead.high, lead.p_value, only_first, only_second, p_mcnemar])
    columns = ["difference", "ci_low", "ci_high", "p_bootstrap", "only_first_right", "only_second_right", "p_mcnemar"]
    pairs = _with_verdicts(pd.DataFrame(rows, columns=["first", "second", *columns]), ["p_bootstrap", "p_mcnemar"])
    scores = [
        [name, e.macro_f1, *e.intervals["macro_f1"], e.accuracy, sum(e.declined.values()), e.unknown_labels]
        for name, e in evaluations.items()
    ]
    header = ["model", "macro_f1", "ci_low", "ci_high", "accuracy", "declined", "unknown_labels"]
    return pd.DataFrame(scores, columns=header), pairs


def comparison_tables(found: Comparison) -> list[Table]:
    first, *rest = [*(_main_label_tables(found) if len(found.scores) else []), *_sets_tables(found)]
    return [replace(first, notes=[*(f"Warning: {warning}" for warning in found.warnings), *first.notes]), *rest]


def _sets_tables(found: Comparison) -> list[Table]:
    if found.set_scores is None or found.set_pairs is None:
        return []
    scores = [
        [row["model"], *(f"{row[m]:.1%} ({row[f'{m}_ci_low']:.1%} to {row[f'{m}_ci_high']:.1%})" for m in SET_METRICS)]
        for row in found.set_scores.to_dict("records")
    ]
    pairs = [
        [
            f"{row.second} against {row.first}",
            f"{100 * row.difference:+.2f}",
            f"{100 * row.ci_low:+.2f} to {100 * row.ci_high:+.2f}",
            show_p(row.p_bootstrap),
            row.verdict,
        ]
        for row in found.set_pairs.itertuples()
    ]
    header = ["Model", "Micro-F1 over sets (95% interval)", "Macro-F1 over sets (95% interval)"]
    tests = ["Pair", "Micro-F1 over sets", "95% interval", "p (bootstrap)", "Verdict"]
    return [
        Table(f"Over sets of labels, on {found.documents:,} documents", header, scores),
        Table("Paired tests over sets of labels", tests, pairs, [_CORRECTED]),
    ]


def _main_label_tables(found: Comparison) -> list[Table]:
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
        f"{row.model} has no {', '.join(row.unknown_labels)}: these labels count as wrong."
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
            ["Pair", "Macro-F1", "95% interval", "p (bootstrap)", "Only this one right", "p (McNemar)", "Verdict"],
            pairs,
            [_CORRECTED + (" These are scores of the main label." if found.set_scores is not None else "")],
        ),
    ]
