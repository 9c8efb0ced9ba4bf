"""urdutc corpus convert"""

from pathlib import Path

import click

from urdutc.cli.console import say
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs
from urdutc.files.writing import WRITERS, write_corpus


@click.command("convert", cls=Command)
@corpus_inputs
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="The file or new folder to write.")
@click.option(
    "--to", type=click.Choice(list(WRITERS)), help="Default: by the output's name; without an ending, folders."
)
@click.option("--dedupe", is_flag=True, help="Drop near-duplicates, and all copies of a text with two labels.")
def command(inputs: Inputs, output: Path, to: str | None, dedupe: bool) -> None:
    """Write any readable corpus as JSONL, CSV, xlsx, Parquet, folders, fastText or ARFF.

    \b
    Example:
      urdutc corpus convert archive/ -o archive.jsonl --dedupe
    """
    from urdutc.corpus.duplicates import remove_duplicates

    inputs.protect(output)
    documents = inputs.documents()
    if dedupe:
        documents, dropped = remove_duplicates(documents)
        say("Dropped: " + ", ".join(f"{count:,} {why}" for why, count in dropped.items()) + ".")
    write_corpus(documents, output, to, say)
    say(f"Wrote {len(documents):,} documents to {output}.")
