"""urdutc classify"""

from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import progress
from urdutc.cli.inputs import Inputs, text_inputs


@click.command("classify")
@text_inputs
@options.model
@options.labels
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="P", help="Decline below this probability."
)
@click.option("--top-k", type=click.IntRange(1), metavar="N", help="Give the N likeliest labels.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "jsonl", "csv", "tsv", "xlsx", "parquet"]),
    help="Default: by the name of -o, else table.",
)
@click.option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns, and add ours after them.")
@options.workers(1)
def command(inputs: Inputs, model: str | None, style: str | None, output: Path | None, **settings: Any) -> None:
    """Label texts, files, folders or tables: one row out per document in.

    \b
    There are two ready models:
      news    five broad desks: politics, commerce, sports, entertainment and
              other (science and health). For a feed that has only those.
      topics  the 17 IPTC topics, with a second where a story has one. For a
              whole newspaper, with crime, religion, education and weather.

    \b
    Examples:
      urdutc classify articles/
      urdutc classify articles/ --model topics
      urdutc classify news.xlsx --keep-columns -o sorted.xlsx
      urdutc classify --lines --format jsonl < headlines.txt
    """
    from urdutc.batch.labelling import label_items
    from urdutc.model.model import load

    output = None if output == Path("-") else output
    inputs.protect(output, model)
    with progress("Classifying", results_on_screen=not output) as update:
        label_items(load(model), inputs.items(), output, format=style, progress=update, **settings)
