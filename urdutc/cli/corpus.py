"""urdutc corpus"""

import click

from urdutc.cli.lazy import LazyGroup


@click.group(
    "corpus",
    cls=LazyGroup,
    modules={name: f"urdutc.cli.corpus_{name}" for name in ("build", "check", "audit", "convert", "collect")},
)
def command() -> None:
    """Build, check, audit, convert and collect corpora.

    \b
    Example:
      urdutc corpus build news4 -o news4.jsonl
    """
