"""Looking at a batch: a page of its table, and one story with the reasons for its label."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from urdutc.desk.lesson import comparison
from urdutc.desk.search import matching_lines, query_words
from urdutc.desk.sheet import Mask, Sheet
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.model.explanation import pieces
from urdutc.model.model import scorer_of
from urdutc.model.promise import promise_for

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
    shortlist: str = ""  # its kind
    section: str = ""  # whose shortlist it is, for the kind that each new section has
    moved_from: str | None = None  # with `moved_to`, one pair of labels among the moved stories; "" is no label
    moved_to: str = ""
    tag: str | None = None
    place: str | None = None
    review: float | None = None  # only the stories that need review, for the others to have this precision


def page(workspace: Workspace, batch: int, view: View) -> dict[str, Any]:
    found = _found(workspace, batch, tuple(words)) if (words := query_words(view.search)) else None
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        wanted = sheet.having(view.label and workspace.vocabulary().spelled(view.label), view.reason)
        if view.checked is not None:
            wanted &= sheet.by_person == view.checked
        wanted &= sheet.tagged(view.tag, view.place)
        if view.review is not None:
            wanted &= needing_review(workspace, sheet, view.review)
        listed = _listed(sheet, view) if view.shortlist else None
        order = None if listed is None else np.fromiter(listed, np.int64, len(listed))
        shown = sheet.page(wanted if found is None else wanted & found, view.doubtful_first, view.key, PAGE_SIZE, order)
        stories = [
            sheet.verdict(number)
            | {"id": story.id, "headline": " ".join((story.title or story.text).split()), "problem": story.problem}
            | sheet.tags_of(number)
            | ({"hint": listed[number]} if listed else {})
            for number, story in zip(
                shown.stories, workspace.stories(batch, shown.stories, _HEADLINE_BYTES), strict=True
            )
        ]
        tag_counts = {tagger: tags.counts for tagger, tags in sheet.tags.items()}
        return asdict(shown) | {"stories": stories, "tag_counts": tag_counts} | standing(workspace, batch)


def needing_review(workspace: Workspace, sheet: Sheet, precision: float) -> Mask:
    model = workspace.shelf.load(sheet.model)
    promise = promise_for(scorer_of(model).parameters.promise, precision)
    least = promise.least_confidences(precision, len(model.labels)).tolist()
    return sheet.needing_review(dict(zip(map(workspace.vocabulary().spelled, model.labels), least, strict=True)))


def standing(workspace: Workspace, batch: int) -> dict[str, Any]:
    sheet = workspace.sheet(batch)
    can_undo = bool(workspace.store.rows("SELECT 1 FROM changes WHERE batch = ? LIMIT 1", batch))
    return {
        "model": sheet.model,
        "counts": sheet.counts(),
        "can_undo": can_undo,
        "revision": workspace.revision,
        "shortlists": [
            {
                "kind": kind,
                "section": section,
                "size": len(each.stories),
                "checked": int(sheet.by_person[each.stories].sum()),
            }
            for (kind, section), each in sheet.shortlists.items()
        ],
        "comparison": comparison(sheet),
    }


def _listed(sheet: Sheet, view: View) -> dict[int, str]:
    """The stories of the view's shortlist, in order, with their hints. A list that has gone is empty."""
    if (shortlist := sheet.shortlists.get((view.shortlist, view.section))) is None:
        return {}
    hints = dict(zip(shortlist.stories.tolist(), shortlist.hints, strict=True))
    if view.moved_from is None:
        return hints
    now = zip(hints.items(), sheet.main_guesses(shortlist.stories), strict=True)
    return {story: hint for (story, hint), guess in now if (hint, guess) == (view.moved_from, view.moved_to)}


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
    spelled = workspace.vocabulary().spelled
    shown, room = [], _SHOWN_CHARACTERS
    for text, contribution in pieces(explanation):
        if room > 0 and text:
            shown.append((text[:room], contribution))
        room -= len(text)
    return (
        sheet.verdict(number)
        | sheet.tags_of(number)
        | {
            "id": found.id,
            "problem": found.problem,
            "title_length": len(found.title),
            "pieces": shown,
            "is_cut": room < 0,
            "scores": {spelled(label): score for label, score in explanation.prediction.scores.items()},
            "rival": explanation.rival and spelled(explanation.rival),
        }
    )
