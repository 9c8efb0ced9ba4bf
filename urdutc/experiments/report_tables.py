"""Results as tables of text, for the terminal, the report, Markdown and LaTeX."""

import pandas as pd

from urdutc.experiments.evidence import Evidence
from urdutc.experiments.label_sets import SET_METRICS
from urdutc.experiments.metrics import per_class
from urdutc.experiments.significance import show_p
from urdutc.experiments.summary import best_per_classifier, terms_and_weighting
from urdutc.experiments.typesetting import Table
from urdutc.features.arrays import Integers

METRIC_NAMES = {"macro_f1": "Macro-F1", "micro_f1": "Micro-F1", "set_micro_f1": "Micro-F1 over sets"}
_OF_MAIN_LABEL = {"macro_f1": "Main label's macro-F1", "micro_f1": "Main label's accuracy"}
_MARK = "≈ marks a score that is not significantly below the best of the whole run (5% level, Holm's correction)."


def _metric_name(metric: str, evidence: Evidence) -> str:
    """Name the metric. If documents have several labels, say whether it scores the main label or all of them."""
    if evidence.is_tagger and metric == "macro_f1":
        return "Macro-F1 over sets"
    return _OF_MAIN_LABEL.get(metric, METRIC_NAMES[metric]) if evidence.has_sets else METRIC_NAMES[metric]


def score_name(evidence: Evidence) -> str:
    name = _metric_name(evidence.metric, evidence)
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
    header = [
        *leading,
        "Terms used",
        "Weighting",
        score_name(evidence),
        _metric_name(other, evidence),
        "AUC",
        "Seconds",
    ]
    rows = [
        [
            *(str(row[name]) or "-" for name in leading.values()),
            *terms_and_weighting(settings.loc[[number]]).values(),
            _score(row),
            *(_percent(row[name]) for name in (other, "auc")),
            "-" if pd.isna(row.seconds) else f"{row.seconds:.2f}",
        ]
        for number, row in settings.iterrows()
    ]
    best = frozenset(
        (place, len(leading) + 2) for place, score in enumerate(settings.score) if score == settings.score.max()
    )
    return Table(title, header, rows, [f"In percent, ± a 95% interval. {_MARK} {evidence.method}"], best)


def best_table(summary: pd.DataFrame, evidence: Evidence) -> Table:
    best = best_per_classifier(summary)
    table = settings_table("The best setting of each classifier", best, evidence)
    for row in best[best.ties > 0].itertuples():
        table.notes.append(f"{row.ties + 1} settings of {row.classifier} tie exactly; this one has the fewest terms.")
    if len(summary) > 1:
        table.notes.append(
            f"{summary.as_good_as_best.sum() - 1} of the {len(summary) - 1} other settings are not significantly worse "
            "than the best. The best score is a little optimistic, because the same documents were used to choose "
            "the setting and to score it."
        )
    return table


def sets_tables(settings: pd.DataFrame, evidence: Evidence) -> list[Table]:
    """Return a list with the table of scores over label sets, or an empty list if each document has one label."""

    def score(row: pd.Series, name: str) -> str:
        return f"{_percent(row[name])} ({_percent(row[f'{name}_ci_low'])} to {_percent(row[f'{name}_ci_high'])})"

    if not evidence.has_sets:
        return []
    rows = [
        [
            row.setting,
            *terms_and_weighting(settings.loc[[number]]).values(),
            *(score(row, name) for name in SET_METRICS),
        ]
        for number, row in settings.iterrows()
    ]
    note = (
        "In percent, with 95% intervals. The thresholds for giving a label are set inside each training part. "
        "Classifiers that can't be saved as a model give only one label for each document."
    )
    return [Table("Over sets of labels", ["Setting", "Terms used", "Weighting", "Micro-F1", "Macro-F1"], rows, [note])]


def _with_terms(settings: pd.DataFrame) -> str:
    used = terms_and_weighting(settings)
    return f"{used['terms']} terms, {used['weighting']}"


def grid_table(summary: pd.DataFrame, method: str, evidence: Evidence) -> Table:
    part = summary[summary.method == method]
    lines = [cells for _, cells in part.groupby("scorer", sort=False)]
    rows = [[cells.scorer.iloc[0], *(_score(row) for _, row in cells.iterrows())] for cells in lines]
    best = frozenset(
        (r, c) for r, cells in enumerate(lines) for c, score in enumerate(cells.score, 1) if score == part.score.max()
    )
    title = f"{score_name(evidence)} (%) of {method} by number of features ({_with_terms(part)})"
    return Table(title, ["Scorer", *map(str, part.features.unique())], rows, bold=best)


def class_table(setting: pd.DataFrame, confusion: Integers, labels: list[str]) -> Table:
    """Return the confusion matrix of one setting, with each class's precision, recall and F1."""
    rows = [
        [label, *map(str, counts), *map(_percent, figures)]
        for label, counts, *figures in zip(labels, confusion, *per_class(confusion), strict=True)
    ]
    return Table(
        f"By class: {setting.setting.iloc[0]} ({_with_terms(setting)})",
        ["True \\ predicted", *labels, "Precision", "Recall", "F1"],
        rows,
    )


def verdict_table(verdicts: pd.DataFrame, evidence: Evidence) -> Table:
    columns = {
        "Classifier": [name or "-" for name in verdicts.classifier],
        "Change": list(verdicts.change),
        "Terms used": list(verdicts.terms),
        "Weighting": list(verdicts.weighting),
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
