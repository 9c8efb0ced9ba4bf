"""Checking whether a model reaches its promised precision on a user's own labelled documents."""

from collections.abc import Sequence
from typing import Any

from scipy.stats import binom

from urdutc.model.deciders import decider_of
from urdutc.model.model import Model, choice_for, is_tagger, predictor_of

_USUAL_PRECISIONS = (0.8, 0.9, 0.95, 0.98)
_BY_CHANCE = 0.05


def check_promise(
    model: Model, texts: list[str], truths: list[list[str]], labels: Sequence[str] | None, precision: float | None
) -> list[dict[str, Any]] | None:
    """Return a row for each usual precision that the model can reach, and for `precision`.

    Return None if the model has no thresholds. In a row, `passed` is the share of the documents that need no review,
    and `right` is the share of their main labels that are right. For a tagger, `right` covers all the labels that it
    gives, and the row also has `recall`.
    """
    choice_for(model, precision=precision)  # raises if the model can't reach it
    predictor = predictor_of(model)
    if (promise := predictor.parameters.promise) is None:
        return None
    scores, decider, rows = predictor.score(texts), decider_of(predictor.parameters), []
    for level in sorted({*_USUAL_PRECISIONS, *filter(None, [precision])}):
        if level <= promise.highest:
            decisions = decider.decide(scores, choice_for(model, labels, precision=level))
            passes = [] if decisions.review is None else (~decisions.review).tolist()
            row = {"precision": level, "passed": sum(passes) / len(texts)}
            rows.append(row | _judged(model, decisions.label_sets(), truths, passes, level))
    return rows


def _judged(
    model: Model, given: list[list[str]], truths: list[list[str]], passes: list[bool], level: float
) -> dict[str, Any]:
    pairs = list(zip(given, truths, strict=True))
    if is_tagger(model):
        hits = [label in truth for labels, truth in pairs for label in labels]
        return _verdict(hits, level) | {"recall": sum(hits) / max(sum(map(len, truths)), 1)}
    hits = [labels[0] == truth[0] for (labels, truth), passed in zip(pairs, passes, strict=True) if passed]
    further = [label in truth for labels, truth in pairs for label in labels[1:]]
    return _verdict(hits, level) | {"further": _verdict(further, level)}


def _verdict(hits: list[bool], level: float) -> dict[str, Any]:
    """Summarize the hits. `holds` is false only if the precision is significantly below `level`, by a binomial test."""
    if not hits:
        return {"labels": 0, "right": None, "holds": None}
    holds = bool(binom.cdf(sum(hits), len(hits), level) >= _BY_CHANCE)
    return {"labels": len(hits), "right": sum(hits) / len(hits), "holds": holds}


def promise_table(rows: list[dict[str, Any]]) -> tuple[list[str], list[list[str]]]:
    """Return a header and rows of text, for the terminal and for cards."""

    def right(verdict: dict[str, Any]) -> str:
        return "-" if verdict["right"] is None else f"{verdict['right']:.1%}"

    def holds(verdict: dict[str, Any], level: float) -> str:
        if verdict["right"] is None:
            return "-"
        if verdict["right"] >= level:
            return "yes"
        return "within chance" if verdict["holds"] else "NO"

    is_for_tagger, has_further = "recall" in rows[0], any(row.get("further", {}).get("labels") for row in rows)
    header = ["Precision", "Need no review", "Labels right" if is_for_tagger else "Of those, right", "Promise holds"]
    cells = [
        [f"{row['precision']:g}", f"{row['passed']:.1%}", right(row), holds(row, row["precision"])] for row in rows
    ]
    if is_for_tagger:
        return [*header, "Recall"], [[*own, f"{row['recall']:.1%}"] for own, row in zip(cells, rows, strict=True)]
    if has_further:
        header += ["Further labels", "Of those, right"]
        for own, row in zip(cells, rows, strict=True):
            own += [f"{row['further']['labels']:,}", right(row["further"])]
    return header, cells
