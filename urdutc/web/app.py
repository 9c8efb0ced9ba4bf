"""The web service: the page, the routes that need no token, and the desk's routes if there is a workspace."""

import json
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from urdutc.bundled import bundled
from urdutc.desk.importing import MOST_STORIES
from urdutc.desk.sheet import REASONS
from urdutc.desk.store import DamagedError, NotFoundError
from urdutc.desk.uploads import MOST_BYTES, MOST_FILES
from urdutc.desk.workspace import Workspace
from urdutc.errors import UrdutcError
from urdutc.model.model import Model, vocabulary_of
from urdutc.pages import render
from urdutc.text.damage import printable
from urdutc.version import __version__
from urdutc.web import desk_routes
from urdutc.web.access import needs_token
from urdutc.web.bodies import BodyLimit
from urdutc.web.open_routes import open_routes

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_STATUS: dict[type[UrdutcError], int] = {NotFoundError: 404, DamagedError: 503}


class Refusal(BaseModel):
    detail: str


def create_app(
    model: Model, identity: dict[str, str], workspace: Workspace | None, token: str, usual_model: str
) -> FastAPI:
    """Build the app. `model` serves the open routes. `usual_model` is the key of the desk's default model."""
    refusals: dict[int | str, dict[str, Any]] = {422: {"model": Refusal, "description": "Refused, with the cause"}}
    # FastAPI's documentation pages are turned off, because they load their scripts from the internet.
    app = FastAPI(title="urdutc", version=__version__, docs_url=None, redoc_url=None, responses=refusals)
    app.add_middleware(BodyLimit)
    app.include_router(open_routes(model, identity))
    if workspace:
        app.state.workspace, app.state.usual_model = workspace, usual_model
        app.include_router(desk_routes.router, dependencies=[Depends(needs_token(token))])
    _add_page(app, model, has_desk=workspace is not None)
    _add_refusals(app)
    return app


def _add_page(app: FastAPI, model: Model, has_desk: bool) -> None:
    settings = {
        "has_desk": has_desk,
        "urdu_names": vocabulary_of(model).urdu_names,
        "reasons": REASONS,
        "urdu_texts": json.loads(bundled("resources", "page/texts.json").read_text(encoding="utf-8")),
        "limits": {"stories": MOST_STORIES, "files": MOST_FILES, "bytes": MOST_BYTES},
    }
    page = render("serve.html", settings=settings)
    files = {path.name: path for path in bundled("resources", "page").iterdir() if path.suffix in _MEDIA_TYPES}

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return HTMLResponse(page, headers=_HEADERS)

    @app.get("/page.js", include_in_schema=False)
    @app.get("/page/{name}", include_in_schema=False)
    def page_file(name: str = "main.js") -> Response:
        if name not in files:
            raise NotFoundError("The page has no such file.")
        return Response(files[name].read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[files[name].suffix])


def _add_refusals(app: FastAPI) -> None:
    def refusal(detail: str, status: int) -> JSONResponse:
        return JSONResponse({"detail": printable(detail)}, status)

    @app.exception_handler(UrdutcError)
    async def refuse(request: Request, error: UrdutcError) -> JSONResponse:
        return refusal(str(error), _STATUS.get(type(error), 422))

    @app.exception_handler(RequestValidationError)
    async def refuse_shape(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]  # FastAPI's default reply would repeat the whole input
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}. Send application/json as /openapi.json says."
        return refusal(detail, 413 if first["type"] == "too_long" else 422)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(request: Request, error: ClientDisconnect) -> JSONResponse:
        return refusal("The request was abandoned.", 400)

    @app.exception_handler(OSError)
    async def disk_fault(request: Request, error: OSError) -> JSONResponse:
        return refusal(f"{error.strerror or error}. Check the free disk space.", 507)

    @app.exception_handler(Exception)
    async def own_fault(request: Request, error: Exception) -> JSONResponse:
        return refusal("urdutc had an internal error. The terminal has the details.", 500)
