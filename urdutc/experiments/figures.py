"""The report's charts. Bands and bars are 95% intervals, and a figure's panels share one scale."""

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from urdutc.classifiers.catalog import SWEPT
from urdutc.experiments.summary import best_per_classifier
from urdutc.features.arrays import Integers
from urdutc.features.scorers import X_FORMS
from urdutc.text.damage import for_terminal

# Fonts are embedded as TrueType (42), because publishers refuse Type 3. A $ in a name doesn't start a formula.
STYLE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42, "text.parse_math": False, "font.size": 9}
_PLAIN_FORM = {x_form: plain for plain, x_form in X_FORMS.items()}
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")  # colour-blind-safe
_MARKERS = "osD^vP"
_MOST_LINES = 6
_MOST_NAMED, _LARGEST_SIDE = 40, 16  # the most classes to name on a confusion matrix, and its size in inches


def _panels(count: int, score_name: str, columns: int | None = None) -> tuple[Figure, list]:
    columns = columns or min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(max(3.2 * columns, 5), 2.7 * rows + 0.5), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=True).flat)
    for place, panel in enumerate(panels):
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
        panel.set(visible=place < count, ylabel="" if place % columns else f"{score_name} (%)")
    return figure, panels[:count]


def _line(panel: Any, x: Any, settings: pd.DataFrame, family: int, is_dashed: bool, label: str) -> None:
    style, colour = ("--" if is_dashed else "-") + _MARKERS[family], _COLOURS[family]
    panel.plot(x, 100 * settings.score, style, color=colour, fillstyle="none", label=label, linewidth=1.2, markersize=4)
    low, high = 100 * settings.ci_low, 100 * settings.ci_high
    if len(settings) > 1:
        panel.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
    else:
        panel.vlines(x, low, high, color=colour, alpha=0.5)


def _draw(panel: Any, settings: pd.DataFrame) -> None:
    """Draw a line for each scorer. An X form is dashed, in the colour of its plain form."""
    families = list(dict.fromkeys(_PLAIN_FORM.get(scorer, scorer) for scorer in settings.scorer))
    counts = sorted(settings.features.unique(), key=lambda count: math.inf if count == "all" else count)
    for scorer, line in settings.groupby("scorer", sort=False):
        family = families.index(_PLAIN_FORM.get(str(scorer), str(scorer)))
        _line(
            panel,
            range(len(counts)),
            line.set_index("features").loc[counts],
            family,
            scorer in _PLAIN_FORM,
            str(scorer),
        )
    panel.set_xticks(range(len(counts)), list(map(str, counts)), rotation=45 if len(counts) > 7 else 0)
    panel.set(title=textwrap.fill(settings.method.iloc[0], 36), xlabel="Features")
    panel.legend(frameon=False, fontsize=8, ncols=2 if len(families) > 2 else 1)


def _by_groups(summary: pd.DataFrame, groups: list[list[str]], score_name: str) -> Figure:
    """Draw a panel for each classifier and group of scorers, using the classifier's best settings."""
    methods = best_per_classifier(summary).method
    figure, panels = _panels(len(methods) * len(groups), score_name, len(groups) if 1 < len(groups) <= 4 else None)
    for panel, (method, group) in zip(panels, [(m, group) for m in methods for group in groups], strict=True):
        _draw(panel, summary[(summary.method == method) & summary.scorer.isin(group)])
    return figure


def curves(summary: pd.DataFrame, score_name: str) -> Figure:
    families: dict[str, list[str]] = {}
    for scorer in summary.scorer.unique():
        families.setdefault(_PLAIN_FORM.get(scorer, scorer), []).append(scorer)
    groups: list[list[str]] = [[]]
    for family in families.values():
        if len(groups[-1]) + len(family) > _MOST_LINES:
            groups.append([])
        groups[-1] += family
    return _by_groups(summary, groups, score_name)


def pairs(summary: pd.DataFrame, score_name: str) -> Figure | None:
    """Draw each scorer beside its X form, as Yang et al. do."""
    present = [list(pair) for pair in X_FORMS.items() if set(pair) <= set(summary.scorer)]
    return _by_groups(summary, present, score_name) if present else None


def sweeps(summary: pd.DataFrame, score_name: str) -> Figure | None:
    """Draw the score against each swept setting. The other settings are fixed at the classifier's best values."""
    lines, swept = [], (*SWEPT, "cost")
    for _, top in best_per_classifier(summary).iterrows():
        for name in swept:
            held = ["classifier", "scorer", "features", "weighting", *(other for other in swept if other != name)]
            if len(line := summary[(summary[held] == top[held]).all(axis=1)]) > 1:
                lines.append((top, name, line.sort_values(name, key=lambda values: values.astype(float))))
    if not lines:
        return None
    figure, panels = _panels(len(lines), score_name)
    for panel, (top, name, line) in zip(panels, lines, strict=True):
        _line(panel, line[name].astype(int) if name == "neighbours" else line[name].tolist(), line, 0, False, "")
        label = "gamma (0 is 1 / features)" if name == "gamma" else name
        others = [f"{other} {top[other]}" for other in swept if other != name and top[other]]
        title = ", ".join([top.classifier, top.scorer, f"{top.features} features", top.weighting, *others])
        panel.set(title=textwrap.fill(title, 36), xlabel=label)
    return figure


def confusion(setting: str, counts: Integers, labels: list[str]) -> Figure:
    """Draw a confusion matrix. The colour shows the share of the true class, so that small classes are visible too."""
    side = min(2.5 + 0.38 * len(labels), _LARGEST_SIDE)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    panel, shares = figure.subplots(), 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure.colorbar(panel.imshow(shares, cmap="Blues", vmin=0, vmax=100), shrink=0.7, label="% of the true class")
    if len(labels) <= _MOST_NAMED:
        names = [textwrap.shorten(for_terminal(label), 28, placeholder="…") for label in labels]
        panel.set_xticks(range(len(labels)), names, rotation=45, ha="right", rotation_mode="anchor")
        panel.set_yticks(range(len(labels)), names)
        for row, column in np.argwhere(counts).tolist():
            colour = "white" if shares[row, column] > 55 else "black"
            panel.text(column, row, counts[row, column], ha="center", va="center", color=colour, fontsize=8)
    panel.set(title=textwrap.fill(setting, 50), xlabel="Predicted", ylabel="True")
    return figure


def differences(verdicts: pd.DataFrame, score_name: str) -> Figure:
    figure = Figure(figsize=(7.5, 1 + 0.38 * len(verdicts)), layout="constrained")
    panel, places = figure.subplots(), range(len(verdicts))
    is_mixed = verdicts.classifier.nunique() > 1
    names = [
        f"{row.classifier}: {row.change}" if is_mixed and row.classifier else row.change
        for row in verdicts.itertuples()
    ]
    panel.hlines(places, 100 * verdicts.ci_low, 100 * verdicts.ci_high, color=_COLOURS[0])
    panel.plot(100 * verdicts.difference, places, "o", color=_COLOURS[0])
    panel.set_yticks(places, [textwrap.fill(name, 48) for name in names])
    panel.axvline(0, color="grey", linewidth=1)
    panel.set(xlabel=f"{score_name}: change in points, with 95% interval", ylim=(len(names) - 0.5, -0.5))
    panel.spines[["top", "right"]].set_visible(False)
    return figure
