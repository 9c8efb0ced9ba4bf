"""Results as tables of text, for the terminal, the report, Markdown and LaTeX."""

import pandas as pd

from urdutc.experiments.evidence import Evidence
from urdutc.experiments.metrics import per_class
from urdutc.experiments.significance import show_p
from urdutc.experiments.summary import best_per_classifier
from urdutc.experiments.typesetting import Table
from urdutc.features.arrays import Integers

METRIC_NAMES = {"macro_f1": "Macro-F1", "micro_f1": "Micro-F1"}
_MARK = "≈ marks a score that can't be told from the best of the whole run, at 5% after Holm's correction."


def score_name(evidence: Evidence) -> str:
    name = METRIC_NAMES[evidence.metric]
    return f"Pooled {name[0].lower()}{name[1:]}" if evidence.lacks_classes else name


def _percent(value: float) -> str:
    return "-" if pd.isna(value) else f"{100 * value:.1f}"


def _score(row: pd.Series) -> str:
    reach = max(row.ci_high - row.score, row.score - row.ci_low)
    return f"{_percent(row.score)} ± {_percent(reach)}" + (" ≈" if row.as_good_as_best else "")


def settings_table(title: str, settings: pd.DataFrame, evidence: Evidence) -> Table:
    other = "micro_f1" if evidence.metric == "macro_f1" else "macro_f1"
    leading = {"Variant": "variant"} if "variant" in settings else {}
    leading |= {"Classifier": "method", "Scorer": "scorer", "Features": "features"}
    header = [*leading, score_name(evidence), METRIC_NAMES[other], "AUC", "Seconds"]
    rows = [
        [
            *(str(row[name]) or "-" for name in leading.values()),
            _score(row),
            *(_percent(row[name]) for name in (other, "auc")),
            "-" if pd.isna(row.seconds) else f"{row.seconds:.2f}",
        ]
        for _, row in settings.iterrows()
    ]
    best = frozenset(
        (place, len(leading)) for place, score in enumerate(settings.score) if score == settings.score.max()
    )
    return Table(title, header, rows, [f"In percent, ± a 95% interval. {_MARK} {evidence.method}"], best)


def best_table(summary: pd.DataFrame, evidence: Evidence) -> Table:
    best = best_per_classifier(summary)
    table = settings_table("The best setting of each classifier", best, evidence)
    for row in best[best.ties > 0].itertuples():
        table.notes.append(f"{row.ties + 1} settings of {row.classifier} tie exactly; this one has the fewest terms.")
    if len(summary) > 1:
        table.notes.append(
            f"{summary.as_good_as_best.sum() - 1} of the {len(summary) - 1} other settings can't be told from the "
            "best, which is chosen on the documents that score it, and so is a little flattered."
        )
    return table


def grid_table(summary: pd.DataFrame, method: str, evidence: Evidence) -> Table:
    part = summary[summary.method == method]
    lines = [cells for _, cells in part.groupby("scorer", sort=False)]
    rows = [[cells.scorer.iloc[0], *(_score(row) for _, row in cells.iterrows())] for cells in lines]
    best = frozenset(
        (r, c) for r, cells in enumerate(lines) for c, score in enumerate(cells.score, 1) if score == part.score.max()
    )
    title = f"{score_name(evidence)} (%) of {method} by number of features"
    return Table(title, ["Scorer", *map(str, part.features.unique())], rows, bold=best)


def class_table(setting: str, confusion: Integers, labels: list[str]) -> Table:
    """The confusion matrix, with each class's figures."""
    rows = [
        [label, *map(str, counts), *map(_percent, figures)]
        for label, counts, *figures in zip(labels, confusion, *per_class(confusion), strict=True)
    ]
    return Table(f"By class: {setting}", ["True \\ predicted", *labels, "Precision", "Recall", "F1"], rows)


def verdict_table(verdicts: pd.DataFrame, evidence: Evidence) -> Table:
    columns = {
        "Classifier": [name or "-" for name in verdicts.classifier],
        "Change": list(verdicts.change),
        "Before": list(map(_percent, verdicts.before)),
        "After": list(map(_percent, verdicts.after)),
        "Difference": [f"{100 * value:+.2f}" for value in verdicts.difference],
        "95% interval": [f"{100 * row.ci_low:+.2f} to {100 * row.ci_high:+.2f}" for row in verdicts.itertuples()],
        "p (Holm)": list(map(show_p, verdicts.p_holm)),
    }
    if "vocabulary_before" in verdicts:
        columns["Vocabulary"] = [
            f"{row.vocabulary_before:,} to {row.vocabulary_after:,}" for row in verdicts.itertuples()
        ]
    columns["Verdict"] = list(verdicts.verdict)
    name = score_name(evidence)
    correction = "The p-values and verdicts, but not the intervals, are corrected by Holm's method for each classifier."
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(f"Effect on {name[0].lower()}{name[1:]} (%)", list(columns), rows, [f"{evidence.method} {correction}"])


def terms_table(scorer: str, terms: list[dict]) -> Table:
    rows = [[str(t["rank"]), f"{t['score']:.4g}", str(t["documents"]), t["label"], t["term"]] for t in terms]
    return Table(f"Top terms by {scorer}", ["Rank", "Score", "Documents", "Class", "Term"], rows)
