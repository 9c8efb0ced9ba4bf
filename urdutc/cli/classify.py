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
    help="Also run this model, and add a column with its labels. Can be repeated.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0.5, 1),
    metavar="P",
    help="Aim for this share of right labels, such as 0.9. A new column `review` is true where a person should "
    "check the main label. Further labels, tags and places are given only if they are sure enough.",
)
@click.option(
    "--names",
    type=click.Choice(["key", "urdu", "iptc"]),
    default="key",
    help="Write each label as its key (the default), its Urdu name or its IPTC code. A label that has no Urdu "
    "name or code keeps its key.",
)
@options.labels
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="Give a document no label if the probability of its best label is below P.",
)
@click.option(
    "--top-k", type=click.IntRange(1), metavar="N", help="Show the N most likely labels, with their probabilities."
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "jsonl", "csv", "tsv", "xlsx", "parquet"]),
    help="The format of the output. Default: the format that the extension of -o names, or else table (csv with "
    "--keep-columns).",
)
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    help="Write to this file instead of standard output. The file appears only when it is complete.",
)
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns, and add the results after them.")
@click.option(
    "--resume",
    is_flag=True,
    help="Resume an interrupted run that had the same -o. If the input, the model or the options have changed, "
    "start from the beginning.",
)
@click.option("--summary", type=options.FILE, help="Write the counts of the labels to this .json file or .html page.")
@click.option(
    "--date-column",
    metavar="C",
    help="The column that has the dates for --summary. By default, urdutc finds it by its name.",
)
@click.option(
    "--max-declined",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Exit with code 1 if more than this share of the documents is declined, or if there is no document.",
)
@options.workers(1)
def command(inputs: Inputs, output: Path | None, **settings: Any) -> None:
    """Label texts, files, folders or tables. The output has one row for each document.

    \b
    The ready models:
      news    Five broad sections: politics, commerce, sports, entertainment and
              other (science and health). Use it if your stories fit these.
      topics  The 17 IPTC topics, including crime, religion, education and weather.
              A story can get a second topic. Use it for a whole newspaper.
      tags    127 narrower subjects, such as cricket or courts. A story can get any
              number of them, or none.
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
