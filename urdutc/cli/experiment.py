"""What `benchmark` and `ablate` share."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, progress, say
from urdutc.cli.inputs import Inputs

if TYPE_CHECKING:
    from urdutc.experiments.protocol import Protocol
    from urdutc.experiments.runner import Results, Setting
    from urdutc.experiments.tables import Table
    from urdutc.training.recipe import Recipe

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


@dataclass
class Experiment:
    out: Path
    folds: int
    repeats: int
    group_by: str | None
    sample: int | None
    shuffle_labels: bool
    source_field: str | None
    jobs: int
    scheduler: str | None

    @classmethod
    def split_off(cls, given: dict[str, Any]) -> tuple["Experiment", "Recipe"]:
        """The shared options, and a recipe from all the others."""
        from urdutc.training.recipe import Recipe

        experiment = cls(**{name: given.pop(name) for name in cls.__annotations__})
        return experiment, Recipe(**options.recipe_settings(given))

    def protocol(self, inputs: Inputs, seed: int, test: str | None = None) -> "Protocol":
        from urdutc.experiments import protocol
        from urdutc.training.dataset import usable

        self.out.mkdir(parents=True, exist_ok=True)
        for name in ("results.csv", "summary.csv", "comparisons.csv"):
            inputs.protect(self.out / name, test)
        documents = usable(inputs.documents(), say)
        documents = protocol.sample(documents, self.sample, seed) if self.sample else documents
        documents = protocol.shuffle_labels(documents, seed) if self.shuffle_labels else documents
        held_out = usable(inputs.documents((test,)), say, for_training=False) if test else None
        made = protocol.make_protocol(
            documents, self.folds, seed, self.repeats, held_out, self.group_by, self.source_field
        )
        for warning in made.warnings():
            say(warning)
        return made

    def run(self, protocol: "Protocol", settings: list["Setting"], base: "Recipe") -> tuple["Results", dict[str, Any]]:
        from urdutc.experiments.report import run_record
        from urdutc.experiments.runner import run_settings

        say(f"{len(settings):,} setting(s) on {len(protocol.documents):,} documents, {protocol.description}.")
        with progress("Cells") as update:
            results = run_settings(protocol, settings, self.out, self.jobs, self.scheduler, update)
        if results.reused:
            say(f"Resumed: {results.reused:,} of {len(results.table):,} cells were already done.")
        return results, run_record(shlex.join(["urdutc", *sys.argv[1:]]), protocol, base)

    def show(self, table: "Table") -> None:
        print_table(table.header, table.rows)
        say(f"Wrote {self.out / 'report.html'} and {self.out / 'results.csv'}.")
