"""The token that the desk's routes need.

The token is sent in a header, never in a cookie. A browser adds cookies to requests that other sites make, and shares
them among all ports of a host.
"""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

_TOKEN_BYTES = 24
_BEARER = HTTPBearer(auto_error=False, description="The token in the address that `urdutc serve` prints.")


def workspace_token(folder: Path) -> str:
    """Return the workspace's token, and create it if necessary.

    It stays the same after a restart, so that bookmarks and open tabs keep working. Delete its file to get a new one.
    """
    path = folder / "urdutc-token"
    token = path.read_text(encoding="ascii", errors="ignore").strip() if path.exists() else ""
    if len(token) < 2 * _TOKEN_BYTES or not token.isalnum():
        token = secrets.token_hex(_TOKEN_BYTES)
        with open(path, "w", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(token)
    return token


def needs_token(token: str) -> Callable[..., object]:
    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> None:
        if given is None or not secrets.compare_digest(given.credentials.encode(errors="replace"), token.encode()):
            detail = "This needs the token. Open the address that urdutc serve printed."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    return check
