"""urdutc compare"""

import json

import click

from urdutc.cli import options
from urdutc.cli.console import print_tables, show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("compare", cls=Command)
@corpus_inputs
@click.option("--model", "models", multiple=True, required=True, metavar=options.MODEL_NAMES, help="Give two or more.")
@options.labels
@options.report_format
def command(inputs: Inputs, models: tuple[str, ...], labels: tuple[str, ...] | None, style: str) -> None:
    """Set saved models side by side, with a paired bootstrap and McNemar's test.

    Taggers, and models that give several labels, are compared over sets of labels.

    \b
    Example:
      urdutc compare test.csv --model news --model mine.urdutc
    """
    from urdutc.experiments.comparison import compare, comparison_tables
    from urdutc.model.model import load

    named = {
        name if name not in models[:place] else f"{name} #{place + 1}": load(name) for place, name in enumerate(models)
    }
    found = compare(named, inputs.documents(), labels)
    if style == "json":
        show(json.dumps(found.to_dict(), ensure_ascii=False, indent=2))
    else:
        print_tables(comparison_tables(found))
