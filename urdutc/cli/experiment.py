"""What `benchmark` and `ablate` share."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, progress, say
from urdutc.cli.inputs import Inputs

if TYPE_CHECKING:
    from urdutc.experiments.workflows import Experiment, Observer

output = click.option("--out", type=options.FOLDER, required=True, help="The folder for results. Run again to resume.")
shared_options = options.combine(
    click.option(
        "--folds", type=click.IntRange(2), default=10, show_default=True, metavar="N", help="Stratified folds."
    ),
    click.option(
        "--repeats", type=click.IntRange(1), default=1, metavar="N", help="Repeat the folds with other shuffles."
    ),
    click.option("--group-by", metavar="FIELD", help="Instead of folds, leave out one value of this field at a time."),
    click.option("--sample", type=click.IntRange(4), metavar="N", help="Use about N documents, classes in proportion."),
    click.option("--shuffle-labels", is_flag=True, help="A control: scores should fall to chance."),
    options.workers(0),
    options.fitting,
)


def run(inputs: Inputs, out: Path, test: str | None, work: Callable[["Observer"], "Experiment"]) -> None:
    """Does the work under a progress bar, and prints its lead table."""
    from urdutc.experiments.workflows import Observer

    if out.is_dir():
        for name in ("results.csv", "summary.csv", "comparisons.csv"):
            inputs.protect(out / name, test)
    with progress("Cells") as update:
        lead = work(Observer(shlex.join(["urdutc", *sys.argv[1:]]), say, say, update)).lead
    print_table(lead.header, lead.rows)
    say(f"Wrote {out / 'report.html'} and {out / 'results.csv'}.")
