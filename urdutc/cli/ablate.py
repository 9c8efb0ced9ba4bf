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
    help="Of stemming, stopwords, normalization, diacritics, urduhack, spacy; or all of those. Also: vectors. "
    "Default: the first two.",
)
@click.option("--classifiers", type=options.Listed(), help="Several in place of --classifier, each tested alone.")
@click.option("--stop-lists", type=options.Listed(), help="Several in place of --stopwords, each against none.")
@options.one_model
@experiment.shared_options
def command(inputs: Inputs, test: str | None, **given: Any) -> None:
    """Measure what each preprocessing step is worth, with a paired test.

    \b
    Examples:
      urdutc ablate news4.jsonl --out runs/steps
      urdutc ablate news4.jsonl --out runs/all --steps all --repeats 3
    """
    from urdutc.experiments.workflows import run_ablation

    experiment.run(inputs, test, given, run_ablation)
