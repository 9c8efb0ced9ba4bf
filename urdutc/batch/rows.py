"""Decisions as rows, and rows as text. Runs in the worker processes too, and makes no object per prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from urdutc.files.guards import to_json
from urdutc.files.table_output import BINARY_FORMATS, delimited
from urdutc.model.decisions import Decisions
from urdutc.model.model import Model, decisions_of, gives_several_labels
from urdutc.model.prediction import UNREADABLE
from urdutc.text.damage import for_terminal

_DIGITS = 6
_JSON_LINE = '{"id": %s, "label": %s, "confidence": %.6f, "scores": {%s}, "reason": %s, "labels": [%s]}\n'
_quoted = cache(to_json)  # for labels and reasons, which are few


@dataclass(frozen=True)
class Labeller:
    model: Model
    labels: list[str]
    min_confidence: float
    top_k: int | None
    format: str
    keep_columns: bool

    @property
    def as_cells(self) -> bool:
        """The rows can't be written until the last of them is known."""
        return self.keep_columns or self.format in BINARY_FORMATS

    @property
    def has_headlines(self) -> bool:
        return self.format == "xlsx" and not self.keep_columns

    def decide(self, texts: list[str | None]) -> Decisions:
        decisions = decisions_of(self.model, texts, self.labels, self.min_confidence)
        unreadable = {place: UNREADABLE for place in decisions.reasons if texts[place] is None}
        return replace(decisions, reasons=decisions.reasons | unreadable)

    def ranked(self, decisions: Decisions, count: int | None) -> tuple[np.ndarray, np.ndarray]:
        """For each text, its `count` likeliest labels and their probabilities."""
        order = np.argsort(-decisions.probabilities, axis=1, kind="stable")[:, :count]
        return np.array(decisions.names, object)[order], np.take_along_axis(decisions.probabilities, order, axis=1)

    def _ranked_rows(self, decisions: Decisions, count: int) -> Iterator[tuple[list[str], list[float]]]:
        names, probabilities = self.ranked(decisions, count)
        return zip(names.tolist(), probabilities.tolist(), strict=True)

    def columns(self) -> list[str]:
        """Of a flat row, after its id. Those that only some runs have come last, so that the others never move."""
        if self.top_k is None:
            scores = [f"score_{label}" for label in self.labels]
        else:
            scores = [f"{name}_{rank}" for rank in range(2, self._shown + 1) for name in ("label", "confidence")]
        last = [name for name, applies in (("labels", self._has_sets), ("headline", self.has_headlines)) if applies]
        return ["label", "confidence", "reason", *scores, *last]

    def cells(self, decisions: Decisions, headlines: Sequence[str | None] = ()) -> list[list[Any]]:
        scores: list[list[Any]]
        if self.top_k is None:
            scores = decisions.probabilities.round(_DIGITS).tolist()
        else:
            scores = [
                [cell for name, score in zip(names[1:], row[1:], strict=True) for cell in (name, round(score, _DIGITS))]
                for names, row in self._ranked_rows(decisions, self.top_k)
            ]
        leading = zip(decisions.main_labels(), decisions.confidence.round(_DIGITS).tolist(), scores, strict=True)
        rows = [[label, confidence, None, *row] for label, confidence, row in leading]
        for place, reason in decisions.reasons.items():
            rows[place][2:] = [reason, *(scores[place] if decisions.is_scored(place) else [None] * len(scores[place]))]
        if self._has_sets:
            for row, labels in zip(rows, decisions.label_sets(), strict=True):
                row.append(labels)
        for row, headline in zip(rows, headlines, strict=False):
            row.append(headline)
        return rows

    def header(self) -> str:
        if self.format == "table":
            ranks = [("LABEL", "CONFIDENCE")] + [(f"LABEL {n}", "CONFIDENCE") for n in range(2, self._shown + 1)]
            return self._table_line(ranks, "ALSO", "ID")
        return "" if self.format == "jsonl" else delimited([["id", *self.columns()]], self.format)

    def text(self, ids: list[str | int], decisions: Decisions) -> str:
        if self.format == "table":
            return self._table_lines(ids, decisions)
        if self.format == "jsonl":
            return self._json_lines(ids, decisions)
        rows = zip(ids, self.cells(decisions), strict=True)
        return delimited(([identifier, *cells] for identifier, cells in rows), self.format)

    def _json_lines(self, ids: list[str | int], decisions: Decisions) -> str:
        """Formatted directly: the JSON encoder would take longer than classifying a headline does."""
        quoted = replace(decisions, names=list(map(_quoted, decisions.names)))
        names, probabilities = self.ranked(quoted, self.top_k)
        pairs = np.stack([names, probabilities], axis=2).reshape(len(ids), -1).tolist()
        scores = list(map(", ".join(["%s: %.6f"] * names.shape[1]).__mod__, map(tuple, pairs)))
        label = np.array(quoted.names, object)[decisions.best].tolist()
        labels, reasons = label.copy(), ["null"] * len(ids)
        for place, further in decisions.further.items():
            labels[place] = ", ".join([label[place], *map(_quoted, further)])
        for place, reason in decisions.reasons.items():
            label[place], labels[place], reasons[place] = "null", "", _quoted(reason)
            scores[place] = scores[place] if decisions.is_scored(place) else ""
        identifiers = [identifier if type(identifier) is int else to_json(identifier) for identifier in ids]
        rows = zip(identifiers, label, probabilities[:, 0].tolist(), scores, reasons, labels, strict=True)
        return "".join(map(_JSON_LINE.__mod__, rows))

    def _table_lines(self, ids: list[str | int], decisions: Decisions) -> str:
        lines = []
        for place, (names, row) in enumerate(self._ranked_rows(decisions, self._shown)):
            ranks = [(name, f"{score:.3f}") for name, score in zip(names, row, strict=True)]
            if not decisions.is_scored(place):
                ranks = [("-", "-")] * len(ranks)
            if reason := decisions.reasons.get(place):
                ranks[0] = f"({reason})", ranks[0][1]
            also = ",".join(decisions.further.get(place, "-"))
            lines.append(self._table_line(ranks, also, " ".join(str(ids[place]).splitlines())))
        return "".join(lines)

    @property
    def _has_sets(self) -> bool:
        return gives_several_labels(self.model)

    @property
    def _shown(self) -> int:
        return min(self.top_k or 1, len(self.labels))

    def _table_line(self, ranks: list[tuple[str, str]], also: str, identifier: str) -> str:
        width = max(len("(no_known_words)"), *map(len, self.labels))
        cells = [f"{label:<{width}}  {score:>10}" for label, score in ranks]
        if self._has_sets:
            cells.append(f"{also:<{width}}")
        return for_terminal("  ".join([*cells, identifier])) + "\n"  # the id last, where its Urdu disturbs no column
