"""The routes that need no token. They store nothing, and never open a URL or a path that a request names."""

import asyncio
import io
import threading
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from urdutc.corpus.loading import DIALECTS
from urdutc.documents import Document
from urdutc.files.options import MEGABYTE, ReadOptions
from urdutc.files.reading import read_stream
from urdutc.model.explanation import pieces
from urdutc.model.model import Model
from urdutc.model.prediction import Prediction
from urdutc.text.damage import printable
from urdutc.version import __version__
from urdutc.web.bodies import MAX_BODY, RAW_BODY
from urdutc.web.classifying import MAX_BATCH, ClassifyReply, ClassifyRequest, classified
from urdutc.web.wording import for_upload


class ExplainRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    labels: list[str] | None = None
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


def _read_upload(name: str, data: bytes, is_abandoned: threading.Event) -> ReadReply:
    """Read the documents in an uploaded file. `name` is only used in their ids and as a hint of the format."""
    warnings: list[str] = []

    def warn(message: str) -> None:
        warnings.append(printable(for_upload(message)))
        check()

    def check() -> None:
        if is_abandoned.is_set():
            raise HTTPException(400, "The request was abandoned.")
        if len(documents) > MAX_BATCH or size > MAX_BODY or len(warnings) > MAX_BATCH:
            limit = f"{MAX_BATCH:,} documents or {MAX_BODY // MEGABYTE} MB of text"
            raise HTTPException(413, f"The file holds over {limit}. Use the desk or the command line for it.")

    documents: list[ReadDocument] = []
    size = 0
    options = ReadOptions(warn=warn, dialects=DIALECTS)
    for item in read_stream(PurePosixPath(name).name or "upload", lambda: io.BytesIO(data), options):
        identifier = item.id if isinstance(item.id, int) else printable(item.id)
        if isinstance(item, Document):
            documents.append(ReadDocument(id=identifier, text=printable(item.full_text), error=None))
            size += len(item.full_text)
        else:
            documents.append(ReadDocument(id=identifier, text=None, error=printable(for_upload(item.message))))
        check()
    return ReadReply(documents=documents, warnings=warnings)


def open_routes(model: Model, identity: dict[str, str]) -> APIRouter:
    """`identity` has the model's name and SHA-256."""
    router = APIRouter()

    @router.get("/health")
    async def health() -> dict[str, Any]:
        limits = {"body_bytes": MAX_BODY, "batch": MAX_BATCH}
        return {"status": "ok", "version": __version__, "labels": model.labels, "limits": limits, "model": identity}

    @router.post("/api/classify", response_model_exclude_unset=True)
    def classify(body: ClassifyRequest) -> ClassifyReply:
        """One prediction per text or document, in order."""
        return classified(model, body)

    @router.post("/api/explain")
    def explain(body: ExplainRequest) -> ExplainReply:
        """The prediction, and how much each word favours its label over the second choice (`rival`)."""
        return explained(model, body)

    @router.post("/api/read", openapi_extra=RAW_BODY)
    async def read(request: Request, name: str = "upload") -> ReadReply:
        """The texts in a file of any readable format, sent as the body. `name` is its file name."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "Send the file itself as the body, not a form.")
        data, is_abandoned = await request.body(), threading.Event()
        hanging_up = asyncio.ensure_future(request.receive())  # after the body, only a disconnection can come
        hanging_up.add_done_callback(lambda _: is_abandoned.set())
        try:
            return await run_in_threadpool(_read_upload, name, data, is_abandoned)
        finally:
            hanging_up.cancel()

    return router


def explained(model: Model, body: ExplainRequest) -> ExplainReply:
    found = model.explain(printable(body.text), body.labels)
    return ExplainReply(
        prediction=found.prediction, rival=found.rival, margin=found.margin, bias=found.bias, pieces=list(pieces(found))
    )
