"""Running the web service: opening its socket and its workspace, and stopping without delay."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn

from urdutc.desk.shelf import USUAL_MODEL
from urdutc.desk.store import DAMAGED
from urdutc.desk.workspace import Workspace, default_folder
from urdutc.errors import Message, SettingError, message_of
from urdutc.model.model import is_tagger, load
from urdutc.model.ready import DEFAULT, model_hash, model_path
from urdutc.web.access import workspace_token
from urdutc.web.app import create_app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Drop the open connections first. uvicorn would wait for them, and a stalled upload never ends."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(
    model: str | None, host: str, port: int, folder: Path | None, open_browser: bool, say: Callable[[str], None]
) -> None:
    loaded, listener = load(model), _listen(host, port)
    workspace, trouble = _open_workspace(folder)
    url_host = f"[{host}]" if ":" in host else host  # a URL has an IPv6 address in brackets
    address = f"http://{url_host}:{listener.getsockname()[1]}/"
    identity = {"name": Path(model or DEFAULT).name, "sha256": model_hash(model)}
    token, usual = "", USUAL_MODEL
    if workspace:
        token = workspace_token(workspace.folder)
        if model and not is_tagger(loaded) and not workspace.store.is_damaged:
            is_file = model_path(model) == model
            usual = workspace.shelf.add(loaded, identity["name"]) if is_file else model
            workspace.changed(sheets_too=True)
    app = create_app(loaded, identity, workspace, token, usual)
    say(f"Serving on {address} (Ctrl-C stops it)")
    if workspace:
        address = f"{address.replace('//0.0.0.0', '//127.0.0.1').replace('[::]', '[::1]')}?token={token}"
        say(f"The desk: {address}\nIts work is kept in {workspace.folder}")
        if workspace.store.is_damaged:
            say(DAMAGED)
    else:
        say(Message(f"No desk: {trouble.fact}", trouble.advice))
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        _Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
    finally:
        if workspace:
            workspace.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingError(
            Message(f"Can't listen on {host} port {port} ({error.strerror}).", "Choose another {port}.")
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open_workspace(folder: Path | None) -> tuple[Workspace | None, Message]:
    """Return the workspace, or None and the reason that the default workspace can't be opened.

    The open routes need no workspace, so the server still starts in that case. It does not start if the user named a
    folder that can't be opened.
    """
    try:
        return Workspace(folder or default_folder()), Message("")
    except SettingError as error:
        if folder:
            raise
        return None, message_of(error)
