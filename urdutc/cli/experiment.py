"""The options and the steps that `benchmark` and `ablate` share."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from urdutc.cli import options
from urdutc.cli.console import print_tables, progress, say
from urdutc.cli.inputs import Inputs

if TYPE_CHECKING:
    from urdutc.experiments.findings import Experiment

output = click.option(
    "--out",
    type=options.FOLDER,
    required=True,
    help="The folder for the results. Run the same command again to resume.",
)
shared_options = options.combine(
    click.option(
        "--folds",
        type=click.IntRange(2),
        default=10,
        show_default=True,
        metavar="N",
        help="The number of stratified folds for cross-validation.",
    ),
    click.option(
        "--repeats",
        type=click.IntRange(1),
        default=1,
        metavar="N",
        help="Run the cross-validation N times, with different random folds each time. Default: 1.",
    ),
    click.option(
        "--test",
        type=click.Path(exists=True),
        metavar="CORPUS",
        help="Test on this corpus instead of using cross-validation.",
    ),
    click.option(
        "--group-by",
        metavar="FIELD",
        help="Make one fold for each value of this field, such as outlet, instead of random folds.",
    ),
    click.option(
        "--sample",
        type=click.IntRange(4),
        metavar="N",
        help="Use a random sample of about N documents, which keeps the proportions of the classes.",
    ),
    click.option(
        "--shuffle-labels",
        is_flag=True,
        help="Shuffle the labels, as a control experiment. The scores should then be no better than chance.",
    ),
    click.option(
        "--independent",
        is_flag=True,
        help="Train and measure taggers, which give a text any number of labels, as train --independent does.",
    ),
    options.switch(
        "corrections", "If a text occurs twice, give both copies the later label, as train does. Default: on."
    ),
    options.workers(0),
    options.fitting,
)


def run(inputs: Inputs, test: str | None, given: dict[str, Any], work: Callable[..., "Experiment"], *also: str) -> None:
    """Run the experiment with a progress bar, and print its main tables.

    `also` names further input files, which the results must not overwrite.
    """
    from urdutc.experiments.findings import leading_tables
    from urdutc.experiments.report import CSV_FILES
    from urdutc.experiments.workflows import Observer

    out = given["out"]
    if out.is_dir():
        for name in CSV_FILES:
            inputs.protect(out / f"{name}.csv", test, *also)
    documents = inputs.documents(is_last=not test)
    held_out = inputs.documents((test,)) if test else None
    corpus = ", ".join(Path(path).absolute().name for path in inputs.paths)
    # An option's default must not override a preset.
    given = options.without_defaults(given) | {name: given[name] for name in ("jobs", "predictions") if name in given}
    with progress("Training and testing") as update:
        observer = Observer(shlex.join(["urdutc", *sys.argv[1:]]), say, say, update, corpus)
        experiment = work(documents, held_out, options.given_settings(given), observer)
    print_tables(leading_tables(experiment))
    say(f"Wrote {out / 'report.html'} and {out / 'results.csv'}.")
