"""urdutc ablate"""

from typing import Any

import click

from urdutc.cli import experiment, options
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("ablate", cls=Command)
@corpus_inputs
@experiment.output
@click.option(
    "--steps",
    type=options.Listed(),
    help="The steps to test. Choose from stemming, stopwords, normalization, diacritics, urduhack, spacy and "
    "vectors. The value all means every step except vectors. Default: stemming,stopwords.",
)
@click.option(
    "--classifiers",
    type=options.Listed(),
    help="Test the steps with each of these classifiers, instead of with one --classifier.",
)
@click.option(
    "--stop-lists",
    type=options.Listed(),
    help="Compare each of these stop lists with keeping the stopwords. Use it instead of --stopwords.",
)
@options.one_model
@experiment.shared_options
def command(inputs: Inputs, test: str | None, **given: Any) -> None:
    """Measure how much each preprocessing step helps, with a paired significance test.

    \b
    Examples:
      urdutc ablate news4.jsonl --out runs/steps
      urdutc ablate news4.jsonl --out runs/all --steps all --repeats 3
    """
    from urdutc.experiments.workflows import run_ablation

    experiment.run(inputs, test, given, run_ablation)
