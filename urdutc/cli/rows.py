"""Predictions as rows, and rows as text. Runs in the worker processes of `classify`."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any

from urdutc.model.model import Model
from urdutc.model.prediction import UNREADABLE, Prediction

# The ids, the texts (None for an unreadable one), and the input's columns where they are kept.
Batch = tuple[list[str | int], list[str | None], list[dict[str, Any]]]
KEPT_PREFIX = "urdutc_"
_DIGITS = 6
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
_quoted = cache(_to_json)  # for labels and reasons, which are few


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula. An apostrophe in front keeps it text."""
    if isinstance(cell, list):
        cell = _to_json(cell)
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def delimited(rows: Iterable[Iterable[Any]], style: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="," if style == "csv" else "\t").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def json_line(record: dict[str, Any]) -> str:
    return _to_json(record) + "\n"


@dataclass(frozen=True)
class Job:
    model: Model
    labels: list[str]
    min_confidence: float
    top_k: int | None
    style: str

    def predict(self, texts: list[str | None]) -> list[Prediction]:
        predictions = self.model.predict(texts, self.labels, min_confidence=self.min_confidence)
        unreadable = Prediction(None, reason=UNREADABLE)
        return [unreadable if text is None else p for text, p in zip(texts, predictions, strict=True)]

    def ranked(self, prediction: Prediction) -> list[tuple[str, float]]:
        return sorted(prediction.scores.items(), key=itemgetter(1), reverse=True)[: self.top_k]

    def columns(self) -> list[str]:
        """Of a flat row, after its id."""
        names = ["label", "confidence", "reason"]
        if self.top_k is None:
            return names + [f"score_{label}" for label in self.labels]
        return names + [f"{name}_{rank}" for rank in range(2, self._shown() + 1) for name in ("label", "confidence")]

    def cells(self, prediction: Prediction) -> list[Any]:
        cells = [prediction.label, round(prediction.confidence, _DIGITS), prediction.reason]
        if not prediction.scores:
            return cells + [None] * (len(self.columns()) - len(cells))
        if self.top_k is None:
            return cells + [round(prediction.scores[label], _DIGITS) for label in self.labels]
        return cells + [cell for label, score in self.ranked(prediction)[1:] for cell in (label, round(score, _DIGITS))]

    def header(self) -> str:
        if self.style == "table":
            return self._table_line(
                [("LABEL", "CONFIDENCE")] + [(f"LABEL {n}", "CONFIDENCE") for n in range(2, self._shown() + 1)], "ID"
            )
        return "" if self.style == "jsonl" else delimited([["id", *self.columns()]], self.style)

    def json_row(self, identifier: str | int, prediction: Prediction) -> str:
        """Formatted directly: the JSON encoder would take as long as classifying a headline does."""
        scores = ", ".join([f"{_quoted(label)}: {score:.6f}" for label, score in self.ranked(prediction)])
        return (
            f'{{"id": {identifier if type(identifier) is int else _to_json(identifier)}, '
            f'"label": {_quoted(prediction.label)}, "confidence": {prediction.confidence:.6f}, '
            f'"scores": {{{scores}}}, "reason": {_quoted(prediction.reason)}}}\n'
        )

    def table_row(self, identifier: str | int, prediction: Prediction) -> str:
        choices = [(label, f"{score:.3f}") for label, score in self.ranked(prediction)[: self._shown()]]
        choices += [("-", "-")] * (self._shown() - len(choices))
        if prediction.reason:
            choices[0] = f"({prediction.reason})", choices[0][1]
        return self._table_line(choices, " ".join(str(identifier).splitlines()))

    def _shown(self) -> int:
        return min(self.top_k or 1, len(self.labels))

    def _table_line(self, choices: list[tuple[str, str]], identifier: str) -> str:
        width = max(len("(no_known_words)"), *map(len, self.labels))
        # The id comes last, where Urdu in it can't disturb the other columns.
        return "".join(f"{label:<{width}}  {score:>10}  " for label, score in choices) + identifier + "\n"


def as_text(job: Job, batch: Batch) -> str:
    rows = zip(batch[0], job.predict(batch[1]), strict=True)
    if job.style == "table":
        return "".join([job.table_row(identifier, prediction) for identifier, prediction in rows])
    if job.style == "jsonl":
        return "".join([job.json_row(identifier, prediction) for identifier, prediction in rows])
    return delimited(([identifier, *job.cells(prediction)] for identifier, prediction in rows), job.style)


def as_cells(job: Job, batch: Batch) -> list[tuple[dict[str, Any], list[Any]]]:
    """For each document, the columns that come first and our cells."""
    leading = batch[2] or [{"id": identifier} for identifier in batch[0]]
    return list(zip(leading, map(job.cells, job.predict(batch[1])), strict=True))
