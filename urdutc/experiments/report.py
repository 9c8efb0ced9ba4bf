"""Writes an experiment's folder: results, tables, figures and one self-contained page."""

import base64
import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from urdutc.atomic import replacing, write_text
from urdutc.experiments import figures
from urdutc.experiments import report_tables as tables
from urdutc.experiments.report_tables import Table
from urdutc.experiments.runner import Results
from urdutc.experiments.top_terms import top_terms
from urdutc.pages import render
from urdutc.training.recipe import Recipe

_FIGURES = ("curves", "pairs", "sweeps", "differences")
_FIGURE_FORMATS = ("png", "svg", "pdf")
_TOP_TERMS = 15


def write_benchmark(
    folder: Path, results: Results, summary: pd.DataFrame, record: dict[str, Any], base: Recipe, metric: str
) -> None:
    best = tables.best_per_classifier(summary, metric)
    dataset = results.datasets[""]
    lead = tables.best_table(summary, metric)
    sections = {
        "Scores by scorer": [tables.grid_table(summary, row, metric) for _, row in best.iterrows()],
        "Confusion matrices, summed over the folds": [
            tables.confusion_table(r, dataset.labels) for _, r in best.iterrows()
        ],
        "Top terms, over the whole corpus": [
            tables.terms_table(scorer, top_terms(dataset, replace(base, scorer=scorer), _TOP_TERMS))
            for scorer in summary.scorer.unique()
        ],
    }
    drawn = {draw.__name__: draw(summary, metric) for draw in (figures.curves, figures.pairs, figures.sweeps)}
    remark = (
        "Scores are means over the folds, in percent, and SD is the standard deviation of macro-F1. The best of "
        "many settings is chosen on the same folds that score it, so its score is a little optimistic."
    )
    _write(folder, "Benchmark", results, summary, record, lead, remark, sections, drawn)
    (folder / "comparisons.csv").unlink(missing_ok=True)


def write_ablation(
    folder: Path, results: Results, summary: pd.DataFrame, record: dict[str, Any], base: Recipe, verdicts: pd.DataFrame
) -> None:
    dataset = next(iter(results.datasets.values()))
    lead = tables.verdict_table(verdicts)
    sections = {
        "Scores by variant": [tables.settings_table("Means over the folds", summary)],
        "Confusion matrices, summed over the folds": [
            tables.confusion_table(r, dataset.labels) for _, r in summary.iterrows()
        ],
        "Top terms, over the whole corpus": [
            replace(tables.terms_table(base.scorer, top_terms(data, base, _TOP_TERMS)), title=f"Top terms: {variant}")
            for variant, data in results.datasets.items()
        ],
    }
    remark = (
        "Differences are paired by fold. Intervals and p-values come from Nadeau and Bengio's corrected t-test. "
        "The p-values, and so the verdicts, are then corrected for the number of comparisons by Holm's method; "
        "the intervals are not."
    )
    _write(
        folder,
        "Ablation",
        results,
        summary,
        record,
        lead,
        remark,
        sections,
        {"differences": figures.differences(verdicts)},
    )
    write_text(folder / "comparisons.csv", verdicts.to_csv(index=False, lineterminator="\n"))


def _write(
    folder: Path,
    title: str,
    results: Results,
    summary: pd.DataFrame,
    record: dict[str, Any],
    lead: Table,
    remark: str,
    sections: dict[str, list[Table]],
    drawn: dict[str, Figure | None],
) -> None:
    for name, frame in (("results", results.table), ("summary", summary)):
        write_text(folder / f"{name}.csv", frame.drop(columns="confusion").to_csv(index=False, lineterminator="\n"))
    write_text(folder / "settings.json", json.dumps(record, ensure_ascii=False, indent=2) + "\n")
    everything = [lead, *(table for section in sections.values() for table in section)]
    write_text(folder / "tables.md", "\n".join(table.markdown() for table in everything))
    write_text(folder / "tables.tex", "\n".join(table.latex() for table in everything))
    images = {}
    for name in _FIGURES:
        for kind in _FIGURE_FORMATS:
            path = folder / f"{name}.{kind}"
            if (figure := drawn.get(name)) is None:
                path.unlink(missing_ok=True)  # from an earlier run with other settings
                continue
            buffer = io.BytesIO()
            figure.savefig(buffer, format=kind, dpi=150)
            with replacing(path) as temporary:
                temporary.write_bytes(buffer.getvalue())
            if kind == "svg":
                images[name] = base64.b64encode(buffer.getvalue()).decode()
    page = render("report.html", title=title, record=record, lead=lead, remark=remark, sections=sections, images=images)
    write_text(folder / "report.html", page)
