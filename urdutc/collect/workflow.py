"""A whole run of the collector: check which outlets may be used, get their articles, and write the corpus."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from urdutc.collect import rebuilding, releases
from urdutc.collect.client import PoliteClient
from urdutc.collect.collector import Collector, write_collection
from urdutc.collect.outlets import Outlet, load_outlets
from urdutc.collect.selection import CollectionPlan
from urdutc.collect.state import State
from urdutc.errors import Message, SettingError
from urdutc.validation import check_choice

BBC_NOTICE = (
    "The BBC's terms forbid scraping its pages, building datasets from them and training on them "
    "(see the top of bbc.com/robots.txt, and bbc.co.uk/terms). Archived copies and XL-Sum are its text too."
)


@dataclass(frozen=True)
class Origins:
    """Where the articles come from.

    If `outlets` is not given, the outlets in `config` are crawled, or VOA if there are none (and the BBC too, with
    `include_bbc`). But nothing is crawled by default when a release (`mot`, `xlsum`) or `from_list` is given.
    """

    outlets: Sequence[str] | None = None
    config: Path | None = None
    mot: Path | None = None
    xlsum: Path | None = None
    from_list: Path | None = None
    include_bbc: bool = False


def run_collection(
    out: Path,
    plan: CollectionPlan,
    origins: Origins,
    client: PoliteClient,
    *,
    refresh: bool = False,
    note: Callable[[str], None],
    fail: Callable[[str], None],
    progress: Callable[[int, int], None],
) -> dict[str, Any]:
    """Collect a corpus into `out`, and return the report.

    If the BBC is among the outlets and `include_bbc` is not set, it raises before it fetches or writes anything.
    """
    outlets, configured = load_outlets(origins.config)
    entries = _listed_entries(origins.from_list, outlets, out) if origins.from_list else None
    imports = {key: path for key, path in (("voa", origins.mot), ("bbc", origins.xlsum)) if path}
    built_in = ["voa", "bbc"] if origins.include_bbc else ["voa"]
    has_other_source = bool(imports) or entries is not None
    usual = [] if has_other_source else (configured or built_in)
    crawl = [check_choice("outlets", key, outlets) for key in origins.outlets or usual]
    used = {key: outlets[key] for key in [*crawl, *imports, *(entry.key for entry in entries or [])]}
    if any(outlet.is_bbc() for outlet in used.values()):
        if not origins.include_bbc:
            advice = "Add {include_bbc} if you have the right to use the BBC's text, or leave the BBC out."
            raise SettingError(Message(BBC_NOTICE, advice))
        note(f"Notice: {BBC_NOTICE}")

    out.mkdir(parents=True, exist_ok=True)
    with closing(State(out / "state.sqlite")) as state:
        collector = Collector(state, client, used, fail, progress)
        for key, path in imports.items():
            read_release = releases.read_mot if key == "voa" else releases.read_xlsum
            state.add(key, read_release(path, fail))
        if refresh:
            state.keep_only_articles()
        if entries is not None:
            return write_collection(out, rebuilding.rebuild(collector, entries), {"listed": len(entries)})
        selection = collector.collect(plan, crawl)
        details = {
            "since": plan.since,
            "until": plan.until,
            "quotas": plan.quotas,
            "shortfall": selection.shortfall(),
            "passed_over": dict((state.refusals() + selection.passed_over).most_common()),
            "sections_without_label": dict(selection.unmapped.most_common()),
        }
        return write_collection(out, selection.documents, details)


def _listed_entries(path: Path, outlets: dict[str, Outlet], out: Path) -> list[rebuilding.Entry]:
    if path.resolve() == (out / "urls.jsonl").resolve():
        raise SettingError(Message(f"{path} would be overwritten.", "Choose another {out}."))
    return rebuilding.read_list(path, outlets)
