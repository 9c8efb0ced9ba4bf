"""urdutc evaluate"""

import json

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, say, show
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("evaluate")
@corpus_inputs
@options.model
@options.labels
@options.report_format
def command(inputs: Inputs, model: str | None, labels: tuple[str, ...] | None, style: str) -> None:
    """Score a model on labelled documents.

    A declined document counts as wrong. With --labels, documents whose main label is another are left out.

    \b
    Example:
      urdutc evaluate test.csv --model mine.urdutc
    """
    from urdutc.experiments.evaluation import evaluate
    from urdutc.model.model import load

    result = evaluate(load(model), inputs.documents(), labels).to_dict()
    for key, why in (("left_out", "another label"), ("unlabelled", "no label")):
        if result[key]:
            say(f"Left out {result[key]:,} document(s) with {why}.")
    if result["unknown_labels"]:
        say(f"The model has no {', '.join(result['unknown_labels'])}: these count as wrong. --labels leaves them out.")
    if style == "json":
        show(json.dumps(result, ensure_ascii=False, indent=2))
        return
    rows = [
        [label, *(f"{scores[name]:.1%}" for name in ("precision", "recall", "f1")), scores["support"]]
        for label, scores in result["per_class"].items()
    ]
    print_table(["Label", "Precision", "Recall", "F1", "Documents"], rows)
    show(
        f"\nMacro-F1 {result['macro_f1']:.1%}, micro-F1 {result['micro_f1']:.1%}, accuracy {result['accuracy']:.1%}, "
        f"calibration error {result['calibration_error']:.3f}, on {result['documents']:,} documents"
    )
    if "set_micro_f1" in result:
        show(f"Over sets of labels: micro-F1 {result['set_micro_f1']:.1%}, macro-F1 {result['set_macro_f1']:.1%}")
    print()
    confusion = result["confusion"]
    rows = [[label, *counts] for label, counts in zip(confusion["rows"], confusion["counts"], strict=True)]
    print_table(["True \\ predicted", *confusion["columns"]], rows)
