"""A batch as a table: its original columns, then the final labels and who gave them."""

import json
from collections.abc import Iterator
from typing import Any

from urdutc.desk import originals
from urdutc.desk.jobs import Job
from urdutc.desk.sheet import Sheet
from urdutc.desk.workspace import Story, Workspace
from urdutc.errors import InputError
from urdutc.files.column_names import DESK_MARK, DESK_ROLES, KEPT_PREFIX
from urdutc.files.table_output import write_table
from urdutc.model.prediction import REASON_WORDS


def export(
    workspace: Workspace,
    batch: int,
    format: str,
    checked_only: bool,
    job: Job,
    tag: str | None = None,
    place: str | None = None,
) -> str:
    """The file's name in the workspace's scratch folder. The labels are those of the moment at which it starts."""
    with workspace.store.lock:
        sheet = Sheet(workspace.store, batch, workspace.vocabulary())
        [(columns, needs_story)] = workspace.store.rows(
            "SELECT columns, needs_story_columns FROM batches WHERE id = ?", batch
        )
    theirs = json.loads(columns)
    ours = [DESK_ROLES["label"], DESK_ROLES["labels"], "confidence", DESK_MARK, "problem"]
    # Where a reader wouldn't find the stories among the original columns by itself.
    ours += [DESK_ROLES["title"], DESK_ROLES["text"]] if needs_story else []

    # These come last, and give way to a user's own column of the same name.
    ours += [KEPT_PREFIX + tagger if tagger in theirs else tagger for tagger in sheet.tags]
    wanted = sheet.tagged(tag, place) & (sheet.by_person | (not checked_only))

    def rows() -> Iterator[list[Any]]:
        for number, (story, row) in enumerate(_stories_and_rows(workspace, batch, job, len(sheet))):
            if wanted[number]:
                cells = [*map(row.get, theirs), *_our_cells(sheet.verdict(number), story)]
                cells += [story.title, story.text] if needs_story else []
                yield [*cells, *sheet.tags_of(number).values()]

    reserved = {*ours, *DESK_ROLES.values()}
    path = workspace.scratch / f"{job.id}.{format}"
    try:
        write_table([*(_apart(name, reserved, theirs) for name in theirs), *ours], rows(), path, format)
    except InputError as error:
        raise InputError(str(error).replace(str(path), "The export")) from error
    return path.name


def _apart(name: str, reserved: set[str], theirs: list[str]) -> str:
    """An original column with one of our names, as when the input is an earlier export, gives way."""
    if name not in reserved:
        return name
    while name in reserved or name in theirs:
        name = f"earlier_{name}"
    return name


def _stories_and_rows(workspace: Workspace, batch: int, job: Job, size: int) -> Iterator[tuple[Story, dict[str, Any]]]:
    for (start,) in workspace.store.rows("SELECT start FROM blocks WHERE batch = ? ORDER BY start", batch):
        job.advance(f"Wrote {start:,} of {size:,} stories", start / size)
        with workspace.store.lock:
            workspace.sheet(batch)  # raises if the batch has been deleted meanwhile
            [(stored,)] = workspace.store.rows(
                "SELECT originals FROM blocks WHERE batch = ? AND start = ?", batch, start
            )
        rows = json.loads(stored)
        for story, row in zip(workspace.stories(batch, list(range(start, start + len(rows)))), rows, strict=True):
            yield story, originals.restored(row, story.title, story.text)


def _our_cells(verdict: dict[str, Any], story: Story) -> list[Any]:
    labels = verdict["labels"]
    if not labels:
        return [None, None, None, None, story.problem.fact if story.problem else REASON_WORDS[verdict["reason"]]]
    if verdict["by_person"]:
        return [labels[0], labels, None, "person", None]
    return [labels[0], labels, verdict["confidence"], "model", None]
