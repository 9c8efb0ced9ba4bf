"""Writes an experiment's folder: results, tables, figures and one self-contained page."""

import base64
import io
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from urdutc.atomic import replacing, write_text
from urdutc.experiments import figures, latex
from urdutc.experiments import report_tables as tables
from urdutc.experiments.abbreviations import spelled_out
from urdutc.experiments.findings import Experiment, Findings, leading_tables
from urdutc.experiments.finished_cells import digest
from urdutc.experiments.runner import Setting
from urdutc.experiments.summary import best_per_classifier
from urdutc.experiments.top_terms import top_terms
from urdutc.experiments.typesetting import Table
from urdutc.files.guards import for_csv
from urdutc.pages import render

CSV_FILES = ("results", "summary", "comparisons", "folds", "predictions", "per_class")
_FIGURES = ("curves", "pairs", "sweeps", "differences", "confusion")
_FIGURE_FORMATS = ("png", "svg", "pdf")
_TOP_TERMS = 15
Drawings = dict[str, Callable[[str], Figure | None]]


def write_benchmark(folder: Path, experiment: Experiment, findings: Findings, settings: list[Setting]) -> None:
    own, evidence = findings.summary[: len(settings)], findings.evidence
    sections = {
        "Scores by scorer": [tables.grid_table(own, method, evidence) for method in best_per_classifier(own).method],
        **_by_class(findings, best_per_classifier(findings.summary)),
        **_top_terms(findings, {setting.recipe.scorer: setting for setting in settings}),
    }
    drawings: Drawings = {draw.__name__: partial(draw, own) for draw in (figures.curves, figures.pairs, figures.sweeps)}
    _write(folder, "Benchmark", experiment, findings, sections, drawings)


def write_ablation(folder: Path, experiment: Experiment, findings: Findings, settings: list[Setting]) -> None:
    sections = {
        "Scores by variant": [
            tables.settings_table("Every variant", findings.summary, findings.evidence),
            *tables.sets_tables(findings.summary, findings.evidence),
        ],
        **_by_class(findings, findings.summary),
        **_top_terms(findings, {f"{setting.recipe.scorer}: {setting.variant}": setting for setting in settings}),
    }
    _write(folder, "Ablation", experiment, findings, sections, {})


def _by_class(findings: Findings, rows: pd.DataFrame) -> dict[str, list[Table]]:
    confusions, labels = findings.evidence.confusions, findings.results.labels
    if findings.protocol.is_tagger:  # a tagger has no main label, so there is no confusion matrix
        return {}
    return {
        "By class, over all the folds": [tables.class_table(rows.loc[[n]], confusions[n], labels) for n in rows.index]
    }


def _top_terms(findings: Findings, settings: dict[str, Setting]) -> dict[str, list[Table]]:
    splits = findings.protocol.splits
    documents = splits[0].train if len(splits) == 1 else None
    found = [
        tables.terms_table(
            name, top_terms(findings.results.datasets[setting.variant], setting.recipe, _TOP_TERMS, documents)
        )
        for name, setting in settings.items()
    ]
    return {f"Top terms, over the {'whole corpus' if documents is None else 'training documents'}": found}


def _write(
    folder: Path,
    title: str,
    experiment: Experiment,
    findings: Findings,
    sections: dict[str, list[Table]],
    drawings: Drawings,
) -> None:
    for name in CSV_FILES:
        _write_csv(folder / f"{name}.csv", getattr(experiment, name))
    write_text(folder / "settings.json", json.dumps(findings.record, ensure_ascii=False, indent=2) + "\n")
    leading = leading_tables(experiment)
    everything = [*leading, *(table for section in sections.values() for table in section)]
    write_text(folder / "tables.md", "\n".join(table.markdown() for table in everything))
    record = findings.record
    # Makes the LaTeX labels unique, because one paper may include the tables of several runs.
    run = f"{title.lower()}-{digest(record, list(findings.summary.setting))[:6]}"
    about = f"{record['corpus']}, {record['documents']:,} documents, {record['protocol']}."
    typeset = (table.latex(f"{run}-{number}", about) for number, table in enumerate(everything, 1))
    write_text(folder / "tables.tex", "\n".join([latex.OPENING, *typeset]))
    if not findings.protocol.is_tagger:
        best = int(findings.summary.score.argmax())
        about_best = findings.summary.setting[best], findings.evidence.confusions[best], findings.results.labels
        drawings = drawings | {"confusion": lambda _: figures.confusion(*about_best)}
    if experiment.comparisons is not None:
        drawings = drawings | {"differences": partial(figures.differences, experiment.comparisons)}
    with matplotlib.rc_context(figures.STYLE):
        name_of_score = tables.score_name(findings.evidence)
        images = {
            name: _save(folder, name, drawings[name](name_of_score) if name in drawings else None) for name in _FIGURES
        }
    words = spelled_out(findings.summary[["scorer", "classifier", "weighting"]].to_numpy().ravel("F"))
    page = render(
        "report.html",
        title=title,
        record=findings.record,
        leading=leading,
        sections=sections,
        images=images,
        words=words,
    )
    write_text(folder / "report.html", page)


def _write_csv(path: Path, frame: pd.DataFrame | None) -> None:
    if frame is None:
        path.unlink(missing_ok=True)  # from an earlier run with other settings
        return
    guarded = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        if changes := {value: for_csv(value) for value in frame[name].unique() if for_csv(value) is not value}:
            guarded[name] = frame[name].astype(object).map(lambda value, changes=changes: changes.get(value, value))
    write_text(path, guarded.rename(columns=for_csv).to_csv(index=False, lineterminator="\n"))


def _save(folder: Path, name: str, figure: Figure | None) -> str | None:
    """Save the figure in each format, and return its SVG in Base64. If there is no figure, remove its old files."""
    image = None
    for kind in _FIGURE_FORMATS:
        path, buffer = folder / f"{name}.{kind}", io.BytesIO()
        if figure is None:
            path.unlink(missing_ok=True)
            continue
        figure.savefig(buffer, format=kind, dpi=150)
        figure.set_layout_engine("none")  # reuse the layout for the other formats
        with replacing(path) as temporary:
            temporary.write_bytes(buffer.getvalue())
        if kind == "svg":
            image = base64.b64encode(buffer.getvalue()).decode()
    return image
