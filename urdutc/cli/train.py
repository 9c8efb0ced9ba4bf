"""urdutc train"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from urdutc.cli import options
from urdutc.cli.console import progress, say
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, corpus_inputs
from urdutc.documents import Document, relabelled
from urdutc.labels import spelling_as_read

if TYPE_CHECKING:
    from urdutc.training.train import Training


@click.command("train", cls=Command)
@corpus_inputs
@click.option("-o", "--output", type=options.FILE, required=True, help="The model file to write.")
@click.option(
    "--base",
    type=click.Path(),
    metavar=options.MODEL_NAMES,
    help="Build on this model. The new model keeps its labels and what it has learned, and also learns your "
    "corrections and new labels.",
)
@click.option(
    "--independent",
    is_flag=True,
    help="Train a tagger, which gives a text any number of labels, or none. A row with an empty label cell is an "
    "example that has none of the labels.",
)
@click.option(
    "--unlabelled",
    multiple=True,
    type=click.Path(exists=True),
    metavar="PATH",
    help="A file or folder of your usual stories, for --base or --preset few. Any labels in it are ignored.",
)
@options.one_model
@options.fitting
def command(
    inputs: Inputs,
    output: Path,
    base: str | None,
    independent: bool,
    unlabelled: tuple[str, ...],
    source_field: str | None,
    **settings: Any,
) -> None:
    """Train a model on labelled documents.

    By default, training follows Zia et al. 2015. It uses naive Bayes with 500 terms for under 1,000 documents, and
    otherwise a linear SVM with 5,000 terms. It selects the terms by information gain. If you have up to about 100
    examples per class, --preset few does far better, and it also learns from rows without a label. If a text occurs
    twice, its later label is used.

    To correct a model or to add a label to it, give that model as --base. A single correction is enough, but a new
    label needs about ten examples. Add some of your usual stories with --unlabelled. They show the model what
    ordinary stories look like.

    \b
    Examples:
      urdutc train labelled.csv -o mine.urdutc
      urdutc train examples.xlsx corrections.csv -o desk.urdutc --preset few
      urdutc train archive/ -o mine.urdutc --preset news
      urdutc train tweets.csv -o tone.urdutc --preset social
      urdutc train corrections.csv --unlabelled inbox/ --base topics -o mine.urdutc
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
    if training.is_tagger:  # with a base, an empty label cell means that the row is unlabelled
        inputs.reading["empty_is_no_label"] = "lists" if base else "all"
    check_storable(settings["stem"] if isinstance(settings.get("stem"), str) else None)
    inputs.protect(output, *unlabelled)
    with progress("Training", at_once=True) as update:
        update(0)
        stories = inputs.unlabelled(unlabelled)
        documents = _without_a_lone_folders_label(inputs.documents(), inputs.paths, training) + stories
        check_replaceable(output, documents, inputs.lost, bool(inputs.messages.failures), keeps_labels=bool(base))
        model = training.run(documents, say, update)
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


def _without_a_lone_folders_label(
    documents: list[Document], paths: tuple[str, ...], training: "Training"
) -> list[Document]:
    """Remove the label that documents got from the name of the only folder among the paths.

    In `train corrections.csv inbox/ --base topics`, the folder holds ordinary stories. "inbox" is not a new label.
    """
    from urdutc.model.model import vocabulary_of

    folders = [Path(path) for path in paths if Path(path).is_dir()]
    if not training.base or len(folders) != 1:
        return documents
    name = spelling_as_read(folders[0].resolve().name) or ""
    is_from_folder = [d.label == name and str(d.id).startswith(folders[0].as_posix()) for d in documents]
    others = {d.label for d, is_its in zip(documents, is_from_folder, strict=True) if d.label and not is_its}
    if not any(is_from_folder) or not others or name in others or vocabulary_of(training.base.model).meant_by(name):
        return documents
    say(
        f"The stories in {folders[0]} were read as unlabelled. To learn {name!r} as a new label, "
        "put that folder inside another one, and give the outer folder."
    )
    return [relabelled(d, []) if is_its else d for d, is_its in zip(documents, is_from_folder, strict=True)]
