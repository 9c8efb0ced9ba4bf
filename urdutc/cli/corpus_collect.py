"""urdutc corpus collect"""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import Messages, print_table, progress, say
from urdutc.cli.help import Command

_DATE = click.DateTime(["%Y-%m-%d"])
_EXISTING = click.Path(exists=True, path_type=Path)
_UNMAPPED_SHOWN = 10


@click.command("collect", cls=Command)
@click.option(
    "-o",
    "--out",
    type=options.FOLDER,
    required=True,
    help="The folder for the corpus and its state. Run again to resume.",
)
@click.option(
    "--outlets", type=options.Listed(), help="Default: those in --config, else voa. With a release to import: none."
)
@click.option("--config", type=_EXISTING, metavar="TOML", help="Further outlets, or changes to the built-in ones.")
@click.option("--include-bbc", is_flag=True, help="Use the BBC's text, although its terms forbid building datasets.")
@click.option("--since", type=_DATE, metavar="DATE", help="First day of publication. Default: 2011-11-01.")
@click.option("--until", type=_DATE, metavar="DATE", help="Last day. Default: 2013-01-31, or today with --since.")
@click.option(
    "--quotas", type=options.Listed(options.named_number), metavar="LABEL=N,...", help="Default: the paper's four."
)
@click.option("--skip-wire", is_flag=True, help="Leave out AP, AFP and Reuters stories, instead of marking them.")
@click.option("--mot", type=_EXISTING, help="Import a MOT release of VOA Urdu.")
@click.option("--xlsum", type=_EXISTING, help="Import XL-Sum's Urdu release. Needs --include-bbc.")
@click.option("--from-list", type=_EXISTING, metavar="URLS", help="Rebuild the corpus of this urls.jsonl.")
@click.option("--refresh", is_flag=True, help="Read the listings again, and retry pages that were refused.")
@click.option("--contact", metavar="EMAIL", help="Goes into the user agent, so that a publisher can reach you.")
@click.option(
    "--delay",
    type=click.FloatRange(0),
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="Between requests to a host.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="For a silent server.",
)
def command(
    out: Path,
    since: Any,
    until: Any,
    quotas: tuple[tuple[str, float], ...] | None,
    skip_wire: bool,
    refresh: bool,
    contact: str | None,
    delay: float,
    timeout: float,
    **origins: Any,
) -> None:
    """Collect labelled news: by default, the corpus of Zia et al. 2015 from VOA.

    Writes corpus.jsonl, urls.jsonl (the same without text, to share) and report.json.

    \b
    Examples:
      urdutc corpus collect --out zia/ --contact you@example.org
      urdutc corpus collect --out mine/ --config outlets.toml --since 2024-01-01 --quotas sports=200
    """
    from urdutc.collect.client import PoliteClient
    from urdutc.collect.selection import CollectionPlan
    from urdutc.collect.workflow import Origins, run_collection

    plan = CollectionPlan.of(since and since.date(), until and until.date(), dict(quotas or ()), skip_wire)
    messages = Messages()
    with closing(PoliteClient(contact, delay, timeout, note=say)) as client, progress("Articles") as update:
        report = run_collection(
            out, plan, Origins(**origins), client, refresh=refresh, note=say, fail=messages.fail, progress=update
        )
    _show(report)
    say(f"Wrote {report['documents']:,} documents to {out / 'corpus.jsonl'}.")
    messages.finish()


def _show(report: dict[str, Any]) -> None:
    quotas = report.get("quotas", report["labels"])
    print_table(
        ["Label", "Documents", "Wanted"], [[label, report["labels"].get(label, 0), n] for label, n in quotas.items()]
    )
    if "since" in report:
        say(f"The period was {report['since']} to {report['until']}; --since and --until change it.")
    for label, missing in report.get("shortfall", {}).items():
        say(f"Quota not met: {label} is {missing:,} short.")
    if report["wire_stories"]:
        say(f"{report['wire_stories']:,} wire stories are marked: they are not public domain.")
    if report.get("passed_over"):
        say("Passed over: " + "; ".join(f"{count:,} {why}" for why, count in report["passed_over"].items()) + ".")
    for section, count in list(report.get("sections_without_label", {}).items())[:_UNMAPPED_SHOWN]:
        say(f"No label for {count:,} article(s) in {section}")
