"""urdutc serve"""

import socket

import click

from urdutc.cli import options
from urdutc.cli.console import say
from urdutc.errors import SettingError
from urdutc.extras import require


@click.command("serve")
@options.model
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. There is no login.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
def command(model: str | None, host: str, port: int) -> None:
    """Serve a page for reading results in Urdu, and a JSON API.

    \b
    Example:
      urdutc serve --port 8080
    """
    require("fastapi", "serve")
    uvicorn = require("uvicorn", "serve")
    from urdutc.model.model import load
    from urdutc.web.app import create_app

    app = create_app(load(model))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingError(f"Can't listen on {host} port {port} ({error.strerror}). Choose another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
