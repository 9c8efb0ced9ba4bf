"""urdutc serve"""

from pathlib import Path

import click

from urdutc.cli import options
from urdutc.cli.console import say
from urdutc.cli.help import Command
from urdutc.extras import require


@click.command("serve", cls=Command)
@options.model
@click.option("--workspace", type=options.FOLDER, help="Where the desk keeps its work. Default: in your data folder.")
@click.option("--open", "open_browser", is_flag=True, help="Open the desk in your browser.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
def command(model: str | None, workspace: Path | None, open_browser: bool, host: str, port: int) -> None:
    """Serve the editor's desk, and a JSON API.

    At the desk you sort a batch of stories, correct the labels, teach a model, and take both away. It needs the
    token in the address that is printed. The paste box and the API need none. Without --model, the desk
    starts with topics, and the API with news.

    \b
    Example:
      urdutc serve --open
    """
    require("fastapi", "serve")
    require("uvicorn", "serve")
    from urdutc.web.server import serve

    serve(model, host, port, workspace, open_browser, say)
