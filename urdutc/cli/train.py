"""urdutc train"""

from pathlib import Path
from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import say, working
from urdutc.cli.inputs import Inputs, corpus_inputs


@click.command("train")
@corpus_inputs
@click.option("-o", "--output", type=options.FILE, required=True, help="The model file to write.")
@click.option(
    "--base",
    type=click.Path(),
    metavar=options.MODEL_NAMES,
    help="Build on this model: keep its labels and all that it knows, and learn your corrections and new labels.",
)
@click.option(
    "--independent",
    is_flag=True,
    help="Train a tagger: a text gets any number of labels, or none. A row with an empty label cell has none of them.",
)
@options.one_model
@options.fitting
def command(
    inputs: Inputs, output: Path, base: str | None, independent: bool, source_field: str | None, **settings: Any
) -> None:
    """Train a model on labelled documents.

    With no options it follows Zia et al. 2015: naive Bayes on 500 terms for under 1,000 documents, else a
    linear SVM on 5,000, selected by information gain. With up to about 100 examples a class, --preset few does
    far better, and learns from unlabelled rows too. Where a text comes twice, the later label wins.

    To correct a model or to add a label to it, give it as --base. One correction is enough, and about ten
    examples for a new label. Add some of your usual stories with no label, to show what ordinary ones look like.

    \b
    Examples:
      urdutc train labelled.csv -o mine.urdutc
      urdutc train examples.xlsx corrections.csv -o desk.urdutc --preset few
      urdutc train archive/ -o mine.urdutc --preset news
      urdutc train tweets.csv -o tone.urdutc --preset social
      urdutc train corrections.csv unlabelled.csv --base topics -o mine.urdutc
      urdutc train tagged.csv --independent --label-column tags --label-separator , -o my-tags.urdutc
    """
    from urdutc.model.card import describe_scores
    from urdutc.model.storage import check_storable
    from urdutc.training.preparation import language_warning
    from urdutc.training.recipe import is_small
    from urdutc.training.replacing import check_replaceable
    from urdutc.training.train import Training

    settings = options.given_settings(options.without_defaults(settings))
    training = Training(settings, base, independent, source_field)
    if training.is_tagger:  # with a base, an empty cell is an unlabelled row
        inputs.reading["empty_is_no_label"] = "lists" if base else "all"
    check_storable(settings["stem"] if isinstance(settings.get("stem"), str) else None)
    inputs.protect(output)
    with working("Training"):
        documents = inputs.documents()
        check_replaceable(output, documents, inputs.lost, bool(inputs.messages.failures), keeps_labels=bool(base))
        model = training.run(documents, say)
    model.save(output)
    card, data = model.card, model.card["data"]
    say(f"{data['documents']:,} documents: " + ", ".join(f"{label} {n:,}" for label, n in data["labels"].items() if n))
    say(card["summary"])
    say(card["calibration"] + (f" On them, {describe_scores(card['scores'])}." if card["scores"] else ""))
    say(f"Wrote {output}.")
    is_plain = not (base or independent or card["recipe"].get("vectors")) and card["recipe"]["preset"] != "social"
    could_use_few = is_plain and not language_warning(documents, training.recipe) and training.recipe.language == "ur"
    if could_use_few and is_small(data["documents"], len(model.labels)):
        say("On a corpus this small, --preset few usually does much better.")
