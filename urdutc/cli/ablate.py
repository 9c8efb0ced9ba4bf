"""urdutc ablate"""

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
    help="Of stemming, stopwords, normalization, diacritics, urduhack, spacy; or all. Default: the first two.",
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
    from urdutc.experiments import ablation
    from urdutc.experiments.report import write_ablation

    run, base = experiment.Experiment.split_off(given)
    protocol = run.protocol(inputs, base.seed)
    base = base.settled(len(protocol.documents))
    comparisons = ablation.comparisons(
        base, list(ablation.STEPS) if steps == ("all",) else steps or ablation.DEFAULT_STEPS
    )
    results, record = run.run(protocol, ablation.settings_of(comparisons), base)
    run.show(write_ablation(run.out, results, record, base, ablation.judge(comparisons, results.table, protocol)))
