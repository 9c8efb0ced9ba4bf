"""urdutc explain"""

from pathlib import Path

import click

from urdutc.atomic import write_text
from urdutc.cli import options
from urdutc.cli.console import say
from urdutc.cli.inputs import Inputs, text_inputs
from urdutc.corpus.document import Document


@click.command("explain")
@text_inputs
@options.model
@options.labels
@click.option(
    "--top", type=click.IntRange(1), default=8, show_default=True, metavar="N", help="Words to list on each side."
)
@click.option("--html", type=options.FILE, help="Also write a page with the words highlighted in each text.")
def command(inputs: Inputs, model: str | None, labels: tuple[str, ...] | None, top: int, html: Path | None) -> None:
    """Show the words that spoke for and against each label.

    The contributions add up to the margin: the label's lead over the runner-up.

    \b
    Example:
      urdutc explain article.txt --html why.html
    """
    from urdutc.model.explanation import Explanation, pieces
    from urdutc.model.model import load
    from urdutc.model.prediction import UNREADABLE, Prediction
    from urdutc.pages import render

    inputs.protect(html, model)
    loaded, entries = load(model), []
    for item in inputs.items():
        unreadable = Explanation("", Prediction(None, reason=UNREADABLE))
        explanation = loaded.explain(item.full_text, labels) if isinstance(item, Document) else unreadable
        if html:
            entries.append((item.id, explanation, list(pieces(explanation))))
        prediction, words = explanation.prediction, explanation.words
        verdict = (
            f"{prediction.label} ({prediction.confidence:.3f})"
            if prediction.label
            else f"declined ({prediction.reason})"
        )
        print(f"{verdict}  {item.id}")
        if explanation.rival:
            shown = [word for word in words[:top] if word[1] > 0] + [word for word in words[-top:] if word[1] < 0]
            for word, contribution in shown:
                print(f"  {contribution:+8.3f}  {'for' if contribution > 0 else 'against':7}  {word}")
            if len(words) > len(shown):
                rest = sum(value for _, value in words) - sum(value for _, value in shown)
                print(f"  {rest:+8.3f}  {len(words) - len(shown)} other word(s)")
            print(f"  {explanation.bias:+8.3f}  bias\n  {explanation.margin:+8.3f}  margin over {explanation.rival}")
        print()
    if html:
        language = loaded.card["recipe"]["language"]
        write_text(html, render("explain.html", title="Why these labels", entries=entries, language=language))
        say(f"Wrote {html}.")
