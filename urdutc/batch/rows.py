"""Turns decisions into rows, and rows into text. Workers run this too. For speed, it makes no `Prediction` objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from urdutc.batch.json_lines import json_lines
from urdutc.batch.tally import Tally
from urdutc.files.output_formats import BINARY_FORMATS
from urdutc.files.table_output import delimited
from urdutc.model.decisions import Decisions
from urdutc.model.model import gives_several_labels, is_tagger, parameters_of
from urdutc.model.panel import Panel, Verdicts, Wishes, with_unreadable
from urdutc.text.damage import for_terminal

_DIGITS = 6
_USUAL_PRECISION = 0.9
_ALSO_WIDTH = 24  # the width of a further model's column in the table


@dataclass(frozen=True)
class Labeller:
    panel: Panel
    wishes: Wishes
    top_k: int | None
    format: str
    keep_columns: bool

    @property
    def labels(self) -> list[str]:
        """The main model's labels, with the names that the output uses."""
        return self.wishes.names[0]

    @property
    def precision(self) -> float | None:
        return self.wishes.choices[0].precision

    @property
    def tallied_precision(self) -> float | None:
        """The precision for which the tally counts the documents that need review.

        If the run has no precision, it is the usual one. The summary can then still show when the input drifts.
        """
        return self.precision or (_USUAL_PRECISION if self._least_sure else None)

    @cached_property
    def _least_sure(self) -> float | None:
        """The confidence that a main label needs for the usual precision. None if the model has no such threshold."""
        promise = parameters_of(self.panel.model).promise
        can_reach = promise and promise.highest >= _USUAL_PRECISION and not is_tagger(self.panel.model)
        return promise.least_confidence(_USUAL_PRECISION) if promise and can_reach else None

    def tally(self, verdicts: Verdicts, months: list[str | None]) -> Tally:
        return Tally.of(verdicts, months, is_tagger(self.panel.model), self._least_sure)

    @property
    def as_cells(self) -> bool:
        """True if the rows stay as cells instead of text, because they can't be written until the last one is known."""
        return self.keep_columns or self.format in BINARY_FORMATS

    @property
    def has_headlines(self) -> bool:
        return self.format == "xlsx" and not self.keep_columns

    def decide(self, texts: list[str | None]) -> Verdicts:
        return with_unreadable(self.panel.decide(texts, self.wishes), texts)

    def _ranked_rows(self, decisions: Decisions, count: int) -> Iterator[tuple[list[str], list[float]]]:
        """For each text, give its `count` most likely labels and their probabilities."""
        order, probabilities = decisions.ranked(count)
        return zip(np.array(decisions.names, object)[order].tolist(), probabilities.tolist(), strict=True)

    def columns(self) -> list[str]:
        """Return the names of the columns after the id. Optional columns come last, so that the others never move."""
        if self.top_k is None:
            scores = [f"score_{label}" for label in self.labels]
        else:
            scores = [f"{name}_{rank}" for rank in range(2, self._shown + 1) for name in ("label", "confidence")]
        optional = {"labels": self._has_sets, "headline": self.has_headlines, "review": self.precision}
        present = [name for name, is_present in optional.items() if is_present]
        return ["label", "confidence", "reason", *scores, *present, *self.panel.also]

    def cells(self, verdicts: Verdicts, headlines: Sequence[str | None] = ()) -> list[list[Any]]:
        decisions = verdicts.main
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
            shown = scores[place] if decisions.is_scored(place) else [None] * len(scores[place])
            rows[place][2:] = [reason, *shown]
        sets = decisions.label_sets() if self._has_sets else []
        review = [] if decisions.review is None else decisions.review.tolist()
        for column in (sets, headlines, review, *verdicts.also.values()):  # a column that this run lacks is empty
            for row, cell in zip(rows, column, strict=False):
                row.append(cell)
        return rows

    def header(self) -> str:
        if self.format == "table":
            ranks = [("LABEL", "CONFIDENCE")] + [(f"LABEL {n}", "CONFIDENCE") for n in range(2, self._shown + 1)]
            return self._table_line(ranks, "ALSO", "REVIEW", [name.upper() for name in self.panel.also], "ID")
        return "" if self.format == "jsonl" else delimited([["id", *self.columns()]], self.format)

    def text(self, ids: list[str | int], verdicts: Verdicts) -> str:
        if self.format == "table":
            return self._table_lines(ids, verdicts)
        if self.format == "jsonl":
            return json_lines(ids, verdicts, self.top_k)
        rows = zip(ids, self.cells(verdicts), strict=True)
        return delimited(([identifier, *cells] for identifier, cells in rows), self.format)

    def _table_lines(self, ids: list[str | int], verdicts: Verdicts) -> str:
        decisions, lines = verdicts.main, []
        untagged = set(decisions.untagged)
        for place, (names, row) in enumerate(self._ranked_rows(decisions, self._shown)):
            ranks = [(name, f"{score:.3f}") for name, score in zip(names, row, strict=True)]
            if not decisions.is_scored(place):
                ranks = [("-", "-")] * len(ranks)
            if reason := decisions.reasons.get(place):
                ranks[0] = f"({reason})", ranks[0][1]
            elif place in untagged:
                ranks[0] = "-", "-"
            further = ",".join(decisions.further_labels(place)) or "-"
            review = "yes" if decisions.review is not None and decisions.review[place] else "-"
            also = [",".join(sets[place]) or "-" for sets in verdicts.also.values()]
            lines.append(self._table_line(ranks, further, review, also, " ".join(str(ids[place]).splitlines())))
        return "".join(lines)

    @property
    def _has_sets(self) -> bool:
        return gives_several_labels(self.panel.model)

    @property
    def _shown(self) -> int:
        return min(self.top_k or 1, len(self.labels))

    def _table_line(
        self, ranks: list[tuple[str, str]], further: str, review: str, also: list[str], identifier: str
    ) -> str:
        width = max(len("(no_known_words)"), *map(len, self.labels))
        cells = [f"{label:<{width}}  {score:>10}" for label, score in ranks]
        if self._has_sets:
            cells.append(f"{further:<{width}}")
        if self.precision:
            cells.append(review.ljust(len("REVIEW")))
        cells += [labels.ljust(_ALSO_WIDTH) for labels in also]
        # The id comes last, because right-to-left text would disturb the columns after it.
        return for_terminal("  ".join([*cells, identifier])) + "\n"
