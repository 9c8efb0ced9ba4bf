"""What `benchmark` and `ablate` share."""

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

output = click.option("--out", type=options.FOLDER, required=True, help="The folder for results. Run again to resume.")
shared_options = options.combine(
    click.option(
        "--folds", type=click.IntRange(2), default=10, show_default=True, metavar="N", help="Stratified folds."
    ),
    click.option(
        "--repeats", type=click.IntRange(1), default=1, metavar="N", help="Repeat the folds with other shuffles."
    ),
    click.option(
        "--test", type=click.Path(exists=True), metavar="CORPUS", help="Instead of folds, test on this corpus."
    ),
    click.option("--group-by", metavar="FIELD", help="Instead of folds, leave out one value of this field at a time."),
    click.option("--sample", type=click.IntRange(4), metavar="N", help="Use about N documents, classes in proportion."),
    click.option("--shuffle-labels", is_flag=True, help="A control: scores should fall to chance."),
    click.option("--independent", is_flag=True, help="Measure taggers, as train --independent makes them."),
    options.switch("corrections", "Where a text comes twice, the later label wins, as in train. It is on."),
    options.workers(0),
    options.fitting,
)


def run(inputs: Inputs, test: str | None, given: dict[str, Any], work: Callable[..., "Experiment"], *also: str) -> None:
    """Does the work under a progress bar, and prints its leading tables. `also` are further input files."""
    from urdutc.experiments.findings import leading_tables
    from urdutc.experiments.report import CSV_FILES
    from urdutc.experiments.workflows import Observer

    out = given["out"]
    for name in CSV_FILES if out.is_dir() else ():
        inputs.protect(out / f"{name}.csv", test, *also)
    documents, held_out = inputs.documents(), inputs.documents((test,)) if test else None
    corpus = ", ".join(Path(path).absolute().name for path in inputs.paths)
    # An option's default must not override a preset.
    given = options.without_defaults(given) | {name: given[name] for name in ("jobs", "predictions") if name in given}
    with progress("Cells") as update:
        observer = Observer(shlex.join(["urdutc", *sys.argv[1:]]), say, say, update, corpus)
        experiment = work(documents, held_out, options.given_settings(given), observer)
    print_tables(leading_tables(experiment))
    say(f"Wrote {out / 'report.html'} and {out / 'results.csv'}.")
