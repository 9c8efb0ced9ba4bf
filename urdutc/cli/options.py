"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from urdutc.cli.help import OptionWithNames

Decorator = Callable[[Any], Any]
WEIGHTINGS = ("binary", "counts", "tfidf")
MODEL_NAMES = "news|topics|tags|places|FILE"
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def combine(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


class Listed(click.ParamType):
    """Values separated by commas, without repeats."""

    name = "a,b,..."

    def __init__(self, item: Callable[[str], Any] = str, choices: tuple[str, ...] = ()) -> None:
        self._item, self.choices = item, choices

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[Any, ...]:
        if isinstance(value, tuple):
            return value
        parts = [part.strip() for part in value.replace("\N{ARABIC COMMA}", ",").split(",") if part.strip()]
        try:
            if parts and (not self.choices or set(parts) <= set(self.choices)):
                return tuple(dict.fromkeys(map(self._item, parts)))
        except ValueError:
            pass
        self.fail(f"{value!r} is not a list of the right kind, separated by commas. See --help.", param, ctx)


def feature_count(text: str) -> int | str:
    return text if text == "all" else int(text)


def named_number(text: str) -> tuple[str, float]:
    name, number = text.split("=")
    return name.strip(), float(number)


model = click.option(
    "--model", type=click.Path(), metavar=MODEL_NAMES, help="A ready model, or a model file. Default: news."
)
labels = click.option("--labels", type=Listed(), help="Choose among these labels only.")
language = click.option(
    "--language", type=click.Choice(["ur", "en"]), default="ur", show_default=True, help="The texts' language."
)
report_format = click.option(
    "--format", "style", type=click.Choice(["table", "json"]), default="table", help="How to print the result."
)


def switch(name: str, help: str) -> Decorator:
    """--name and --no-name. With neither it is None, and the preset decides."""
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def listing(flag: str, names: Callable[[], list[str]], help: str, **settings: Any) -> Decorator:
    return click.option(flag, cls=OptionWithNames, names=names, help=help, **settings)


def scorer_names() -> list[str]:
    from urdutc.features.scorers import SCORERS

    return list(SCORERS)


def classifier_names() -> list[str]:
    from urdutc.classifiers.catalog import CLASSIFIERS

    return list(CLASSIFIERS)


def _linear_names() -> list[str]:
    from urdutc.classifiers.catalog import linear_names

    return linear_names()


def workers(default: int) -> Decorator:
    return combine(
        click.option(
            "--jobs",
            type=click.IntRange(0),
            default=default,
            show_default=True,
            metavar="N",
            help="Processes; 0 is one per core.",
        ),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
    )


preprocessing = combine(
    switch("stem", "Reduce inflected words to their stems."),
    click.option("--stemmer", metavar="MODULE:NAME", help="Stem with your own function of a word."),
    click.option(
        "--stopwords", default="default", metavar="LIST", help="default, none, urduhack, spacy, a file, or module:name."
    ),
    click.option(
        "--normalizer",
        type=click.Choice(["default", "urduhack", "none"]),
        default="default",
        help="Which normalizer to use.",
    ),
    click.option(
        "--tokenizer",
        type=click.Choice(["default", "spacy", "social"]),
        default="default",
        help="Which tokenizer to use. social keeps emoji.",
    ),
    click.option("--keep-diacritics", is_flag=True, help="Leave vowel marks in the words."),
    language,
)

# The rest are the fields of a Recipe. One that isn't given stays None, and so keeps the Recipe's default.
terms = combine(
    preprocessing,
    switch("language-check", "Give no label to a text that isn't Urdu. It is on, except with --preset social."),
    switch("pairs", "Add pairs of neighbouring words as terms."),
    switch("subwords", "Add character 2- to 5-grams as terms."),
    switch("drop-numbers", "Leave out numbers, which often mark a year or an outlet."),
    click.option(
        "--prior", type=click.Choice(["documents", "mass", "frequency"]), help="The class prior of Yang's scorers."
    ),
    click.option("--min-df", type=int, metavar="N", help="Select only terms that N training documents have."),
    click.option("--aggregation", type=click.Choice(["max", "avg", "sum"]), help="How per-class scores are combined."),
    click.option("--cfs-candidates", type=int, metavar="N", help="How many top terms CFS searches. Default: 1000."),
)
scorer = listing(
    "--scorer",
    scorer_names,
    "How to rank terms for selection. Default: ig. One of: {names}; or module:name.",
    metavar="S",
)
one_model = combine(
    click.option(
        "--preset",
        type=click.Choice(["paper", "few", "news", "tags", "social"]),
        help="paper (the default): as Zia et al. advise. few: the best for up to 100 examples a class. "
        "news: the ready model's settings. tags: the default for a tagger. "
        "social: for tweets and comments, also in Roman Urdu. Other options override it.",
    ),
    scorer,
    click.option("--features", type=feature_count, metavar="N|all", help="How many terms to keep."),
    click.option("--weighting", type=click.Choice(WEIGHTINGS), help="Default: the classifier's own."),
    click.option("--cost", type=float, metavar="C", help="The cost of an error, for SVMs and logistic. Default: 1."),
    listing(
        "--classifier",
        _linear_names,
        "One of: {names}. ablate also takes the other classifiers of benchmark. "
        "Default: nb for under 1,000 documents, otherwise svm.",
        metavar="C",
    ),
)
fitting = combine(
    terms,
    switch("vectors", "Use the shipped word vectors, so that words that no example has count too."),
    click.option(
        "--vector-weight", type=float, metavar="K", help="The vectors' weight against the terms'. Default: 1."
    ),
    switch("topic-hints", "With vectors, also use what the model topics knows about each word."),
    switch("self-training", "Also learn from the documents that have no label."),
    click.option(
        "--concentration", type=float, metavar="POWER", help="With tfidf, weight up terms that keep to one class."
    ),
    switch("title-rows", "Also learn from each title, or opening, on its own."),
    click.option(
        "--balance", type=float, metavar="0..1", help="Weight up small classes and sources; 1 evens them out."
    ),
    click.option("--class-weights", type=Listed(named_number), metavar="LABEL=W,...", help="Further weights by class."),
    click.option("--source-field", metavar="FIELD", help="The field that names a document's source, such as outlet."),
    click.option(
        "--intercept/--no-intercept", default=None, help="Whether the linear SVM has a bias. Default: it has."
    ),
    click.option("--seed", type=int, metavar="N", help="Default: 0."),
)


def without_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    """Only the options that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in settings.items() if source(name) is not ParameterSource.DEFAULT}


def given_settings(given: dict[str, Any]) -> dict[str, Any]:
    given = dict(given)
    if stemmer := given.pop("stemmer", None):
        if ":" not in stemmer:
            raise click.BadParameter("Give it as module:name.", param_hint="--stemmer")
        given["stem"] = stemmer
    return {
        name: dict(value) if name == "class_weights" else value for name, value in given.items() if value is not None
    }
