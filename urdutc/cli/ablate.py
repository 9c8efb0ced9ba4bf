"""urdutc ablate"""

from functools import partial
from typing import Any

import click

from urdutc.cli import experiment, options
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("ablate")
@corpus_inputs
@experiment.output
@click.option(
    "--steps",
    type=options.Listed(),
    help="Of stemming, stopwords, normalization, diacritics, urduhack, spacy; or all of those. Also: vectors. "
    "Default: the first two.",
)
@options.one_model
@experiment.shared_options
def command(inputs: Inputs, steps: tuple[str, ...] | None, **given: Any) -> None:
    """Measure what each preprocessing step is worth, with a paired test.

    \b
    Examples:
      urdutc ablate news4.jsonl --out runs/steps
      urdutc ablate news4.jsonl --out runs/all --steps all --repeats 3
    """
    from urdutc.experiments.workflows import run_ablation

    work = partial(run_ablation, inputs.documents(), steps, options.given_settings(given))
    experiment.run(inputs, given["out"], None, work)
