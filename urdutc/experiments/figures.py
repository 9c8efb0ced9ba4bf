"""The report's charts. They hold no text from the corpus."""

import math
import textwrap
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from urdutc.classifiers.catalog import SWEPT
from urdutc.experiments.report_tables import METRIC_NAMES, best_per_classifier, best_sweep, classifier_name
from urdutc.features.scorers import X_FORMS

_PLAIN_FORM = {x_form: plain for plain, x_form in X_FORMS.items()}
_MARKERS = "osD^vP*Xh<>"


def _panels(count: int, share_y: bool) -> tuple[Figure, list]:
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(3.7 * columns + 1.4, max(3.2 * rows, 4.6)), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
    for panel in panels:
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    for spare in panels[count:]:
        spare.set_visible(False)
    return figure, panels[:count]


def _draw(panel: Any, settings: pd.DataFrame, metric: str, title: str) -> None:
    """A line per scorer. An X form is dashed, in the colour of its plain form."""
    families = list(dict.fromkeys(_PLAIN_FORM.get(scorer, scorer) for scorer in settings.scorer))
    counts = sorted(settings.features.unique(), key=lambda count: math.inf if count == "all" else count)
    for scorer, line in settings.groupby("scorer", sort=False):
        family = families.index(_PLAIN_FORM.get(str(scorer), str(scorer)))
        scores = 100 * line.set_index("features")[metric].reindex(counts).to_numpy()
        style = ("--" if scorer in _PLAIN_FORM else "-") + _MARKERS[family % len(_MARKERS)]
        panel.plot(scores, style, color=f"C{family % 10}", fillstyle="none", label=scorer, linewidth=1.2)
    panel.set_xticks(range(len(counts)), list(map(str, counts)), rotation=45 if len(counts) > 7 else 0)
    panel.set(title=title, xlabel="Features", ylabel=f"{METRIC_NAMES[metric]} (%)")


def curves(summary: pd.DataFrame, metric: str) -> Figure:
    """A panel per classifier."""
    best = best_per_classifier(summary, metric)
    figure, panels = _panels(len(best), share_y=False)
    for panel, (_, top) in zip(panels, best.iterrows(), strict=True):
        _draw(panel, best_sweep(summary, top), metric, classifier_name(top))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper", title="Scorer", frameon=False)
    return figure


def pairs(summary: pd.DataFrame, metric: str) -> Figure | None:
    """As in Yang et al.: each scorer beside its X form, on a scale fine enough to tell them apart."""
    present = [pair for pair in X_FORMS.items() if set(pair) <= set(summary.scorer)]
    wanted = [(top, pair) for _, top in best_per_classifier(summary, metric).iterrows() for pair in present]
    if not wanted:
        return None
    figure, panels = _panels(len(wanted), share_y=False)
    for panel, (top, pair) in zip(panels, wanted, strict=True):
        settings = best_sweep(summary, top)
        _draw(panel, settings[settings.scorer.isin(pair)], metric, classifier_name(top))
        panel.legend(frameon=False)
    return figure


def sweeps(summary: pd.DataFrame, metric: str) -> Figure | None:
    """Each swept setting, with all else held at the classifier's best."""
    lines = []
    for _, top in best_per_classifier(summary, metric).iterrows():
        for name in SWEPT:
            held = ["classifier", "scorer", "features", *(other for other in SWEPT if other != name)]
            if len(line := summary[(summary[held] == top[held]).all(axis=1)]) > 1:
                lines.append((top, name, line.sort_values(name, key=lambda values: values.astype(float))))
    if not lines:
        return None
    figure, panels = _panels(len(lines), share_y=True)
    for panel, (top, name, line) in zip(panels, lines, strict=True):
        panel.plot(line[name].astype(int) if name == "neighbours" else line[name], 100 * line[metric], marker="o")
        title = f"{top.classifier}, {top.scorer}, {top.features} features"
        panel.set(
            title=title, xlabel=name + " (0 is 1 / features)" * (name == "gamma"), ylabel=f"{METRIC_NAMES[metric]} (%)"
        )
    return figure


def differences(verdicts: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(8, 1.2 + 0.55 * len(verdicts)), layout="constrained")
    panel = figure.subplots()
    names = [textwrap.fill(change, 42) for change in verdicts.change]
    reach = 100 * (verdicts.ci_high - verdicts.difference)
    panel.errorbar(100 * verdicts.difference, names, xerr=reach, fmt="o", capsize=4)
    panel.axvline(0, color="grey", linewidth=1)
    panel.set(xlabel="Change in macro-F1 (points), with 95% interval", ylim=(len(names) - 0.5, -0.5))
    panel.spines[["top", "right"]].set_visible(False)
    return figure
