"""urdutc evaluate"""

import json
from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import print_table, say, show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs

_BY_LABEL = ("precision", "recall", "f1")
_MOST_IN_A_MATRIX = 30  # labels


@click.command("evaluate", cls=Command, main_options=["labels"])
@corpus_inputs
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar=options.MODEL_NAMES,
    help="The model to score: a ready model, or a model file. Default: news.",
)
@click.option("--errors", type=options.FILE, help="Write the model's mistakes to this file, the most confident first.")
@options.labels
@click.option("--precision", type=float, metavar="P", help="Add this precision to the table of precisions.")
@options.report_format
def command(
    inputs: Inputs,
    models: tuple[str, ...],
    errors: Path | None,
    labels: tuple[str, ...] | None,
    precision: float | None,
    style: str,
) -> None:
    """Score a model on labelled documents.

    A declined document counts as wrong. With --labels, a document is left out if its main label is not in that
    list. For a tagger, a document without a label counts as an example that has none of the labels.

    The table of precisions shows what share of your documents would need no review with `classify --precision`. It
    also shows whether their labels really reach that precision.

    \b
    Example:
      urdutc evaluate test.csv --model mine.urdutc
    """
    from urdutc.experiments.comparison import training_data_warning
    from urdutc.experiments.evaluation import evaluate, write_errors
    from urdutc.experiments.promise_check import promise_table
    from urdutc.model.model import is_tagger, load
    from urdutc.model.ready import DEFAULT

    if len(models) > 1:
        say(f"Only the last --model, {models[-1]}, is evaluated. To compare several models, use urdutc compare.")
    inputs.protect(errors, *models)
    model = load(models[-1] if models else None)
    documents = inputs.documents()
    evaluation = evaluate(model, documents, labels, precision=precision)
    if warning := training_data_warning(Path(models[-1]).name if models else DEFAULT, model, documents):
        say(warning)
    if errors:
        write_errors(evaluation, errors, is_tagger(model))
        say(f"Wrote {len(evaluation.errors):,} mistake(s) to {errors}.")
    result = evaluation.to_dict()
    for key, why in (("left_out", "another label"), ("unlabelled", "no label")):
        if result[key]:
            say(f"Left out {result[key]:,} document(s) with {why}.")
    if result["unknown_labels"]:
        unknown = ", ".join(result["unknown_labels"])
        say(f"The model has no {unknown}: these labels count as wrong. To leave them out, use --labels.")
    if style == "json":
        show(json.dumps(result, ensure_ascii=False, indent=2))
        return
    rows = [
        [label, *(f"{scores[name]:.1%}" if scores["support"] else "-" for name in _BY_LABEL), scores["support"]]
        for label, scores in result["per_class"].items()
    ]
    print_table(["Label", "Precision", "Recall", "F1", "Documents"], rows)
    show_scores = _show_taggers_scores if is_tagger(model) else _show_scores
    show_scores(result)
    if result.get("precision"):
        print()
        print_table(*promise_table(result["precision"]))


def _show_taggers_scores(result: dict[str, Any]) -> None:
    show(
        f"\nMicro-F1 {result['micro_f1']:.1%}, macro-F1 {result['macro_f1']:.1%}, "
        f"whole set right {result['accuracy']:.1%}, calibration error {result['calibration_error']:.3f}, "
        f"on {result['documents']:,} documents"
    )
    spans = ["{:.1%} to {:.1%}".format(*result["intervals"][name]) for name in ("micro_f1", "macro_f1")]
    show(f"95% intervals: micro-F1 {spans[0]}, macro-F1 {spans[1]}")


def _show_scores(result: dict[str, Any]) -> None:
    has_sets = "set_micro_f1" in result
    macro, micro = f"{result['macro_f1']:.1%}", f"{result['micro_f1']:.1%}"
    opening = f"Main label: macro-F1 {macro}" if has_sets else f"Macro-F1 {macro}, micro-F1 {micro}"
    show(
        f"\n{opening}, accuracy {result['accuracy']:.1%}, "
        f"calibration error {result['calibration_error']:.3f}, on {result['documents']:,} documents"
    )
    spans = {name: "{:.1%} to {:.1%}".format(*ends) for name, ends in result["intervals"].items()}
    show(f"95% intervals: macro-F1 {spans['macro_f1']}, accuracy {spans['accuracy']}")
    if has_sets:
        show(f"Over sets of labels: micro-F1 {result['set_micro_f1']:.1%}, macro-F1 {result['set_macro_f1']:.1%}")
        show(f"95% intervals: micro-F1 {spans['set_micro_f1']}, macro-F1 {spans['set_macro_f1']}")
    print()
    _show_confusion(**result["confusion"])


def _show_confusion(rows: list[str], columns: list[str], counts: list[list[int]]) -> None:
    if len(rows) <= _MOST_IN_A_MATRIX:
        print_table(["True \\ predicted", *columns], [[label, *own] for label, own in zip(rows, counts, strict=True)])
        return
    mistakes = [
        (true, predicted, count)
        for true, own in zip(rows, counts, strict=True)
        for predicted, count in zip(columns, own, strict=True)
        if count and true != predicted
    ]
    print_table(["True", "Predicted", "Documents"], sorted(mistakes, key=lambda row: -row[2])[:_MOST_IN_A_MATRIX])
    say("These are the most common mistakes. For the whole confusion matrix, use --format json.")
