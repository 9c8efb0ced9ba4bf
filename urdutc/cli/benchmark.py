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
    help="A paper's grid, or one of train's presets. Other options override it.",
)
@options.listing("--scorers", options.scorer_names, "Default: ig,chi. Any of: {names}; or module:name.", type=Listed())
@options.listing(
    "--classifiers", options.classifier_names, "Default: svm,nb. Any of: {names}; or module:name.", type=Listed()
)
@click.option("--features", type=Listed(options.feature_count), help="Counts, or all. Default: 100,500,2000,5000.")
@click.option("--neighbours", type=Listed(int), help="Values of k for knn. Default: 13.")
@click.option("--distance-weighted", is_flag=True, help="knn's votes count by 1 / distance.")
@click.option("--degree", type=Listed(int), help="Degrees for svm-poly. Default: 1.")
@click.option("--gamma", type=Listed(float), help="Values for svm-poly and svm-rbf. Default: 0, which is 1 / features.")
@click.option("--cost", type=Listed(float), help="Costs of an error, for the SVMs and logistic. Default: 1.")
@click.option("--weighting", type=Listed(choices=options.WEIGHTINGS), help="Of binary, counts, tfidf.")
@click.option("--tune", is_flag=True, help="Choose among those values inside each fold, on its training part.")
@click.option(
    "--predictions", multiple=True, metavar="NAME=FILE", help="Predictions made elsewhere on these folds, as CSV."
)
@click.option("--baseline", metavar="NAME", help="Test the others against this scorer, classifier or setting.")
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

    files = {
        name if path else Path(name).stem: path or name for name, _, path in (p.partition("=") for p in predictions)
    }
    experiment.run(inputs, test, given | {"predictions": files}, run_benchmark, *files.values())
