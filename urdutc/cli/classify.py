"""urdutc classify"""

from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import is_closed_pipe, progress, say
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, text_inputs


@click.command("classify", cls=Command)
@text_inputs
@options.model
@click.option(
    "--also",
    multiple=True,
    type=click.Path(),
    metavar="tags|places|FILE",
    help="Add a column with this model's labels. Can be repeated.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0.5, 1),
    metavar="P",
    help="Add a column `review`, true where a person should check the main label so that a share P of the rest is "
    "right. Give only the further labels, tags and places that are that sure.",
)
@click.option(
    "--names",
    type=click.Choice(["key", "urdu", "iptc"]),
    default="key",
    help="Write labels as their keys (the default), their Urdu names or their IPTC codes, where they have them.",
)
@options.labels
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="P", help="Decline below this probability."
)
@click.option("--top-k", type=click.IntRange(1), metavar="N", help="Give the N likeliest labels.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "jsonl", "csv", "tsv", "xlsx", "parquet"]),
    help="Default: by the name of -o, else table.",
)
@click.option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns, and add ours after them.")
@click.option("--resume", is_flag=True, help="Carry on a killed run with the same -o, if nothing has changed.")
@click.option("--summary", type=options.FILE, help="Write the tally to this .json file, or .html page.")
@click.option("--date-column", metavar="C", help="The column with the date, for the summary. Default: found by name.")
@click.option(
    "--max-declined",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Fail if more than this share is declined, or if there is no document.",
)
@options.workers(1)
def command(inputs: Inputs, output: Path | None, **settings: Any) -> None:
    """Label texts, files, folders or tables: one row out per document in.

    \b
    The ready models:
      news    five broad desks: politics, commerce, sports, entertainment and
              other (science and health). For a feed that has only those.
      topics  the 17 IPTC topics, with a second where a story has one. For a
              whole newspaper, with crime, religion, education and weather.
      tags    127 finer subjects, such as cricket or courts: any number, or none.
      places  Pakistan, India, Kashmir and six other parts of the world.

    \b
    Examples:
      urdutc classify articles/
      urdutc classify articles/ --model topics --also tags --also places --precision 0.9
      urdutc classify news.xlsx --keep-columns -o sorted.xlsx
      urdutc classify --lines --format jsonl < headlines.txt
      urdutc classify night/ -o out.csv --resume --summary out.html --max-declined 0.2
    """
    from urdutc.batch.classify_files import classify_files

    output = None if output == Path("-") else output
    if settings["date_column"] and not settings["summary"]:
        say("--date-column has no effect without --summary.")
        settings["date_column"] = None
    try:
        with progress("Classifying", results_on_screen=not output) as update:
            callbacks: dict[str, Any] = {"on_notice": inputs.messages.tell, "on_progress": update}
            classify_files(inputs.paths, output, texts=inputs.texts, **settings, **inputs.reading, **callbacks)
    except OSError as error:
        if is_closed_pipe(error):
            say("Stopped early: the program that was reading the output has closed it.")
        raise
