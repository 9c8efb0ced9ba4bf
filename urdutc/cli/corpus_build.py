"""urdutc corpus build"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, say, working
from urdutc.cli.help import Command


@click.command("build", cls=Command)
@click.argument("recipe")
@click.option(
    "-o", "--output", type=options.FILE, required=True, help="The JSONL file to write. Its manifest goes beside it."
)
@click.option(
    "--from",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the sources from here, not from GitHub.",
)
def command(recipe: str, output: Path, folder: Path | None) -> None:
    """Build a corpus from a recipe: a TOML file, or one that is shipped.

    Those are news4, news4-clean and sib200, for benchmarks; pool, topics-train and news-text, which the ready
    models and the word vectors learn from; and transfer, topics-test and everyday, which they are measured on.

    \b
    Example:
      urdutc corpus build news4 -o news4.jsonl
    """
    from urdutc.collect.download import locator
    from urdutc.corpus.building import build_to_file

    with working("Building"):
        manifest = build_to_file(recipe, locator(folder, say), output, say)
    print_table(["Label", "Documents"], [*manifest["labels"].items(), ("(all)", manifest["documents"])])
    print(f"SHA-256 {manifest['sha256']}")
    say("Dropped: " + (", ".join(f"{count:,} {why}" for why, count in manifest["dropped"].items()) or "nothing") + ".")
    say(f"Wrote {output} and {output}.manifest.json.")
