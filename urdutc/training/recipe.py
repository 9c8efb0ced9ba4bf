"""All the settings of one model. docs/training.md explains each."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from typing import Any

from urdutc.classifiers.catalog import CLASSIFIERS, classifier_name, classifier_named
from urdutc.errors import Message, SettingError
from urdutc.features.scorers import CFS_CANDIDATES, ScorerOptions, check_scorer, options_read, scorer_name
from urdutc.features.weighting import WEIGHTINGS
from urdutc.plugins import Plugin
from urdutc.text.analyzer import NORMALIZERS, TOKENIZERS
from urdutc.text.preprocessor import LANGUAGES, STEPS, Preprocessor, check_stem, check_stopwords
from urdutc.training.presets import PRESETS
from urdutc.validation import check_choice, check_count, check_feature_count, check_number, check_switch, unusable

SMALL_CORPUS = 1000  # documents; below this, Zia et al. advise naive Bayes
_FEW_PER_CLASS = 100
_MOST_ADVISED_FOR_BAYES, _RICH_FEATURES = 500, 60_000


def is_small(documents: int, classes: int) -> bool:
    """True if the corpus is small enough to recommend the preset `few`."""
    return documents < SMALL_CORPUS or documents <= _FEW_PER_CLASS * classes


def _check_class_weights(setting: str, weights: Any) -> dict[str, float]:
    if not hasattr(weights, "items"):
        raise unusable(setting, weights, "a mapping of labels to weights")
    return {str(label): check_number(setting, weight, 1e-9) for label, weight in weights.items()}


def _checked(default: Any, check: Callable[..., Any], **limits: Any) -> Any:
    """Make a field whose value `check` validates and converts to a plain type.

    If its default is None, None is allowed.
    """
    return field(default=default, metadata={"check": partial(check, **limits)})


@dataclass(frozen=True)
class Recipe:
    preset: str = _checked("paper", check_choice, choices=PRESETS)  # only a record. `Recipe.of` applies the preset

    language: str = _checked("ur", check_choice, choices=LANGUAGES)
    normalizer: str = _checked("default", check_choice, choices=NORMALIZERS)
    keep_diacritics: bool = _checked(False, check_switch)
    tokenizer: str = _checked("default", check_choice, choices=TOKENIZERS)
    stopwords: str = _checked("default", check_stopwords)
    stem: bool | str = _checked(False, check_stem)
    language_check: bool = _checked(True, check_switch)

    pairs: bool = _checked(False, check_switch)
    subwords: bool = _checked(False, check_switch)
    drop_numbers: bool = _checked(False, check_switch)

    vectors: bool = _checked(False, check_switch)
    vector_weight: float = _checked(1.0, check_number, least=0, most=100)
    topic_hints: bool = _checked(False, check_switch)
    self_training: bool = _checked(False, check_switch)

    scorer: str = _checked("ig", scorer_name)
    features: int | str | None = _checked(None, check_feature_count)
    min_df: int = _checked(1, check_count, least=1)
    prior: str | None = None  # `check_scorer` validates this and the aggregation
    aggregation: str | None = None
    cfs_candidates: int = _checked(CFS_CANDIDATES, check_count, least=1, most=10_000)

    weighting: str | None = _checked(None, check_choice, choices=WEIGHTINGS)
    concentration: float = _checked(0.0, check_number, least=0, most=10)
    title_rows: bool = _checked(False, check_switch)
    balance: float = _checked(0.0, check_number, least=0, most=1)
    class_weights: dict[str, float] = field(default_factory=dict, metadata={"check": _check_class_weights})

    classifier: str | None = _checked(None, classifier_name)
    cost: float = _checked(1.0, check_number, least=1e-9)
    intercept: bool = _checked(True, check_switch)
    neighbours: int = _checked(13, check_count, least=1)
    distance_weighted: bool = _checked(False, check_switch)
    degree: int = _checked(1, check_count, least=1, most=20)
    gamma: float | None = _checked(None, check_number, least=0)
    seed: int = _checked(0, check_count, least=0, most=2**32 - 1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, check = getattr(self, setting.name), setting.metadata.get("check")
            if check and not (value is None and setting.default is None):
                object.__setattr__(self, setting.name, check(setting.name, value))
        check_scorer(self.scorer, self.scorer_options())
        if self.vectors and self.language != "ur":
            advice = "Remove {vectors}, or the {preset} that turns them on. If the texts are Urdu, remove {language}."
            raise SettingError(Message("The word vectors are for Urdu only.", advice))

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Recipe":
        names = [setting.name for setting in fields(cls)]
        for name in settings:
            if name not in names:
                raise SettingError(f"Unknown setting {name!r}. Choose from: {', '.join(names)}.")
        preset = check_choice("preset", settings.get("preset") or cls.preset, PRESETS)
        return cls(**{**PRESETS[preset], **settings, "preset": preset})

    @property
    def checks_language(self) -> bool:
        return self.language == "ur" and self.language_check

    def preprocessor(self) -> Preprocessor:
        return Preprocessor(**{step: getattr(self, step) for step in STEPS})

    def scorer_options(self) -> ScorerOptions:
        return ScorerOptions(self.prior, self.aggregation, self.cfs_candidates, self.min_df)

    def is_advised(self, features: int) -> bool:
        """True if Zia et al. advise this scorer and this number of terms for the classifier."""
        if self.classifier == "nb":
            return self.scorer == "ig" and features <= _MOST_ADVISED_FOR_BAYES
        return self.scorer in ("ig", "chi")

    def settled(self, documents: int) -> "Recipe":
        """Return the recipe with a default for the classifier, the feature count and the weighting, if it has none."""
        classifier = self.classifier or ("nb" if documents < SMALL_CORPUS and not self.vectors else "svm")
        entry = classifier_named(classifier)
        features = self.features or (_RICH_FEATURES if self.pairs or self.subwords else entry.features)
        weighting = self.weighting if self.weighting and not entry.has_fixed_weighting else entry.weighting
        vectors = self.vectors and "vectors" in entry.settings
        return replace(self, classifier=classifier, features=features, weighting=weighting, vectors=vectors)

    def idle_settings(self) -> dict[str, str]:
        """Return the settings that have no effect because of the other settings, each with the reason.

        The recipe must be settled. A reason may name settings in braces, as the advice of a `Message` does.
        """
        idle = {}
        for name in dict.fromkeys(name for entry in CLASSIFIERS.values() for name in entry.settings):
            readers = [classifier for classifier, entry in CLASSIFIERS.items() if name in entry.settings]
            is_for_self_training = self.self_training and name in ("cost", "intercept")  # self-training uses an SVM
            if name not in classifier_named(self.classifier).settings and not is_for_self_training:
                idle[name] = f"the classifier is {self.classifier}, and this setting is for {', '.join(readers)}"
        for name in {"prior", "aggregation", "cfs_candidates"} - options_read(self.scorer, self.scorer_options()):
            idle[name] = f"the scorer {self.scorer} doesn't use it here"
        if self.weighting != "tfidf":
            idle["concentration"] = f"the weighting is {self.weighting}, and this setting needs {{weighting}} tfidf"
        if not self.vectors:
            idle = dict.fromkeys(("vector_weight", "topic_hints"), "it needs {vectors}") | idle
        if self.language == "en":
            idle |= dict.fromkeys(("normalizer", "keep_diacritics", "language_check"), "it is for Urdu only")
        return idle


def for_a_tagger(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Add a tagger's default settings, unless the user chose a preset."""
    if settings.get("preset"):
        return settings
    is_urdu = settings.get("language", "ur") == "ur"
    defaults = {"preset": "tags"} if is_urdu else {"classifier": "svm"}
    return defaults | dict(settings)


def report_idle(asked: Recipe, settled: Iterable[Recipe], warn: Callable[[str], None]) -> set[str]:
    """Return the settings that have no effect in any of the recipes. Warn about those that differ from the preset."""
    recipes = list(settled)
    idle = {
        name: reason
        for name, reason in recipes[0].idle_settings().items()
        if all(name in recipe.idle_settings() for recipe in recipes)
    }
    if asked.weighting and all(recipe.weighting != asked.weighting for recipe in recipes):
        warn(Message("", f"{{weighting}} has no effect: {recipes[0].classifier} is always {recipes[0].weighting}."))
    for name, default in asdict(Recipe.of({"preset": asked.preset})).items():
        if name in idle and getattr(asked, name) != default:
            warn(Message("", f"{{{name}}} has no effect: {idle[name]}."))
    return set(idle)


def recorded(recipe: Recipe, idle: set[str]) -> dict[str, Any]:
    """Return the settings for a card or a report. Leave out those without effect, and the folders of local paths."""
    settings = asdict(recipe) | {"stopwords": os.path.basename(recipe.stopwords)}
    return {
        name: str(value) if isinstance(value, Plugin) else value for name, value in settings.items() if name not in idle
    }
