"""urdutc classify"""

from functools import cache
from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import is_closed_pipe, progress, say
from urdutc.cli.inputs import Inputs, text_inputs


@click.command("classify")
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
def command(
    inputs: Inputs,
    model: str | None,
    also: tuple[str, ...],
    date_column: str | None,
    output: Path | None,
    resume: bool,
    summary: Path | None,
    max_declined: float | None,
    jobs: int,
    scheduler: str | None,
    **row_settings: Any,
) -> None:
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
    from urdutc.batch.labelling import Run, labeller_for
    from urdutc.model.model import load
    from urdutc.model.panel import Panel, load_further_models
    from urdutc.model.ready import DEFAULT, model_hash
    from urdutc.validation import check_number

    output = None if output == Path("-") else output
    inputs.protect(output, model, *also)
    if max_declined is not None:
        check_number("max_declined", max_declined, 0, 1)
    if summary:
        _check_summary(summary, inputs, output, model, *also)
    elif date_column:
        say("--date-column has no effect without --summary.")
    labeller = labeller_for(Panel(load(model), load_further_models(also)), output, **row_settings)
    hashed = cache(lambda: list(map(model_hash, (model, *also))))
    if summary:
        hashed()  # now, since the file may be replaced while the run lasts
    run = Run(labeller, hashed, inputs, output, jobs, scheduler, resume, summary is not None, date_column)

    def report() -> None:
        inputs.messages.count_the_rest()
        for line in run.tally.lines(has_review=bool(labeller.precision)):
            say(line)
        if summary:
            from urdutc.batch.summary import summary_of, write_summary

            write_summary(summary, summary_of(run.tally, labeller, Path(model or DEFAULT).name, hashed()[0]))
            if date_column and not run.tally.months:
                say(f"No document has a date in a column {date_column!r}. Check --date-column.")

    try:
        with progress("Classifying", results_on_screen=not output) as update:
            run.write(update)
    except OSError as error:
        if is_closed_pipe(error):
            say("Stopped early: the program that was reading the output has closed it.")
        raise
    except (KeyboardInterrupt, SystemExit):
        if inputs.is_piped() and not output:  # how a live feed's run ends
            say("")
            report()
        raise
    report()
    if max_declined is not None:
        run.tally.check_declined(max_declined)


def _check_summary(summary: Path, inputs: Inputs, output: Path | None, *models: str | None) -> None:
    from urdutc.batch.summary import check_summary_name

    check_summary_name(summary)
    inputs.protect(summary, *models)
    if output and summary.resolve() == output.resolve():
        raise click.UsageError("--summary and -o name the same file. Change one.")
