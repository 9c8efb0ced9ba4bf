"""urdutc explain"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from urdutc.cli import options
from urdutc.cli.console import say, show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, text_inputs

if TYPE_CHECKING:
    from urdutc.batch.explaining import Explained


@click.command("explain", cls=Command, main_options=["labels"])
@text_inputs
@options.model
@options.labels
@click.option(
    "--top",
    type=click.IntRange(1),
    default=8,
    show_default=True,
    metavar="N",
    help="How many words to list for the label, and how many against it.",
)
@click.option("--html", type=options.FILE, help="Also write an HTML page that highlights the words in each text.")
def command(inputs: Inputs, model: str | None, labels: tuple[str, ...] | None, top: int, html: Path | None) -> None:
    """Show the words that count for and against each document's label.

    The words' contributions and the model's bias add up to the margin. The margin is the label's lead over the
    model's second choice. A tagger's labels are explained one by one. To see why a tagger didn't give a label, name
    that label in --labels.

    \b
    Example:
      urdutc explain article.txt --html why.html
    """
    from urdutc.batch.explaining import explain_items, write_page
    from urdutc.model.model import is_tagger, load

    inputs.protect(html, model)
    loaded = load(model)
    explained: Iterable[Explained] = explain_items(loaded, inputs.items(), labels)
    if html:
        explained = list(explained)
        # Write the page first, because a closed pipe would stop the command while it prints.
        write_page(html, explained, loaded)
        say(f"Wrote {html}.")
    for each in explained:
        _show(each, top, is_tagger(loaded))


def _show(explained: "Explained", top: int, is_tagger: bool) -> None:
    identifier, explanation = explained
    prediction, words = explanation.prediction, explanation.words
    if prediction.reason:
        show(f"declined ({prediction.reason})  {identifier}")
    elif prediction.label is None:
        show(f"no label; the nearest is {explained.label} ({prediction.confidence:.3f})  {identifier}")
    else:
        also = f", also {', '.join(prediction.labels[1:])}" if prediction.labels[1:] else ""
        show(f"{prediction.label} ({prediction.confidence:.3f}){also}  {identifier}")
    if explanation.rival or (is_tagger and not prediction.reason):
        shown = [word for word in words[:top] if word[1] > 0] + [word for word in words[-top:] if word[1] < 0]
        for word, contribution in shown:
            show(f"  {contribution:+8.3f}  {'for' if contribution > 0 else 'against':7}  {word}")
        if len(words) > len(shown):
            rest = sum(value for _, value in words) - sum(value for _, value in shown)
            show(f"  {rest:+8.3f}  {len(words) - len(shown)} other word(s)")
        margin = f"margin over {explanation.rival}" if explanation.rival else "margin"
        show(f"  {explanation.bias:+8.3f}  bias\n  {explanation.margin:+8.3f}  {margin}")
    print()
