"""urdutc corpus collect"""

from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import Messages, print_table, progress, say
from urdutc.errors import SettingError, check_choice

BBC_NOTICE = (
    "Notice: the BBC's terms forbid scraping its pages, building datasets from them and training on them "
    "(see the top of bbc.com/robots.txt, and bbc.co.uk/terms). Archived copies and XL-Sum are its text too."
)
_DATE = click.DateTime(["%Y-%m-%d"])
_EXISTING = click.Path(exists=True, path_type=Path)
_UNMAPPED_SHOWN = 10


@click.command("collect")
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
def command(out: Path, include_bbc: bool, contact: str | None, delay: float, timeout: float, **given: Any) -> None:
    """Collect labelled news: by default, the corpus of Zia et al. 2015 from VOA.

    Writes corpus.jsonl, urls.jsonl (the same without text, to share) and report.json.

    \b
    Examples:
      urdutc corpus collect --out zia/ --contact you@example.org
      urdutc corpus collect --out mine/ --config outlets.toml --since 2024-01-01 --quotas sports=200
    """
    from urdutc.collect import rebuilding, releases
    from urdutc.collect.client import PoliteClient
    from urdutc.collect.collector import Collector, write_collection
    from urdutc.collect.outlets import load_outlets
    from urdutc.collect.state import State

    aim, messages = _aim(given), Messages()
    outlets, configured = load_outlets(given["config"])
    entries = rebuilding.read_list(given["from_list"], outlets) if given["from_list"] else None
    if entries is not None and given["from_list"].resolve() == (out / "urls.jsonl").resolve():
        raise SettingError(f"{given['from_list']} would be overwritten. Choose another --out.")
    imports = {key: given[name] for key, name in (("voa", "mot"), ("bbc", "xlsum")) if given[name]}
    usual = [] if imports or entries is not None else configured or ["voa", "bbc"][: 1 + include_bbc]
    crawl = list(given["outlets"] or usual)
    for key in crawl:
        check_choice("outlet", key, outlets)
    used = dict.fromkeys([*crawl, *imports, *(entry.key for entry in entries or [])])
    if any(outlets[key].is_bbc() for key in used):
        say(BBC_NOTICE)
        if not include_bbc:
            raise SettingError(
                "The BBC is used only with --include-bbc. Add it if you have the right to, or leave the BBC out."
            )

    out.mkdir(parents=True, exist_ok=True)
    with (
        closing(PoliteClient(contact, delay, timeout, note=say)) as client,
        closing(State(out / "state.sqlite")) as state,
        progress("Articles") as update,
    ):
        collector = Collector(state, client, {key: outlets[key] for key in used}, messages.fail, update)
        for key, path in imports.items():
            state.add(key, (releases.read_mot if key == "voa" else releases.read_xlsum)(path, messages.fail))
        if given["refresh"]:
            state.keep_only_articles()
        if entries is not None:
            report = write_collection(out, rebuilding.rebuild(collector, entries), {"listed": len(entries)})
        else:
            selection = collector.collect(aim, crawl)
            details = {
                "since": aim.since,
                "until": aim.until,
                "quotas": aim.quotas,
                "shortfall": selection.shortfall(),
                "passed_over": dict((state.refusals() + selection.passed_over).most_common()),
                "sections_without_label": dict(selection.unmapped.most_common()),
            }
            report = write_collection(out, selection.documents, details)
    _show(report)
    say(f"Wrote {report['documents']:,} documents to {out / 'corpus.jsonl'}.")
    messages.finish()


def _aim(given: dict[str, Any]) -> Any:
    from urdutc.collect.selection import PAPER_QUOTAS, PAPER_SINCE, PAPER_UNTIL, Aim

    since = given["since"].date().isoformat() if given["since"] else PAPER_SINCE
    until = (given["until"] or datetime.now()).date().isoformat() if given["until"] or given["since"] else PAPER_UNTIL
    if until < since:
        raise SettingError(f"The period ends ({until}) before it starts ({since}). Give both --since and --until.")
    quotas = dict(given["quotas"] or PAPER_QUOTAS)
    if not all(quota >= 0 and float(quota).is_integer() for quota in quotas.values()):
        raise SettingError("Each quota should be a whole number of documents.")
    return Aim(since, until, {label: int(quota) for label, quota in quotas.items()}, given["skip_wire"])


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
