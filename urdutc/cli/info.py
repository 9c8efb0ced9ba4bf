"""urdutc info"""

import json

import click

from urdutc.cli import options
from urdutc.cli.console import show
from urdutc.cli.help import Command


@click.command("info", cls=Command)
@options.model
@options.report_format
def command(model: str | None, style: str) -> None:
    """Print a model's card, which describes its training data, settings, scores and limits.

    \b
    Example:
      urdutc info --model mine.urdutc
    """
    from urdutc.model.card import render_card
    from urdutc.model.model import load

    card = load(model).card
    show(json.dumps(card, ensure_ascii=False, indent=2) if style == "json" else render_card(card).rstrip())
