"""urdutc classify"""

from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import is_closed_pipe, progress, say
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
    "output_format",
    type=click.Choice(["table", "jsonl", "csv", "tsv", "xlsx", "parquet"]),
    help="Default: by the name of -o, else table.",
)
@click.option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns, and add ours after them.")
@click.option("--resume", is_flag=True, help="Carry on a killed run with the same -o, if nothing has changed.")
@click.option("--summary", type=options.FILE, help="Write the tally to this .json file, or .html page.")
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
      urdutc classify night/ -o out.csv --resume --summary out.html --max-declined 0.2
    """
    from urdutc.batch.labelling import Run, labeller_for
    from urdutc.model.model import load
    from urdutc.model.ready import DEFAULT, model_hash
    from urdutc.validation import check_number

    output = None if output == Path("-") else output
    inputs.protect(output, model)
    if max_declined is not None:
        check_number("max_declined", max_declined, 0, 1)
    if summary:
        _check_summary(summary, inputs, output, model)
    labeller, hashed = labeller_for(load(model), output, **row_settings), cache(partial(model_hash, model))
    if summary:
        hashed()  # now, since the file may be replaced while the run lasts
    run = Run(labeller, hashed, inputs, output, jobs, scheduler, resume, by_month=summary is not None)

    def report() -> None:
        inputs.messages.count_the_rest()
        for line in run.tally.lines():
            say(line)
        if summary:
            from urdutc.batch.summary import summary_of, write_summary

            write_summary(summary, summary_of(run.tally, labeller.labels, Path(model or DEFAULT).name, hashed()))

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


def _check_summary(summary: Path, inputs: Inputs, output: Path | None, model: str | None) -> None:
    from urdutc.batch.summary import check_summary_name

    check_summary_name(summary)
    inputs.protect(summary, model)
    if output and summary.resolve() == output.resolve():
        raise click.UsageError("--summary and -o name the same file. Change one.")
