"""Results as tables of text, for the terminal, the report, Markdown and LaTeX."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urdutc.classifiers.catalog import SWEPT
from urdutc.experiments.metrics import averages
from urdutc.model.card import markdown_table

METRIC_NAMES = {"macro_f1": "Macro-F1", "micro_f1": "Micro-F1"}
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        return f"## {self.title}\n\n{markdown_table(self.header, self.rows)}\n"

    def latex(self) -> str:
        def escape(text: str) -> str:
            return re.sub(r"[\\~^<>|\[\]&%$#_{}]", lambda found: _LATEX.get(found[0], "\\" + found[0]), text)

        head, *body = (" & ".join(map(escape, row)) + r" \\" for row in [self.header, *self.rows])
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{escape(self.title)}}}"]
        opening.append(rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}")
        return "\n".join([*opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", r"\end{table}", ""])


def summarize(results: pd.DataFrame) -> pd.DataFrame:
    """One row per setting: means over folds, and the confusion matrices summed."""
    keys = [name for name in ("variant", "scorer", "classifier", "features", "weighting", *SWEPT) if name in results]
    folds = results.groupby(keys, sort=False)
    summary = folds[["macro_f1", "micro_f1", "accuracy", "auc", "seconds", "selected", "vocabulary"]].mean()
    summary[["macro_f1_sd", "micro_f1_sd"]] = folds[["macro_f1", "micro_f1"]].std()
    summary["confusion"] = folds.confusion.apply(lambda matrices: np.sum(matrices.tolist(), axis=0))
    summary["pooled_macro_f1"] = [averages(confusion)["macro_f1"] for confusion in summary.confusion]
    return summary.reset_index()


def best_per_classifier(summary: pd.DataFrame, metric: str) -> pd.DataFrame:
    return summary.sort_values(metric, ascending=False, kind="stable").drop_duplicates("classifier")


def classifier_name(row: pd.Series) -> str:
    values = {name: row[name] for name in SWEPT if row[name] and (name, row[name]) != ("gamma", "0")}
    return " ".join(
        [row.classifier, *(f"{'k' if name == 'neighbours' else name}={value}" for name, value in values.items())]
    )


def _percent(value: float) -> str:
    return "-" if pd.isna(value) else f"{100 * value:.1f}"


def settings_table(title: str, summary: pd.DataFrame) -> Table:
    header = ["Classifier", "Scorer", "Features", "Macro-F1", "SD", "Micro-F1", "AUC", "Seconds"]
    rows = [
        [classifier_name(row), row.scorer, str(row.features)]
        + [_percent(row[name]) for name in ("macro_f1", "macro_f1_sd", "micro_f1", "auc")]
        + [f"{row.seconds:.2f}"]
        for _, row in summary.iterrows()
    ]
    if "variant" in summary:
        return Table(title, ["Variant", *header], [[v, *row] for v, row in zip(summary.variant, rows, strict=True)])
    return Table(title, header, rows)


def best_table(summary: pd.DataFrame, metric: str) -> Table:
    return settings_table("The best setting of each classifier", best_per_classifier(summary, metric))


def best_sweep(summary: pd.DataFrame, best: pd.Series) -> pd.DataFrame:
    """The settings that share the best one's classifier and swept values."""
    return summary[(summary[["classifier", *SWEPT]] == best[["classifier", *SWEPT]]).all(axis=1)]


def grid_table(summary: pd.DataFrame, best: pd.Series, metric: str) -> Table:
    part = best_sweep(summary, best)
    rows = [[str(scorer), *map(_percent, cells[metric])] for scorer, cells in part.groupby("scorer", sort=False)]
    title = f"{METRIC_NAMES[metric]} (%) of {classifier_name(best)} by number of features"
    return Table(title, ["Scorer", *map(str, part.features.unique())], rows)


def confusion_table(row: pd.Series, labels: list[str]) -> Table:
    name = row.variant if "variant" in row else f"{classifier_name(row)}, {row.scorer}, {row.features} features"
    rows = [[label, *map(str, counts)] for label, counts in zip(labels, row.confusion, strict=True)]
    return Table(f"Confusion: {name}", ["True \\ predicted", *labels], rows)


def verdict_table(verdicts: pd.DataFrame) -> Table:
    header = ["Change", "Before", "After", "Difference", "95% interval", "p (Holm)", "Vocabulary", "Verdict"]
    rows = [
        [
            row.change,
            _percent(row.before),
            _percent(row.after),
            f"{100 * row.difference:+.2f}",
            f"{100 * row.ci_low:+.2f} to {100 * row.ci_high:+.2f}",
            f"{row.p_holm:.3f}",
            f"{row.vocabulary_before:,} to {row.vocabulary_after:,}",
            row.verdict,
        ]
        for _, row in verdicts.iterrows()
    ]
    return Table("Effect on macro-F1 (%)", header, rows)


def terms_table(scorer: str, terms: list[dict]) -> Table:
    rows = [[str(t["rank"]), f"{t['score']:.4g}", str(t["documents"]), t["label"], t["term"]] for t in terms]
    return Table(f"Top terms by {scorer}", ["Rank", "Score", "Documents", "Class", "Term"], rows)
