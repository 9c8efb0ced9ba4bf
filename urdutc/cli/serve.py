"""urdutc serve"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import say
from urdutc.cli.help import Command
from urdutc.extras import require


@click.command("serve", cls=Command)
@click.option(
    "--model",
    type=click.Path(),
    metavar=options.MODEL_NAMES,
    help="The model to use: a ready model, or a model file. Default: topics for the desk, and news for the API.",
)
@click.option(
    "--workspace",
    type=options.FOLDER,
    help="The folder where the desk saves your batches, labels and models. Default: a folder in your user data folder.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the desk in your browser.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on. With 0, any free port is used.",
)
def command(model: str | None, workspace: Path | None, open_browser: bool, host: str, port: int) -> None:
    """Start a web server with the desk (a page for editors) and a JSON API.

    At the desk, you sort a batch of stories, correct the labels, and teach a model. You can then download the labels
    and the model. To open the desk, use the address that this command prints, which includes an access token. The
    API and the page "Try a text" need no token.

    \b
    Example:
      urdutc serve --open
    """
    require("fastapi", "serve")
    require("uvicorn", "serve")
    from urdutc.web.server import serve

    serve(model, host, port, workspace, open_browser, say)
