"""urdutc corpus check"""

import json

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, show, worded, working
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("check", cls=Command, main_options=["language"])
@corpus_inputs
@click.option(
    "--against",
    type=click.Path(exists=True),
    metavar="CORPUS",
    help="Also look for documents that are in this other corpus too, such as a test set.",
)
@options.language
@options.report_format
def command(inputs: Inputs, against: str | None, language: str, style: str) -> None:
    """Look for problems in a corpus that would make its scores misleading.

    The problems that it finds don't change the exit code. --format json lists the documents' ids for each problem.

    \b
    Example:
      urdutc corpus check train.csv --against test.csv
    """
    from urdutc.corpus.checking import check_corpus

    with working("Checking"):
        documents = inputs.documents(is_last=not against)
        report = check_corpus(
            documents, inputs.documents((against,), labelled=False) if against else None, language == "ur"
        )
    report["warnings"] = list(map(worded, report["warnings"]))
    if style == "json":
        show(json.dumps(report, ensure_ascii=False, indent=2))
        return
    rows = [
        [
            label,
            about["documents"],
            f"{about['documents'] / len(documents):.1%}",
            about["shortest"],
            about["median"],
            about["longest"],
        ]
        for label, about in report["classes"].items()
    ]
    print_table(["Label", "Documents", "Share", "Fewest words", "Median", "Most"], rows)
    if len(report["outlets"]) > 1:
        print()
        rows = [
            [outlet, *(counts[label] for label in report["classes"])]
            for outlet, counts in sorted(report["outlets"].items())
        ]
        print_table(["Outlet", *report["classes"]], rows)
    show("\n" + ("\n".join(f"- {warning}" for warning in report["warnings"]) or "No problem found."))
    if own := [phrase["text"] for phrase in report["giveaways"] if not phrase["is_furniture"]]:
        show(f"These phrases give a label away too, but look like a topic's own words: {'، '.join(own[:10])}")
    if against and not report["overlap"]:
        show(f"No overlap with {against}.")
