"""A run's results as a workbook for an editor: the stories, and a sheet of counts."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from urdutc.batch.rows import Labeller
from urdutc.batch.tally import Tally, ranked, with_zeros
from urdutc.files.column_names import COUNTS_HEADER, COUNTS_SHEET
from urdutc.files.workbooks import open_workbook
from urdutc.model.prediction import REASON_WORDS


def write_labelled(path: Path, header: list[str], rows: Iterable[list[Any]], labeller: Labeller, tally: Tally) -> None:
    """Write the workbook. The score columns are collapsed, so the headline shows near the label and no column moves."""
    ours = enumerate(labeller.columns(), len(header) - len(labeller.columns()))
    counts = list(with_zeros(tally.labels, labeller.labels).items())
    counts += [(f"No label: {REASON_WORDS[reason]}", count) for reason, count in ranked(tally.declined)]
    counts.append(("All documents", tally.documents))
    for name in labeller.panel.also:
        counts += [(f"{name}: {label}", count) for label, count in ranked(tally.of_further_model(name))]
    with open_workbook(path) as workbook:
        workbook.add_table("urdutc", header, rows, [place for place, name in ours if name.startswith("score_")])
        shares = ([name, count, round(100 * count / max(tally.documents, 1), 1)] for name, count in counts)
        workbook.add_table(COUNTS_SHEET, COUNTS_HEADER, shares)
