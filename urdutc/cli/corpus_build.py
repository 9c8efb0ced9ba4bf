"""urdutc corpus build"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, say, working
from urdutc.cli.help import Command


@click.command("build", cls=Command)
@click.argument("recipe")
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    required=True,
    help="The JSONL file to write. A manifest that describes the corpus is written next to it.",
)
@click.option(
    "--from",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Read the recipe's sources from this folder instead of downloading them from GitHub.",
)
def command(recipe: str, output: Path, folder: Path | None) -> None:
    """Build a corpus from a recipe.

    \b
    RECIPE is a TOML file, or the name of a built-in recipe:
      news4, news4-clean, sib200       For benchmarks.
      pool, topics-train, news-text    For training the ready models and the word vectors.
      transfer, topics-test, everyday  For testing them.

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
