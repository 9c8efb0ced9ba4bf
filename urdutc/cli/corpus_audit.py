"""urdutc corpus audit"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import progress, say
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("audit", cls=Command)
@corpus_inputs
@click.option(
    "-o", "--output", type=options.FILE, required=True, help="The list to write: .csv, .tsv, .jsonl, .xlsx or .parquet."
)
@options.language
@click.option("--seed", type=int, default=0, metavar="N", help="Default: 0.")
def command(inputs: Inputs, output: Path, language: str, seed: int) -> None:
    """List the documents whose labels are probably wrong.

    Each document is judged by a model that was trained on the others. The list has those for which that model
    prefers another label, with the label that it suggests. The likeliest mistake comes first.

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
        say("Check them from the top, and stop when most labels are right. Lower down, it is the model that is wrong.")
