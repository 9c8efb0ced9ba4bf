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
    """A list of values that are separated by commas. Repeated values are dropped."""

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
        self.fail(f"{value!r} is not a comma-separated list of valid values. See --help.", param, ctx)


def feature_count(text: str) -> int | str:
    return text if text == "all" else int(text)


def named_number(text: str) -> tuple[str, float]:
    name, number = text.split("=")
    return name.strip(), float(number)


model = click.option(
    "--model",
    type=click.Path(),
    metavar=MODEL_NAMES,
    help="The model to use: a ready model, or a model file. Default: news.",
)
labels = click.option("--labels", type=Listed(), help="Let the model choose among these labels only.")
language = click.option(
    "--language",
    type=click.Choice(["ur", "en"]),
    default="ur",
    show_default=True,
    help="The language of the texts: Urdu or English.",
)
report_format = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json"]),
    default="table",
    help="Print the result for people to read (table, the default) or for programs (json).",
)


def switch(name: str, help: str) -> Decorator:
    """Return the pair of flags --name and --no-name. If neither is given, the value is None and the preset decides."""
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def listing(flag: str, names: Callable[[], list[str]], help: str, **settings: Any) -> Decorator:
    """Return an option whose help lists `names()` in place of {names}."""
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
            help="The number of processes to use. 0 means one for each core.",
        ),
        click.option(
            "--scheduler",
            metavar="ADDRESS",
            help="Run on the Dask cluster at this address instead of in local processes.",
        ),
    )


preprocessing = combine(
    switch("stem", "Reduce inflected words to their stems."),
    click.option(
        "--stemmer",
        metavar="MODULE:NAME",
        help="Use your own stemmer: a function that takes a word and returns its stem.",
    ),
    click.option(
        "--stopwords",
        default="default",
        metavar="LIST",
        help="The stop list to use: default, none, urduhack, spacy, a file, or module:name.",
    ),
    click.option(
        "--normalizer",
        type=click.Choice(["default", "urduhack", "none"]),
        default="default",
        help="The normalizer to use. It replaces the variants of each letter with one standard form.",
    ),
    click.option(
        "--tokenizer",
        type=click.Choice(["default", "spacy", "social"]),
        default="default",
        help="The tokenizer that splits the text into words. social also keeps emoji.",
    ),
    click.option(
        "--keep-diacritics", is_flag=True, help="Keep the vowel marks in the words. By default, they are removed."
    ),
    language,
)

# The remaining options are fields of a Recipe. An option that isn't given is None, so the Recipe's default applies.
terms = combine(
    preprocessing,
    switch(
        "language-check", "Make the model decline texts that are not Urdu. Default: on, except with --preset social."
    ),
    switch("pairs", "Also use pairs of neighbouring words as terms."),
    switch("subwords", "Also use sequences of 2 to 5 characters as terms."),
    switch("drop-numbers", "Don't use numbers as terms. They often reveal only the year or the outlet."),
    click.option(
        "--prior",
        type=click.Choice(["documents", "mass", "frequency"]),
        help="How the scorers of Yang et al. measure the size of a class: by its documents, by the sum of its terms' "
        "document frequencies (mass), or by its total count of terms (frequency).",
    ),
    click.option(
        "--min-df",
        type=int,
        metavar="N",
        help="Select only terms that occur in at least N training documents. Default: 1.",
    ),
    click.option(
        "--aggregation",
        type=click.Choice(["max", "avg", "sum"]),
        help="How to combine a term's scores for the classes into one score. By default, each scorer has its own way.",
    ),
    click.option(
        "--cfs-candidates",
        type=int,
        metavar="N",
        help="The scorer cfs searches among this many of the best terms. Default: 1000.",
    ),
)
scorer = listing(
    "--scorer",
    scorer_names,
    "The feature-selection method, which ranks the terms. Choose from: {names}. Give your own as "
    "module:name. Default: ig.",
    metavar="S",
)
one_model = combine(
    click.option(
        "--preset",
        type=click.Choice(["paper", "few", "news", "tags", "social"]),
        help="A named group of settings. The default, paper, follows Zia et al. Use few for up to 100 examples per "
        "class, news for the settings of the ready model, and social for tweets and comments, also in Roman "
        "Urdu. For a tagger, the default is tags. Other options override the preset.",
    ),
    scorer,
    click.option(
        "--features",
        type=feature_count,
        metavar="N|all",
        help="How many of the best terms to keep. Default: 500 for naive Bayes, and otherwise 5000. With --pairs or "
        "--subwords, it is 60000.",
    ),
    click.option(
        "--weighting",
        type=click.Choice(WEIGHTINGS),
        help="How to turn the counts of terms into feature values. By default, each classifier uses its own weighting.",
    ),
    click.option(
        "--cost",
        type=float,
        metavar="C",
        help="The cost of an error, for the SVMs and logistic. A lower cost gives stronger regularization. Default: 1.",
    ),
    listing(
        "--classifier",
        _linear_names,
        "The classifier to train. Choose from: {names}. ablate also accepts the other classifiers of benchmark. "
        "Default: nb for under 1,000 documents, and otherwise svm.",
        metavar="C",
    ),
)
fitting = combine(
    terms,
    switch(
        "vectors", "Use the built-in word vectors, so that the model can also use words that are not in your examples."
    ),
    click.option(
        "--vector-weight",
        type=float,
        metavar="K",
        help="The weight of the word vectors, compared with the terms. Default: 1.",
    ),
    switch("topic-hints", "With --vectors, also use each word's weights in the ready models topics, tags and places."),
    switch("self-training", "Also learn from the documents that have no label."),
    click.option(
        "--concentration",
        type=float,
        metavar="POWER",
        help="With tfidf, give more weight to terms that occur mostly in one class. A higher power has a stronger "
        "effect. Default: 0, which has no effect.",
    ),
    switch(
        "title-rows", "Also use each title as a separate example. For a long text without a title, use its first words."
    ),
    click.option(
        "--balance",
        type=float,
        metavar="0..1",
        help="Give more weight to small classes and sources. With 1, they all get about the same total weight. "
        "Default: 0, which has no effect.",
    ),
    click.option(
        "--class-weights",
        type=Listed(named_number),
        metavar="LABEL=W,...",
        help="Multiply the weight of each of these classes' documents by W.",
    ),
    click.option(
        "--source-field",
        metavar="FIELD",
        help="The field that names each document's source, such as outlet. Balancing and calibration use it.",
    ),
    click.option(
        "--intercept/--no-intercept", default=None, help="Give the linear SVM or logistic a bias term. Default: on."
    ),
    click.option("--seed", type=int, metavar="N", help="The random seed for folds, samples and training. Default: 0."),
)


def without_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    """Return only the options that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in settings.items() if source(name) is not ParameterSource.DEFAULT}


def given_settings(given: dict[str, Any]) -> dict[str, Any]:
    """Convert options to the library's settings. Options whose value is None are left out."""
    given = dict(given)
    if stemmer := given.pop("stemmer", None):
        if ":" not in stemmer:
            raise click.BadParameter("Give the stemmer as module:name.", param_hint="--stemmer")
        given["stem"] = stemmer
    return {
        name: dict(value) if name == "class_weights" else value for name, value in given.items() if value is not None
    }
