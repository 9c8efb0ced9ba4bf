"""The grid of settings that a benchmark runs, and the preset grids, including those of the papers."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import pandas as pd

from urdutc.classifiers.catalog import CLASSIFIERS, classifier_name, classifier_named
from urdutc.errors import Message, SettingError
from urdutc.experiments.evidence import Contrast
from urdutc.experiments.runner import Setting
from urdutc.features.scorers import SCORERS, X_FORMS, scorer_name
from urdutc.plugins import Plugin
from urdutc.training.recipe import Recipe


def distinctly_named(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Add a number to a plug-in's name if another plug-in or a built-in method already has that name."""
    found: list[str] = []
    for name in names:
        if isinstance(name, Plugin):
            numbered = (f"{name} #{number}" if number > 1 else name for number in range(1, len(found) + 3))
            name = Plugin(next(n for n in numbered if n not in [*found, *taken]), name.target)
        found.append(name)
    return found


@dataclass(frozen=True)
class Grid:
    scorers: tuple[Any, ...] = ("ig", "chi")
    classifiers: tuple[Any, ...] = ("svm", "nb")
    features: tuple[int | str, ...] = (100, 500, 2000, 5000)
    weighting: str | None = None
    metric: str = "macro_f1"
    sweeps: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # maps a recipe field to the values to try

    def settings(self, base: Recipe, tune: bool = False) -> list[Setting]:
        """Return every combination. With `tune`, the swept values share one setting, and each fold picks the best."""
        scorers = distinctly_named((scorer_name("scorers", scorer) for scorer in self.scorers), SCORERS)
        classifiers = distinctly_named((classifier_name("classifiers", each) for each in self.classifiers), CLASSIFIERS)
        for name in self.sweeps.keys() - {"weighting"}:
            if not any(name in classifier_named(classifier).settings for classifier in classifiers):
                takers = [classifier for classifier, entry in CLASSIFIERS.items() if name in entry.settings]
                raise SettingError(
                    Message("", f"{{{name}}} applies to {' and '.join(takers)}. Add one to {{classifiers}}.")
                )
        if tune and not any(len(values) > 1 for values in self.sweeps.values()):
            raise SettingError(Message("", "{tune} needs values to choose among, such as several for {cost}."))
        base = replace(base, weighting=base.weighting or self.weighting)
        settings: list[Setting] = []
        for scorer, features, classifier in product(scorers, self.features, classifiers):
            swept = [name for name in ("weighting", *classifier_named(classifier).settings) if name in self.sweeps]
            recipes: list[Recipe] = []
            for values in product(*(self.sweeps[name] for name in swept)):
                own = dict(zip(swept, values, strict=True))
                recipe = replace(base, scorer=scorer, features=features, classifier=classifier, **own).settled(0)
                if recipe not in recipes:
                    recipes.append(recipe)
            if tune:
                settings.append(Setting(recipes[0], rivals=tuple(recipes[1:])))
            else:
                settings += map(Setting, recipes)
        return settings


def contrasts(summary: pd.DataFrame, own_settings: int, baseline: str | None = None) -> list[Contrast]:
    """Return the comparisons to test. The name "A for B" means A in place of B.

    For each classifier, each X form is compared with its plain form, and each of the user's scorers with the first
    built-in scorer. These comparisons average over the feature counts. Predictions from outside the run are compared
    with the best setting. If there is a `baseline`, everything is compared with it instead.
    """
    if baseline is not None:
        return _against(summary, baseline)
    own, found = summary[:own_settings], []
    scorers = list(own.scorer.unique())
    first = next((scorer for scorer in scorers if scorer in SCORERS), scorers[0])
    pairs = [pair for pair in X_FORMS.items() if set(pair) <= set(scorers)]
    pairs += [(first, scorer) for scorer in scorers if scorer not in SCORERS and scorer != first]
    for method, rows in own.groupby("method", sort=False):
        sides = rows.groupby("scorer").groups
        found += [Contrast(f"{new} for {old}", list(sides[old]), list(sides[new]), str(method)) for old, new in pairs]
    best = own.score.idxmax()
    return found + [
        Contrast(f"{summary.setting[n]} for {own.setting[best]}", [best], [n]) for n in summary.index[own_settings:]
    ]


def _against(summary: pd.DataFrame, baseline: str) -> list[Contrast]:
    """Compare everything with the baseline. Scorers are compared separately for each classifier.

    A scorer's or a classifier's score is the mean over the settings that use it.
    """
    column = next(
        (name for name in ("setting", "scorer", "method", "classifier") if baseline in set(summary[name])), None
    )
    if column is None:
        fact = f"The run has no setting {baseline!r}. Its first setting is {summary.setting[0]!r}."
        raise SettingError(Message(fact, "Give {baseline} a scorer, a classifier, or a setting as in summary.csv."))
    found = []
    for family, rows in summary.groupby("method", sort=False) if column == "scorer" else [("", summary)]:
        sides = {name: list(group.index) for name, group in rows.groupby(column, sort=False)}
        if base := sides.pop(baseline, None):
            found += [Contrast(f"{name} for {baseline}", base, side, str(family)) for name, side in sides.items()]
    return found


def _one_cell(preset: str) -> Grid:
    recipe = Recipe.of({"preset": preset}).settled(0)
    return Grid((recipe.scorer,), (recipe.classifier or "",), (recipe.features or "all",))


PRESETS = {
    "zia": Grid(
        ("ig", "gr", "chi", "su", "oner"),
        ("nb-bernoulli", "knn", "c45", "svm", "svm-poly", "svm-rbf"),
        (100, 200, 500, 1000, 2000, 5000),
        "binary",
    ),
    "yang": Grid(
        (*(name for pair in X_FORMS.items() for name in pair), "ece"),
        ("nb", "svm-rbf"),
        (400, 800, 1200, 1600, 2000),
        "binary",
        "micro_f1",
    ),
    "few": _one_cell("few"),
    "news": _one_cell("news"),
    "tags": _one_cell("tags"),
    "social": _one_cell("social"),
}
