"""urdutc preprocess"""

from typing import Any

import click

from urdutc.cli import options
from urdutc.cli.console import show
from urdutc.cli.help import Command
from urdutc.cli.inputs import Inputs, text_inputs
from urdutc.documents import Document
from urdutc.text.preprocessor import STEPS, Preprocessor


@click.command("preprocess", cls=Command, main_options=[*STEPS, "stemmer"])
@text_inputs
@options.preprocessing
def command(inputs: Inputs, **steps: Any) -> None:
    """Print each document's tokens after preprocessing, one document on each line.

    \b
    Example:
      urdutc preprocess article.txt --stem --stopwords none
    """
    preprocessor = Preprocessor(**options.given_settings(steps))
    for item in inputs.items():
        show(" ".join(preprocessor(item.full_text)) if isinstance(item, Document) else "")
