"""urdutc compare"""

import json

import click

from urdutc.cli import options
from urdutc.cli.console import print_tables, show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("compare", cls=Command, main_options=["labels"])
@corpus_inputs
@click.option(
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar=options.MODEL_NAMES,
    help="A ready model or a model file to compare. Give this option at least twice.",
)
@options.labels
@options.report_format
def command(inputs: Inputs, models: tuple[str, ...], labels: tuple[str, ...] | None, style: str) -> None:
    """Compare saved models on the same labelled documents.

    A paired bootstrap and McNemar's test show whether a difference is significant. Taggers, and models that give
    several labels, are compared on each document's whole set of labels.

    \b
    Example:
      urdutc compare test.csv --model news --model mine.urdutc
    """
    from urdutc.experiments.comparison import compare, comparison_tables
    from urdutc.model.model import load

    named = {}
    for place, name in enumerate(models):
        is_repeated = name in models[:place]
        named[f"{name} #{place + 1}" if is_repeated else name] = load(name)
    found = compare(named, inputs.documents(), labels)
    if style == "json":
        show(json.dumps(found.to_dict(), ensure_ascii=False, indent=2))
    else:
        print_tables(comparison_tables(found))
