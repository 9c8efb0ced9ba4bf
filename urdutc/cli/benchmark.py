"""urdutc benchmark"""

from functools import partial
from typing import Any

import click

from urdutc.cli import experiment, options
from urdutc.cli.inputs import Inputs, corpus_inputs
from urdutc.cli.options import Listed


@click.command("benchmark")
@corpus_inputs
@experiment.output
@click.option(
    "--preset",
    type=click.Choice(["zia", "yang", "few", "news"]),
    help="A paper's grid, or one of train's presets. Other options override it.",
)
@click.option("--scorers", type=Listed(), help=f"Default: ig,chi. Of: {options.SCORER_NAMES}.")
@click.option(
    "--classifiers", type=Listed(), help="Of svm, svm-poly, svm-rbf, nb, nb-bernoulli, knn, c45. Default: svm,nb."
)
@click.option("--features", type=Listed(options.feature_count), help="Counts, or all. Default: 100,500,2000,5000.")
@click.option("--neighbours", type=Listed(int), help="Values of k for knn. Default: 13.")
@click.option("--distance-weighted", is_flag=True, help="knn's votes count by 1 / distance.")
@click.option("--degree", type=Listed(int), help="Degrees for svm-poly. Default: 1.")
@click.option("--gamma", type=Listed(float), help="Values for svm-poly and svm-rbf. Default: 0, which is 1 / features.")
@click.option("--test", type=click.Path(exists=True), metavar="CORPUS", help="Instead of folds, test on this corpus.")
@experiment.shared_options
def command(inputs: Inputs, test: str | None, **given: Any) -> None:
    """Compare scorers, classifiers and feature counts on the same folds.

    \b
    Examples:
      urdutc benchmark news4.jsonl --out runs/zia --preset zia
      urdutc benchmark news4.jsonl --out runs/k --classifiers knn --neighbours 1,5,13,25
    """
    from urdutc.experiments.workflows import run_benchmark

    documents, held_out = inputs.documents(), inputs.documents((test,)) if test else None
    experiment.run(
        inputs, given["out"], test, partial(run_benchmark, documents, held_out, options.given_settings(given))
    )
