"""A run's tally in a file: JSON for a monitor, or a page for editors."""

import datetime
import json
from pathlib import Path
from typing import Any

from urdutc.atomic import write_text
from urdutc.batch.tally import Tally, ranked
from urdutc.errors import Message, SettingError
from urdutc.model.prediction import REASON_WORDS
from urdutc.pages import render
from urdutc.version import __version__

_PAGES = (".html", ".htm")
_MOST_MONTHS = 600  # over a longer stretch, the chart leaves out the months that have no story


def check_summary_name(path: Path) -> None:
    if path.suffix.lower() not in (".json", *_PAGES):
        raise SettingError(Message(f"{path}: a summary is JSON or a page.", "End {summary} in .json or .html."))


def summary_of(tally: Tally, labels: list[str], model_name: str, model_hash: str) -> dict[str, Any]:
    """Every label is counted, even with no document, so that a monitor finds its key."""
    months, is_guess = tally.by_month()
    counts = dict(ranked(tally.labels)) | {label: 0 for label in labels if label not in tally.labels}
    return {
        "urdutc": __version__,
        "finished": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "model": {"name": model_name, "sha256": model_hash},
        "documents": tally.documents,
        "labels": counts,
        "declined": dict(ranked(tally.declined)),
        "months": {
            month: {"labels": {label: found[label] for label in counts if found[label]}, "declined": found[None]}
            for month, found in months.items()
        },
        "undated": tally.documents - tally.dated.total(),
        "day_first_assumed": is_guess,
    }


def write_summary(path: Path, summary: dict[str, Any]) -> None:
    if path.suffix.lower() in _PAGES:
        values = {"summary": summary, "reasons": REASON_WORDS, "axis": _axis(list(summary["months"]))}
        write_text(path, render("summary.html", title="What was sorted", **values))
    else:
        write_text(path, json.dumps(summary, ensure_ascii=False, indent=2) + "\n")


def _axis(months: list[str]) -> list[str]:
    """Every month from the first to the last."""
    numbers = [12 * int(month[:4]) + int(month[5:]) - 1 for month in months]
    if not numbers or numbers[-1] - numbers[0] > _MOST_MONTHS:
        return months
    return [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(numbers[0], numbers[-1] + 1)]
