"""Exporting a batch, and backing up the workspace.

An export is a table with the batch's original columns, followed by the final labels and who gave them.
"""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from urdutc.corpus import exports
from urdutc.desk import originals
from urdutc.desk.jobs import Job
from urdutc.desk.sheet import REASONS
from urdutc.desk.store import DAMAGED, DamagedError
from urdutc.desk.workspace import Story, Workspace
from urdutc.errors import InputError
from urdutc.files.column_names import KEPT_PREFIX
from urdutc.files.table_output import write_table
from urdutc.files.workbooks import LONGEST_CELL, open_workbook

_LABEL_COLUMNS = [exports.MAIN, exports.ALL, exports.CONFIDENCE, exports.AUTHOR, exports.PROBLEM]
_STORY_COLUMNS = [exports.TITLE, exports.TEXT]
_HINT = "To correct a story, type its label here. For several labels, put commas between them, the main one first."


def export(
    workspace: Workspace,
    batch: int,
    format: str,
    checked_only: bool,
    job: Job,
    tag: str | None = None,
    place: str | None = None,
) -> str:
    """Write the batch to a file in the workspace's scratch folder, and return the file's name.

    The file has the labels as they were when the export started.
    """
    with workspace.store.lock:
        sheet = workspace.new_sheet(batch)
        with_commas = list(filter(exports.looks_like_several, workspace.vocabulary().names))
        [(columns, needs_story)] = workspace.store.rows(
            "SELECT columns, needs_story_columns FROM batches WHERE id = ?", batch
        )
    theirs = [name for name in json.loads(columns) if name != exports.RECORD]
    # Add the story's title and text if urdutc couldn't detect them among the original columns when reading the export.
    ours = [*_LABEL_COLUMNS, *(_STORY_COLUMNS if needs_story else [])]
    # A tagger's column gets a prefix if the user already has a column of that name.
    ours += [KEPT_PREFIX + tagger if tagger in theirs else tagger for tagger in sheet.tags]
    reserved = {*ours, *_STORY_COLUMNS}
    header = [*(_apart(name, reserved, theirs) for name in theirs), *ours, exports.RECORD]
    wanted = sheet.tagged(tag, place)
    if checked_only:
        wanted &= sheet.by_person

    def rows() -> Iterator[list[Any]]:
        for number, (story, row) in enumerate(_stories_and_rows(workspace, batch, job, len(sheet))):
            if wanted[number]:
                verdict = sheet.verdict(number)
                own = list(map(row.get, theirs))
                texts = [story.title, story.text] if needs_story else []
                record = exports.record_of(verdict["labels"], _author(verdict), with_commas, own + texts)
                yield [*own, *_label_cells(verdict, story), *texts, *sheet.tags_of(number).values(), record]

    path = workspace.scratch / f"{job.id}.{format}"
    try:
        if format == "xlsx":
            _write_workbook(path, header, rows())
        else:
            write_table(header, rows(), path, format)
    except InputError as error:
        raise InputError(str(error).replace(str(path), "The export")) from error
    return path.name


def _write_workbook(path: Path, header: list[str], rows: Iterator[list[Any]]) -> None:
    problem = header.index(exports.PROBLEM)

    def fitted(row: list[Any]) -> list[Any]:
        for place, cell in enumerate(row):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL:
                row[place] = cell[:LONGEST_CELL]
                cut = f"{header[place]} was cut to the {LONGEST_CELL:,} characters that Excel holds. CSV has all of it."
                row[problem] = " ".join(filter(None, (row[problem], cut)))
        return row

    with open_workbook(path) as workbook:
        hidden, to_edit = [header.index(exports.RECORD)], {header.index(exports.MAIN): _HINT}
        workbook.add_table("urdutc", header, map(fitted, rows), hidden=hidden, to_edit=to_edit)


def back_up(workspace: Workspace, job: Job) -> str:
    """Copy the workspace's database into the scratch folder, and return the copy's name."""
    if workspace.store.is_damaged:
        raise DamagedError(DAMAGED)
    path = workspace.scratch / f"{job.id}.sqlite"
    try:
        workspace.store.copy_to(path, lambda share: job.advance("Copying the workspace", share))
    except sqlite3.OperationalError as error:
        raise InputError(f"The backup can't be written ({error}). Free some disk space, and try again.") from error
    return path.name


def _apart(name: str, reserved: set[str], theirs: list[str]) -> str:
    """Rename an original column that has one of our column names, as happens when the input was an earlier export."""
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


def _author(verdict: dict[str, Any]) -> str | None:
    if not verdict["labels"]:
        return None
    return exports.PERSON if verdict["by_person"] else exports.MODEL


def _label_cells(verdict: dict[str, Any], story: Story) -> list[Any]:
    labels = verdict["labels"]
    if not labels:
        return [None, None, None, None, story.problem.fact if story.problem else REASONS[verdict["reason"]]]
    return [labels[0], labels, None if verdict["by_person"] else verdict["confidence"], _author(verdict), None]
