"""The desk's routes. Each one parses a request, calls one function in `urdutc.desk`, and replies.

A route that has been released must keep working.
"""

import json
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from urdutc.desk import (
    auditing,
    browsing,
    correcting,
    deleting,
    exporting,
    importing,
    lesson,
    sections,
    survey,
    teaching,
    undoing,
)
from urdutc.desk.examples import teaching_offer
from urdutc.desk.history import NO_TAB
from urdutc.desk.jobs import Job
from urdutc.desk.search import Mode
from urdutc.desk.shelf import USUAL_MODEL
from urdutc.desk.store import DAMAGED, FILE_NAME, NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.model import storage
from urdutc.model.model import Model
from urdutc.text.damage import printable
from urdutc.web.bodies import RAW_BODY, receive_files
from urdutc.web.desk_requests import (
    Corrections,
    Export,
    Layouts,
    NewBatch,
    Reading,
    Relabelling,
    Rows,
    Section,
    SectionChange,
    Teaching,
)
from urdutc.web.open_routes import ExplainReply, ExplainRequest, explained
from urdutc.web.wording import for_the_desk

Number = Annotated[int, Path(ge=0, lt=2**62)]
Tab = Annotated[str, Header(alias="X-Urdutc-Tab", max_length=64, description="Each tab has its own undo history.")]


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Desk = Annotated[Workspace, Depends(_workspace)]
router = APIRouter(prefix="/api/desk", tags=["desk"])


def _reply(value: Any) -> Response:
    data = json.dumps(for_the_desk(value), ensure_ascii=False).encode(errors="replace")
    return Response(data, media_type="application/json", headers={"Cache-Control": "no-store"})


