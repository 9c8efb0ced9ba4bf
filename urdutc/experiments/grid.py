"""The grid of a benchmark, and the papers' own."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.errors import Message, SettingError
from urdutc.features.scorers import SCORERS, X_FORMS
from urdutc.training.recipe import Recipe
from urdutc.validation import check_choice


@dataclass(frozen=True)
class Grid:
    scorers: tuple[str, ...] = ("ig", "chi")
    classifiers: tuple[str, ...] = ("svm", "nb")
    features: tuple[int | str, ...] = (100, 500, 2000, 5000)
    weighting: str | None = None
    metric: str = "macro_f1"
    sweeps: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # a recipe field: its values

    def recipes(self, base: Recipe) -> list[Recipe]:
        for classifier in self.classifiers:
            check_choice("classifiers", classifier, CLASSIFIERS)
        for scorer in self.scorers:
            check_choice("scorers", scorer, SCORERS)
        for name in self.sweeps:
            takers = [classifier for classifier, entry in CLASSIFIERS.items() if name in entry.settings]
            if not set(takers) & set(self.classifiers):
                advice = f"{{{name}}} applies to {' and '.join(takers)}. Add one to {{classifiers}}."
                raise SettingError(Message("", advice))
        base = replace(base, weighting=base.weighting or self.weighting)
        recipes = []
        for scorer, features, classifier in product(self.scorers, self.features, self.classifiers):
            swept = [name for name in CLASSIFIERS[classifier].settings if name in self.sweeps]
            for values in product(*(self.sweeps[name] for name in swept)):
                settings = dict(zip(swept, values, strict=True))
                recipes.append(
                    replace(base, scorer=scorer, features=features, classifier=classifier, **settings).settled(0)
                )
        return recipes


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
}
