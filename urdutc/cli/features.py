"""urdutc features"""

import json
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, say, show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("features", cls=Command)
@corpus_inputs
@options.scorer
@click.option(
    "--top", type=click.IntRange(1), default=25, show_default=True, metavar="N", help="How many terms to list."
)
@options.report_format
@options.terms
def command(inputs: Inputs, top: int, style: str, **settings: Any) -> None:
    """List the terms that score highest in feature selection, and the class that each one indicates.

    \b
    Example:
      urdutc features news4.jsonl --scorer chi --top 50
    """
    from urdutc.experiments.report_tables import terms_table
    from urdutc.experiments.top_terms import list_terms
    from urdutc.training.recipe import Recipe

    recipe = Recipe.of(options.given_settings(settings))
    terms = list_terms(inputs.documents(), recipe, top, say)
    if style == "json":
        show(json.dumps(terms, ensure_ascii=False, indent=2))
    else:
        table = terms_table(recipe.scorer, terms)
        print_table(table.header, table.rows)