@router.get("")
def overview(desk: Desk, request: Request) -> Response:
    models, usual = desk.models(), request.app.state.usual_model
    return _reply(
        {
            "revision": desk.revision,
            "batches": desk.batches(),
            "models": models,
            "usual_model": usual if usual in [model["key"] for model in models] else USUAL_MODEL,
            "taggers": desk.shelf.taggers,
            "sections": desk.sections(),
            "own_labels": desk.own_labels(),
            "damage": DAMAGED if desk.store.is_damaged else None,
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


@router.post("/uploads/{upload}/survey")
def start_survey(desk: Desk, upload: str, body: Layouts) -> Response:
    """Start a job that summarizes the upload.

    Its result lists the tables, grouped by their columns, with their stories and any questions for the user.
    """
    work = partial(survey.survey, desk, desk.uploads.get(upload), body.by_layout())
    return _reply(vars(desk.jobs.start("survey", work, at_once=True)))


@router.delete("/uploads/{upload}")
def discard_upload(desk: Desk, upload: str) -> Response:
    desk.uploads.discard(upload)
    return _reply({})


@router.post("/uploads/{upload}/import")
def start_import(desk: Desk, upload: str, body: NewBatch) -> Response:
    files = desk.uploads.take(upload)
    work = partial(
        importing.import_upload, desk, files, body.name, body.model, body.options(), layouts=body.by_layout()
    )
    return _reply(vars(desk.jobs.start("import", work)))


@router.get("/batches/{batch}")
def page(desk: Desk, batch: Number, view: Annotated[browsing.View, Depends()], tab: Tab = NO_TAB) -> Response:
    return _reply(browsing.page(desk, batch, view, tab))


@router.get("/batches/{batch}/counts")
def counts(desk: Desk, batch: Number, view: Annotated[browsing.View, Depends()]) -> Response:
    return _reply(browsing.counts_in_view(desk, batch, view))


@router.post("/batches/{batch}/rows")
def rows(desk: Desk, batch: Number, body: Rows) -> Response:
    return _reply(browsing.rows(desk, batch, body.stories))


@router.delete("/batches/{batch}")
def delete_batch(desk: Desk, batch: Number) -> Response:
    desk.sheet(batch)  # raises if the batch is still being imported
    desk.delete_batch(batch)
    return _reply({})


@router.get("/batches/{batch}/notes")
def notes(desk: Desk, batch: Number) -> Response:
    return _reply(desk.notes(batch))


@router.get("/batches/{batch}/stories/{story}")
def story(desk: Desk, batch: Number, story: Number, search: str = "", match: Mode = "words") -> Response:
    return _reply(browsing.story(desk, batch, story, search, match))


@router.post("/batches/{batch}/labels")
def correct(desk: Desk, batch: Number, body: Corrections, tab: Tab = NO_TAB) -> Response:
    """Save labels, keyed by story number. null restores the model's labels for a story."""
    return _reply(correcting.correct(desk, batch, body.labels, tab, body.expected))


@router.post("/batches/{batch}/undo")
def undo(desk: Desk, batch: Number, tab: Tab = NO_TAB) -> Response:
    return _reply(undoing.undo(desk, batch, tab))


@router.post("/batches/{batch}/redo")
def redo(desk: Desk, batch: Number, tab: Tab = NO_TAB) -> Response:
    return _reply(undoing.redo(desk, batch, tab))


@router.post("/sections")
def add_or_rename_section(desk: Desk, body: Section, tab: Tab = NO_TAB) -> Response:
    if body.old_name is None:
        return _reply({"name": sections.add(desk, body.name, tab)})
    return _reply({"name": sections.rename(desk, body.old_name, body.name, tab, body.merge)})


@router.post("/sections/effects")
def section_effects(desk: Desk, body: SectionChange) -> Response:
    """What renaming, merging or deleting a section would change. It changes nothing itself."""
    return _reply(sections.effects(desk, body.old_name, body.name))


@router.delete("/sections")
def delete_section(desk: Desk, name: Annotated[str, Query(max_length=300)], tab: Tab = NO_TAB) -> Response:
    sections.delete(desk, name, tab)
    return _reply({})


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


@router.post("/backup")
def start_backup(desk: Desk) -> Response:
    return _reply(vars(desk.jobs.start("backup", partial(exporting.back_up, desk))))


@router.get("/jobs/{job}")
async def job(desk: Desk, job: str) -> Response:
    return _reply(vars(desk.jobs.get(job)))


@router.delete("/jobs/{job}")
async def cancel(desk: Desk, job: str) -> Response:
    desk.jobs.get(job).is_cancelled = True
    return _reply({})


@router.get("/jobs/{job}/file")
def exported_file(desk: Desk, job: str) -> Response:
    """Download the file of a finished export or backup. It can be downloaded only once."""
    found: Job = desk.jobs.get(job)
    has_file = found.kind in ("export", "backup") and found.status == "done"
    if not has_file or not (path := desk.scratch / found.result).exists():
        raise NotFoundError("That file isn't here. Make it again.")
    name = FILE_NAME if found.kind == "backup" else f"urdutc{path.suffix}"
    return FileResponse(path, filename=name, background=BackgroundTask(path.unlink, True))


@router.post("/models", openapi_extra=RAW_BODY)
async def add_model(desk: Desk, request: Request, name: Annotated[str, Query(max_length=300)]) -> Response:
    def add(data: bytes) -> str:
        key = desk.shelf.add(Model(*storage.from_bytes(data, name)), printable(name))
        desk.changed(sheets_too=True)
        return key

    return _reply({"key": await run_in_threadpool(add, await request.body())})


@router.delete("/models/{model}")
def delete_model(desk: Desk, model: str) -> Response:
    deleting.check_deletable(desk, model)
    return _reply(vars(desk.jobs.start("relabel", partial(deleting.delete_model, desk, model))))


@router.get("/models/{model}/file")
def model_file(desk: Desk, model: str) -> Response:
    return Response(desk.shelf.file(model), media_type="application/octet-stream")


@router.post("/models/{model}/explain")
def explain(desk: Desk, model: str, body: ExplainRequest) -> ExplainReply:
    return explained(desk.shelf.load(model), body)
