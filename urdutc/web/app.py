"""The web service: one page, and the JSON API behind it. It opens no URL and no path that a request names."""

import io
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from urdutc.bundled import bundled
from urdutc.documents import Document
from urdutc.errors import UrdutcError
from urdutc.files.options import MEGABYTE, ReadOptions
from urdutc.files.reading import read_stream
from urdutc.model.explanation import pieces
from urdutc.model.model import Model
from urdutc.model.prediction import Prediction
from urdutc.pages import render
from urdutc.text.damage import printable
from urdutc.version import __version__
from urdutc.web.wording import for_upload

MAX_BODY = 5 * MEGABYTE
MAX_BATCH = 1000
_POLICY = "default-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_UPLOAD = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")
    labels: list[str] | None = None


class ClassifyRequest(_Request):
    texts: Annotated[list[str | None], Field(description=f"At most {MAX_BATCH}.", max_length=MAX_BATCH)]
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.0


class ClassifyReply(BaseModel):
    predictions: list[Prediction]


class ExplainRequest(_Request):
    text: str


class ExplainReply(BaseModel):
    prediction: Prediction
    rival: str | None
    margin: float
    bias: float
    pieces: Annotated[list[tuple[str, float]], Field(description="The whole text, each piece with its contribution.")]


class ReadDocument(BaseModel):
    id: str | int
    text: str | None
    error: str | None


class ReadReply(BaseModel):
    documents: list[ReadDocument]
    warnings: list[str]


class _BodyLimit:
    """Refuses by the declared length before reading, and otherwise as soon as the count passes the limit."""

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        declared, size = dict(scope.get("headers", [])).get(b"content-length", b"0"), 0
        refusal = HTTPException(413, f"The body is over {MAX_BODY // MEGABYTE} MB. Send less, or use the command line.")

        async def counted() -> Any:
            nonlocal size
            if int(declared) > MAX_BODY:
                raise refusal
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise refusal
            return message

        await self._app(scope, counted, send)


def _read_upload(name: str, data: bytes) -> ReadReply:
    """The name only labels the documents and hints at the format."""
    warnings: list[str] = []
    items = read_stream(
        PurePosixPath(name).name or "upload", lambda: io.BytesIO(data), ReadOptions(warn=warnings.append)
    )
    documents, size = [], 0
    for item in items:
        text, error = (item.full_text, None) if isinstance(item, Document) else (None, for_upload(item.message))
        documents.append(ReadDocument(id=item.id, text=text and printable(text), error=error))
        size += len(text or "")
        if len(documents) > MAX_BATCH or size > MAX_BODY:
            limit = f"{MAX_BATCH:,} documents or {MAX_BODY // MEGABYTE} MB of text"
            raise HTTPException(413, f"The file holds over {limit}. Use the command line for it.")
    return ReadReply(documents=documents, warnings=list(map(for_upload, warnings)))


def create_app(model: Model) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="urdutc", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(_BodyLimit)
    page = render("serve.html", title="sort Urdu text", labels=model.labels, language=model.card["recipe"]["language"])
    script = bundled("resources", "templates/serve.js").read_bytes()

    @app.exception_handler(UrdutcError)
    def refuse(request: Request, error: UrdutcError) -> JSONResponse:
        return JSONResponse({"detail": printable(str(error))}, 422)

    @app.exception_handler(RequestValidationError)
    def refuse_shape(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]  # without the input, which FastAPI would send back whole
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}. Send application/json as /openapi.json says."
        return JSONResponse({"detail": printable(detail)}, 413 if first["type"] == "too_long" else 422)

    @app.get("/", include_in_schema=False)
    def index() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})

    @app.get("/page.js", include_in_schema=False)
    def page_script() -> Response:
        return Response(script, media_type="text/javascript")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        limits = {"body_bytes": MAX_BODY, "batch": MAX_BATCH}
        return {"status": "ok", "version": __version__, "labels": model.labels, "limits": limits}

    @app.post("/api/classify")
    def classify(body: ClassifyRequest) -> ClassifyReply:
        """One prediction per text, in order."""
        return ClassifyReply(predictions=model.predict(body.texts, body.labels, min_confidence=body.min_confidence))

    @app.post("/api/explain")
    def explain(body: ExplainRequest) -> ExplainReply:
        """The prediction, and what each word added to the label's lead over its rival."""
        found = model.explain(printable(body.text), body.labels)
        return ExplainReply(
            prediction=found.prediction,
            rival=found.rival,
            margin=found.margin,
            bias=found.bias,
            pieces=list(pieces(found)),
        )

    @app.post("/api/read", openapi_extra=_UPLOAD)
    async def read(request: Request, name: str = "upload") -> ReadReply:
        """The texts in a file of any readable format, sent as the body. `name` is its file name."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "Send the file itself as the body, not a form.")
        return await run_in_threadpool(_read_upload, name, await request.body())

    return app
