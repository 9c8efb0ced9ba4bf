"""urdutc corpus audit"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import progress, say
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("audit", cls=Command, main_options=["language", "seed"])
@corpus_inputs
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    required=True,
    help="Write the list to this .csv, .tsv, .jsonl, .xlsx or .parquet file.",
)
@options.language
@click.option(
    "--seed", type=int, default=0, metavar="N", help="The random seed for the folds and for training. Default: 0."
)
def command(inputs: Inputs, output: Path, language: str, seed: int) -> None:
    """List the documents whose labels are probably wrong.

    Each document is classified by a model that was trained on other documents of the corpus. If that model prefers
    another label, the document is listed with the suggested label. The most likely mistake comes first.

    \b
    Example:
      urdutc corpus audit labelled.csv -o suspects.xlsx
    """
    from urdutc.experiments.audit import audit, write_suspects

    inputs.protect(output)
    documents = inputs.documents()
    with progress("Auditing") as update:
        suspects = audit(documents, language, seed, say, update)
    write_suspects(suspects, output)
    say(f"Wrote {output}, with {len(suspects):,} of the {len(documents):,} documents.")
    if suspects:
        say(
            "Check them from the top, and stop when most of your labels are right. "
            "Further down the list, it is usually the model that is wrong."
        )
