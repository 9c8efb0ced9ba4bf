"""A run's summary file: JSON for monitoring software, or an HTML page for editors."""

import datetime
import json
from pathlib import Path
from typing import Any

from urdutc.atomic import write_text
from urdutc.batch.rows import Labeller
from urdutc.batch.tally import MAIN, Tally, ranked, with_zeros
from urdutc.errors import Message, SettingError
from urdutc.model.prediction import REASON_WORDS
from urdutc.version import __version__

_PAGES = (".html", ".htm")


def check_summary_name(path: Path) -> None:
    if path.suffix.lower() not in (".json", *_PAGES):
        raise SettingError(
            Message(f"{path}: a summary must be a JSON file or an HTML page.", "End {summary} in .json or .html.")
        )


def summary_of(tally: Tally, labeller: Labeller, model_name: str, model_hash: str) -> dict[str, Any]:
    """Return the summary. It lists every label, even with a count of 0, so that monitoring software finds its key."""
    sizes, months, is_guess = tally.by_month()
    counts = with_zeros(tally.labels, labeller.labels)
    further_models = zip(labeller.panel.also, labeller.wishes.names[1:], strict=True)
    also = {name: with_zeros(tally.of_further_model(name), labels) for name, labels in further_models}

    def in_month(month: str, model: str, labels: dict[str, int]) -> dict[str, int]:
        return {label: count for label in labels if (count := months[month][model][label])}

    def about(month: str) -> dict[str, Any]:
        entry = {"labels": in_month(month, MAIN, counts), "declined": months[month][MAIN][None]}
        if also:
            entry["also"] = {name: in_month(month, name, also[name]) for name in also}
        return entry

    precision, confidence = labeller.tallied_precision, tally.mean_confidence
    return {
        "urdutc": __version__,
        "finished": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "model": {"name": model_name, "sha256": model_hash},
        "documents": tally.documents,
        "labels": counts,
        "declined": dict(ranked(tally.declined)),
        "months": {month: about(month) for month in months},
        "undated": tally.documents - sizes.total(),
        "day_first_assumed": is_guess,
        "documents_by_month": dict(sorted(sizes.items())),
        "untagged": tally.totals["untagged"],
        "also": also,
        "mean_confidence": confidence and round(confidence, 4),
        "precision": precision,
        "review_share": round(tally.totals["review"] / tally.documents, 4) if precision and tally.documents else None,
    }


def write_summary(path: Path, summary: dict[str, Any]) -> None:
    if path.suffix.lower() in _PAGES:
        from urdutc.batch.trends import trends_of
        from urdutc.pages import render

        values = {"summary": summary, "reasons": REASON_WORDS, "trends": trends_of(summary)}
        write_text(path, render("summary.html", title="What was sorted", **values))
    else:
        write_text(path, json.dumps(summary, ensure_ascii=False, indent=2) + "\n")
