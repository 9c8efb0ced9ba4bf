"""The desk's routes. Each parses, calls one function of `desk`, and replies. Released routes keep working."""

import json
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.background import BackgroundTask

from urdutc.desk import auditing, browsing, correcting, exporting, importing, lesson, teaching
from urdutc.desk.examples import teaching_offer
from urdutc.desk.jobs import Job
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.model import storage
from urdutc.model.model import Model
from urdutc.text.damage import printable
from urdutc.web.bodies import RAW_BODY, receive_files
from urdutc.web.open_routes import ExplainReply, ExplainRequest, explained
from urdutc.web.wording import for_the_desk

Number = Annotated[int, Path(ge=0, lt=2**62)]
Name = Annotated[str, Field(max_length=300)]
_MOST_AT_ONCE = 5000


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(_Body):
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    lines: bool = False
    stories: bool = False


class Reading(_Body):
    choices: list[Choice] = []

    def options(self) -> list[dict[str, Any]]:
        return [choice.model_dump() for choice in self.choices]


class NewBatch(Reading):
    name: Name
    model: Name


class Corrections(_Body):
    labels: Annotated[dict[int, list[Name] | None], Field(max_length=_MOST_AT_ONCE)]


class Section(_Body):
    name: Name
    old_name: Name | None = None


class Relabelling(_Body):
    model: Name


class Teaching(_Body):
    this_batch_only: bool = False
    batches: Annotated[list[int] | None, Field(description="Default: those that follow this batch's scheme.")] = None
    afresh: Annotated[bool | None, Field(description="Default: only if the labels are a scheme of their own.")] = None


class Export(_Body):
    format: Literal["xlsx", "csv", "jsonl"]
    checked_only: bool = False
    tag: Name | None = None
    place: Name | None = None


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Desk = Annotated[Workspace, Depends(_workspace)]
router = APIRouter(prefix="/api/desk", tags=["desk"])


def _reply(value: Any) -> Response:
    data = json.dumps(for_the_desk(value), ensure_ascii=False).encode(errors="replace")
    return Response(data, media_type="application/json", headers={"Cache-Control": "no-store"})


@router.get("")
def overview(desk: Desk, request: Request) -> Response:
    return _reply(
        {
            "revision": desk.revision,
            "batches": desk.batches(),
            "models": desk.models(),
            "usual_model": request.app.state.usual_model,
            "taggers": desk.shelf.taggers,
            "sections": desk.sections(),
            "jobs": [vars(job) for job in desk.jobs.all() if job.is_active],
        }
    )


@router.post("/uploads")
def begin_upload(desk: Desk) -> Response:
    return _reply({"id": desk.uploads.begin()})


@router.post("/uploads/{upload}/files", openapi_extra=RAW_BODY)
async def add_files(desk: Desk, upload: str, request: Request) -> Response:
    """The body is a line of JSON, `[[name, size], ...]`, and then those files' bytes."""
    try:
        await receive_files(request.stream(), desk.uploads.get(upload))
    except BaseException:
        desk.uploads.discard(upload)
        raise
    return _reply({})


@router.post("/uploads/{upload}/preview")
def preview(desk: Desk, upload: str, body: Reading) -> Response:
    return _reply(desk.uploads.get(upload).preview(body.options()))


@router.delete("/uploads/{upload}")
def discard_upload(desk: Desk, upload: str) -> Response:
    desk.uploads.discard(upload)
    return _reply({})


@router.post("/uploads/{upload}/import")
def start_import(desk: Desk, upload: str, body: NewBatch) -> Response:
    files = desk.uploads.take(upload)
    work = partial(importing.import_upload, desk, files, body.name, body.model, body.options())
    return _reply(vars(desk.jobs.start("import", work)))


@router.get("/batches/{batch}")
def page(desk: Desk, batch: Number, view: Annotated[browsing.View, Depends()]) -> Response:
    return _reply(browsing.page(desk, batch, view))


