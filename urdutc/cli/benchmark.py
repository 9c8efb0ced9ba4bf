"""urdutc benchmark"""

from pathlib import Path
from typing import Any

import click

from urdutc.cli import experiment, options
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs
from urdutc.cli.options import Listed


@click.command("benchmark", cls=Command)
@corpus_inputs
@experiment.output
@click.option(
    "--preset",
    type=click.Choice(["zia", "yang", "few", "news", "tags", "social"]),
    help="Run the experiments of a paper (zia or yang), or one of the presets of train. Other options override "
    "the preset.",
)
@options.listing(
    "--scorers",
    options.scorer_names,
    "The feature-selection methods to compare. Choose from: {names}. Give your own as module:name. Default: ig,chi.",
    type=Listed(),
)
@options.listing(
    "--classifiers",
    options.classifier_names,
    "The classifiers to compare. Choose from: {names}. Give your own as module:name. Default: svm,nb.",
    type=Listed(),
)
@click.option(
    "--features",
    type=Listed(options.feature_count),
    help="The numbers of terms to try. The value all keeps every term. Default: 100,500,2000,5000.",
)
@click.option("--neighbours", type=Listed(int), help="The values of k to try for knn. Default: 13.")
@click.option("--distance-weighted", is_flag=True, help="In knn, weight each neighbour's vote by 1 / distance.")
@click.option("--degree", type=Listed(int), help="The polynomial degrees to try for svm-poly. Default: 1.")
@click.option(
    "--gamma",
    type=Listed(float),
    help="The values of gamma to try for svm-poly and svm-rbf. Default: 0, which means 1 / the number of features.",
)
@click.option(
    "--cost",
    type=Listed(float),
    help="The values of C (the cost of an error) to try for the SVMs and logistic. Default: 1.",
)
@click.option(
    "--weighting",
    type=Listed(choices=options.WEIGHTINGS),
    help="The term weightings to try. Choose from binary, counts and tfidf. By default, each classifier uses its own.",
)
@click.option(
    "--tune",
    is_flag=True,
    help="Choose the best of the listed --cost, --weighting, --neighbours, --degree and --gamma inside each fold, "
    "instead of reporting every value. The choice uses only the fold's training part.",
)
@click.option(
    "--predictions",
    multiple=True,
    metavar="NAME=FILE",
    help="Also score the predictions in this CSV file, which another program made on the same folds. Can be repeated.",
)
@click.option(
    "--baseline",
    metavar="NAME",
    help="Test whether each of the others differs from this scorer, classifier or setting.",
)
@experiment.shared_options
def command(inputs: Inputs, test: str | None, predictions: tuple[str, ...], **given: Any) -> None:
    """Compare scorers, classifiers and feature counts on the same folds.

    \b
    Examples:
      urdutc benchmark news4.jsonl --out runs/zia --preset zia
      urdutc benchmark news4.jsonl --out runs/k --classifiers knn --neighbours 1,5,13,25
      urdutc benchmark news4.jsonl --out runs/mine --scorers ig,my_module:my_function
    """
    from urdutc.experiments.workflows import run_benchmark

    files = dict(map(_name_and_file, predictions))
    experiment.run(inputs, test, given | {"predictions": files}, run_benchmark, *files.values())


def _name_and_file(given: str) -> tuple[str, str]:
    """Split NAME=FILE. If only a file is given, the name is the file's name without its extension."""
    name, _, path = given.partition("=")
    return (name, path) if path else (Path(name).stem, name)
