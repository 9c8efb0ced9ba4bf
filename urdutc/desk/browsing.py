"""Looking at a batch: a page of its table, and one story with the reasons for its label."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from urdutc.desk.search import matching_lines, query_words
from urdutc.desk.sheet import Mask
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.model.explanation import pieces

PAGE_SIZE = 50
_HEADLINE_BYTES = 300
_SHOWN_CHARACTERS = 30_000


@dataclass(frozen=True)
class View:
    label: str | None = None
    reason: str | None = None
    checked: bool | None = None
    search: str = ""
    doubtful_first: bool = False
    key: int = 0  # where the page starts


def page(workspace: Workspace, batch: int, view: View) -> dict[str, Any]:
    found = _found(workspace, batch, tuple(words)) if (words := query_words(view.search)) else None
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        wanted = sheet.having(view.label, view.reason)
        if view.checked is not None:
            wanted &= sheet.by_person == view.checked
        shown = sheet.page(wanted if found is None else wanted & found, view.doubtful_first, view.key, PAGE_SIZE)
        stories = [
            sheet.verdict(number)
            | {"id": story.id, "headline": " ".join((story.title or story.text).split()), "problem": story.problem}
            for number, story in zip(
                shown.stories, workspace.stories(batch, shown.stories, _HEADLINE_BYTES), strict=True
            )
        ]
        return asdict(shown) | {"stories": stories} | standing(workspace, batch)


def standing(workspace: Workspace, batch: int) -> dict[str, Any]:
    sheet = workspace.sheet(batch)
    can_undo = bool(workspace.store.rows("SELECT 1 FROM changes WHERE batch = ? LIMIT 1", batch))
    return {"model": sheet.model, "counts": sheet.counts(), "can_undo": can_undo, "revision": workspace.revision}


@lru_cache(4)  # so that paging through the results searches once
def _found(workspace: Workspace, batch: int, words: tuple[bytes, ...]) -> Mask:
    found = np.zeros(len(workspace.sheet(batch)), bool)
    for (start,) in workspace.store.rows("SELECT start FROM blocks WHERE batch = ?", batch):
        for (folded,) in workspace.store.rows("SELECT search FROM blocks WHERE batch = ? AND start = ?", batch, start):
            found[start:][matching_lines(folded, words)] = True
    return found


def story(workspace: Workspace, batch: int, number: int) -> dict[str, Any]:
    sheet = workspace.sheet(batch)
    if not 0 <= number < len(sheet):
        raise NotFoundError("The batch has no such story.")
    [found] = workspace.stories(batch, [number])
    explanation = workspace.shelf.load(sheet.model).explain(found.full_text)
    shown, room = [], _SHOWN_CHARACTERS
    for text, contribution in pieces(explanation):
        if room > 0 and text:
            shown.append((text[:room], contribution))
        room -= len(text)
    return sheet.verdict(number) | {
        "id": found.id,
        "problem": found.problem,
        "title_length": len(found.title),
        "pieces": shown,
        "is_cut": room < 0,
        "scores": explanation.prediction.scores,
        "rival": explanation.rival,
    }
