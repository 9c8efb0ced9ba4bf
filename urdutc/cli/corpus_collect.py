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
    help="The folder for the corpus and the saved progress. Run the same command again to resume.",
)
@click.option(
    "--outlets",
    type=options.Listed(),
    help="The outlets to collect from. Default: those in --config, or else voa. With --mot, --xlsum or "
    "--from-list, the default is none.",
)
@click.option(
    "--config", type=_EXISTING, metavar="TOML", help="A file that adds outlets, or changes the built-in ones."
)
@click.option("--include-bbc", is_flag=True, help="Use the BBC's text, although its terms forbid building datasets.")
@click.option(
    "--since",
    type=_DATE,
    metavar="DATE",
    help="Collect articles that were published on or after this day, as YYYY-MM-DD. Default: 2011-11-01.",
)
@click.option(
    "--until",
    type=_DATE,
    metavar="DATE",
    help="Collect articles that were published on or before this day. Default: 2013-01-31, or today if you give "
    "--since.",
)
@click.option(
    "--quotas",
    type=options.Listed(options.named_number),
    metavar="LABEL=N,...",
    help="How many articles to collect for each label. Default: as in the paper, politics=1500, commerce=1300, "
    "sports=1500 and entertainment=1200.",
)
@click.option("--skip-wire", is_flag=True, help="Leave out AP, AFP and Reuters stories, instead of marking them.")
@click.option("--mot", type=_EXISTING, help="Import the articles in this MOT release of VOA Urdu.")
@click.option(
    "--xlsum", type=_EXISTING, help="Import the articles in this Urdu release of XL-Sum. It needs --include-bbc."
)
@click.option(
    "--from-list", type=_EXISTING, metavar="URLS", help="Rebuild a corpus from the urls.jsonl of an earlier run."
)
@click.option(
    "--refresh", is_flag=True, help="Read the sitemaps, feeds and indexes again, and retry the pages that were refused."
)
@click.option(
    "--contact", metavar="EMAIL", help="Put this address in the User-Agent header, so that a publisher can contact you."
)
@click.option(
    "--delay",
    type=click.FloatRange(0),
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait between two requests to the same host.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for a server that doesn't answer.",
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
    """Collect labelled articles from news sites.

    By default, it collects from VOA, with the period and the class sizes of Zia et al. 2015. It writes corpus.jsonl,
    report.json and urls.jsonl. urls.jsonl lists the same articles without their text, so that you can share it.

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
    with closing(PoliteClient(contact, delay, timeout, note=say)) as client, progress("Collecting") as update:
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
        say(f"The period was {report['since']} to {report['until']}. To change it, use --since and --until.")
    for label, missing in report.get("shortfall", {}).items():
        say(f"Quota not met: {label} needs {missing:,} more.")
    if report["wire_stories"]:
        say(f"{report['wire_stories']:,} wire stories are marked, because they are not in the public domain.")
    if report.get("passed_over"):
        say("Skipped: " + "; ".join(f"{count:,} {why}" for why, count in report["passed_over"].items()) + ".")
    for section, count in list(report.get("sections_without_label", {}).items())[:_UNMAPPED_SHOWN]:
        say(f"No label for {count:,} article(s) in {section}")
