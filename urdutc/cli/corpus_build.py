"""urdutc corpus build"""

from pathlib import Path

import click

from urdutc.atomic import check_writable
from urdutc.cli import options
from urdutc.cli.console import print_table, say, working
from urdutc.errors import SettingError


@click.command("build")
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
    """Build a corpus from a recipe: news4, pool, sib200, or a TOML file.

    \b
    Example:
      urdutc corpus build news4 -o news4.jsonl
    """
    from urdutc.collect.download import from_github
    from urdutc.corpus.building import build_corpus, in_folder, write_built
    from urdutc.corpus.recipes import load_recipe
    from urdutc.corpus.writing import data_suffix

    loaded = load_recipe(recipe)
    check_writable(output)
    if data_suffix(output) not in (".jsonl", ".ndjson", ".json", ""):
        raise SettingError(f"{output}: a built corpus is JSONL. Name it .jsonl; `corpus convert` writes other formats.")
    for terms in dict.fromkeys(entry.terms for entry in loaded.source):
        say(f"Terms: {terms}")
    with working("Building"):
        manifest = write_built(*build_corpus(loaded, in_folder(folder) if folder else from_github(say), say), output)
    print_table(["Label", "Documents"], [*manifest["labels"].items(), ("(all)", manifest["documents"])])
    print(f"SHA-256 {manifest['sha256']}")
    say("Dropped: " + (", ".join(f"{count:,} {why}" for why, count in manifest["dropped"].items()) or "nothing") + ".")
    say(f"Wrote {output} and {output}.manifest.json.")
