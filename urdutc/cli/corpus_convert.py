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
    "--to",
    type=click.Choice(list(WRITERS)),
    help="The format to write. Default: the format that the extension of -o names, or folders if it has no extension.",
)
@click.option(
    "--dedupe",
    is_flag=True,
    help="Remove near-duplicates. If copies of a text have different labels, remove all of them.",
)
def command(inputs: Inputs, output: Path, to: str | None, dedupe: bool) -> None:
    """Convert a corpus to JSONL, CSV, xlsx, Parquet, folders, fastText or ARFF.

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