@router.delete("/batches/{batch}")
def delete_batch(desk: Desk, batch: Number) -> Response:
    desk.sheet(batch)  # raises for one that is still being imported
    desk.delete_batch(batch)
    return _reply({})


@router.get("/batches/{batch}/notes")
def notes(desk: Desk, batch: Number) -> Response:
    return _reply(desk.notes(batch))


@router.get("/batches/{batch}/stories/{story}")
def story(desk: Desk, batch: Number, story: Number) -> Response:
    return _reply(browsing.story(desk, batch, story))


@router.post("/batches/{batch}/labels")
def correct(desk: Desk, batch: Number, body: Corrections) -> Response:
    """By story number. null gives a story back to the model."""
    return _reply(correcting.correct(desk, batch, body.labels))


@router.post("/batches/{batch}/undo")
def undo(desk: Desk, batch: Number) -> Response:
    return _reply(correcting.undo(desk, batch))


@router.post("/sections")
def add_or_rename_section(desk: Desk, body: Section) -> Response:
    if body.old_name is None:
        return _reply({"name": correcting.add_section(desk, body.name)})
    return _reply({"name": correcting.rename_section(desk, body.old_name, body.name)})


@router.get("/batches/{batch}/examples")
def examples(desk: Desk, batch: Number) -> Response:
    return _reply(teaching_offer(desk, batch))


@router.post("/batches/{batch}/teach")
def teach(desk: Desk, batch: Number, body: Teaching) -> Response:
    work = partial(teaching.teach, desk, batch, body.this_batch_only, batches=body.batches, afresh=body.afresh)
    return _reply(vars(desk.jobs.start("teach", work)))


@router.get("/batches/{batch}/moves")
def moves(desk: Desk, batch: Number) -> Response:
    return _reply(lesson.moves(desk.sheet(batch)))


@router.post("/batches/{batch}/audit")
def audit(desk: Desk, batch: Number) -> Response:
    return _reply(vars(desk.jobs.start("audit", partial(auditing.find_suspects, desk, batch))))


@router.post("/batches/{batch}/model")
def relabel(desk: Desk, batch: Number, body: Relabelling) -> Response:
    return _reply(vars(desk.jobs.start("relabel", partial(teaching.relabel, desk, batch, printable(body.model)))))


@router.post("/batches/{batch}/export")
def start_export(desk: Desk, batch: Number, body: Export) -> Response:
    work = partial(exporting.export, desk, batch, body.format, body.checked_only, tag=body.tag, place=body.place)
    return _reply(vars(desk.jobs.start("export", work)))


@router.get("/jobs/{job}")
async def job(desk: Desk, job: str) -> Response:
    return _reply(vars(desk.jobs.get(job)))


@router.delete("/jobs/{job}")
async def cancel(desk: Desk, job: str) -> Response:
    desk.jobs.get(job).is_cancelled = True
    return _reply({})


@router.get("/jobs/{job}/file")
def exported_file(desk: Desk, job: str) -> Response:
    """It can be fetched once."""
    found: Job = desk.jobs.get(job)
    if (found.kind, found.status) != ("export", "done") or not (path := desk.scratch / found.result).exists():
        raise NotFoundError("That export isn't here. Make it again.")
    return FileResponse(path, filename=f"urdutc{path.suffix}", background=BackgroundTask(path.unlink, True))


@router.post("/models", openapi_extra=RAW_BODY)
async def add_model(desk: Desk, request: Request, name: Annotated[str, Query(max_length=300)]) -> Response:
    def add(data: bytes) -> str:
        key = desk.shelf.add(Model(*storage.from_bytes(data, name)), printable(name))
        desk.changed(sheets_too=True)
        return key

    return _reply({"key": await run_in_threadpool(add, await request.body())})


@router.get("/models/{model}/file")
def model_file(desk: Desk, model: str) -> Response:
    return Response(desk.shelf.file(model), media_type="application/octet-stream")


@router.post("/models/{model}/explain")
def explain(desk: Desk, model: str, body: ExplainRequest) -> ExplainReply:
    return explained(desk.shelf.load(model), body)
