"""Looking at a batch: a page of its table, and one story with the reasons for its label."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from urdutc.desk import history, search
from urdutc.desk.history import NO_TAB
from urdutc.desk.lesson import comparison
from urdutc.desk.search import Mode
from urdutc.desk.sheet import Mask, Sheet
from urdutc.desk.store import NotFoundError
from urdutc.desk.workspace import Workspace
from urdutc.model.explanation import pieces
from urdutc.model.model import parameters_of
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
    match: Mode = "words"
    doubtful_first: bool = False
    key: int = 0  # where the page starts
    shortlist: str = ""  # the kind of shortlist to show, if any
    section: str = ""  # the shortlist's section, for the kind NEXT
    moved_from: str | None = None  # only the stories that moved from this label to `moved_to`; "" means no label
    moved_to: str = ""
    tag: str | None = None
    place: str | None = None
    review: float | None = None  # only the stories that need review, so that the others reach this precision
    step: int | None = None  # only the stories that this step changed


def page(workspace: Workspace, batch: int, view: View, tab: str = NO_TAB) -> dict[str, Any]:
    """Return one page of the batch's table.

    `counts` and `tag_counts` cover the whole batch. `in_view` has the counts under the view's filters.
    """
    found, in_view = _found(workspace, batch, view.search, view.match), counts_in_view(workspace, batch, view)
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        listed = _listed(sheet, view) if view.shortlist else None
        order = None if listed is None else np.fromiter(listed, np.int64, len(listed))
        filters = _filters(workspace, batch, view, found)
        shown = sheet.page(_passing(sheet, filters), view.doubtful_first, view.key, PAGE_SIZE, order)
        stories = [
            row | ({"hint": listed[row["number"]]} if listed else {}) for row in rows(workspace, batch, shown.stories)
        ]
        counts = {"tag_counts": {tagger: tags.counts for tagger, tags in sheet.tags.items()}, "in_view": in_view}
        label = view.label and workspace.current_name(view.label)  # it may have been renamed or deleted
        return asdict(shown) | {"stories": stories, "label": label} | counts | standing(workspace, batch, tab)


def rows(workspace: Workspace, batch: int, numbers: list[int]) -> list[dict[str, Any]]:
    with workspace.store.lock:
        sheet = workspace.sheet(batch)
        if not all(0 <= number < len(sheet) for number in numbers):
            raise NotFoundError("The batch has no such story.")
        return [
            sheet.verdict(number)
            | {"id": story.id, "headline": " ".join((story.title or story.text).split()), "problem": story.problem}
            | sheet.tags_of(number)
            for number, story in zip(numbers, workspace.stories(batch, numbers, _HEADLINE_BYTES), strict=True)
        ]


def _filters(workspace: Workspace, batch: int, view: View, found: Mask | None) -> dict[str, Mask]:
    """Return a mask of the matching stories for each active filter. A shortlist is applied separately, as an order."""
    sheet, filters = workspace.sheet(batch), {}
    if view.label or view.reason:
        filters["label"] = sheet.having(view.label and workspace.current_name(view.label), view.reason)
    if view.checked is not None:
        filters["checked"] = sheet.by_person == view.checked
    if view.tag:
        filters["tags"] = sheet.tagged(view.tag, None)
    if view.place:
        filters["places"] = sheet.tagged(None, view.place)
    if view.review is not None:
        filters["review"] = needing_review(workspace, sheet, view.review)
    if view.step is not None:
        step = history.read_step(workspace.store, view.step)
        filters["step"] = _mask(sheet, [edit.story for edit in (step.edits if step else []) if edit.batch == batch])
    return filters if found is None else filters | {"search": found}


def _passing(sheet: Sheet, filters: dict[str, Mask], but_for: tuple[str, ...] = ()) -> Mask:
    wanted = np.ones(len(sheet), bool)
    for name in filters.keys() - but_for:
        wanted &= filters[name]
    return wanted


def _mask(sheet: Sheet, stories: Any) -> Mask:
    mask = np.zeros(len(sheet), bool)
    mask[stories] = True
    return mask


def counts_in_view(workspace: Workspace, batch: int, view: View) -> dict[str, Any]:
    """Each count is the number of stories that the table would show if that label, tag or place were chosen."""
    return _counts_in_view(workspace, batch, replace(view, key=0, doubtful_first=False), workspace.revision)


@lru_cache(8)  # so that turning the page does not count again
def _counts_in_view(workspace: Workspace, batch: int, view: View, revision: int) -> dict[str, Any]:
    found = _found(workspace, batch, view.search, view.match)
    with workspace.store.lock:
        sheet, filters = workspace.sheet(batch), _filters(workspace, batch, view, found)
        if view.shortlist:
            filters["shortlist"] = _mask(sheet, list(_listed(sheet, view)))
        replaced_by_a_label = ("label", "shortlist", "step")
        has_others = bool(filters.keys() - replaced_by_a_label)
        counts = sheet.counts(_passing(sheet, filters, replaced_by_a_label) if has_others else None)
        for tagger, tags in sheet.tags.items():
            counts[tagger] = tags.counts_among(_passing(sheet, filters, (tagger,))) if filters else tags.counts
        return counts


def needing_review(workspace: Workspace, sheet: Sheet, precision: float) -> Mask:
    model = workspace.shelf.load(sheet.model)
    promise = promise_for(parameters_of(model).promise, precision)
    least = promise.least_confidences(precision, len(model.labels)).tolist()
    by_name = zip(map(sheet.name_of_guess, model.labels), least, strict=True)
    return sheet.needing_review({name: value for name, value in by_name if name})


def standing(workspace: Workspace, batch: int, tab: str = NO_TAB) -> dict[str, Any]:
    """Return the batch's current state. `undo` and `redo` describe the steps that would be undone or redone next."""
    sheet = workspace.sheet(batch)
    undo, redo = (history.next_step(workspace.store, tab, batch, state) for state in (history.DONE, history.UNDONE))
    return {
        "model": sheet.model,
        "counts": sheet.counts(),
        "can_undo": bool(undo),
        "undo": undo and undo[1],
        "redo": redo and redo[1],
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
    """Return the stories of the view's shortlist, in order, with their hints. It is empty if the list is gone."""
    if (shortlist := sheet.shortlists.get((view.shortlist, view.section))) is None:
        return {}
    hints = dict(zip(shortlist.stories.tolist(), shortlist.hints, strict=True))
    if view.moved_from is None:
        return hints
    now = zip(hints.items(), sheet.main_guesses(shortlist.stories), strict=True)
    return {story: hint for (story, hint), guess in now if (hint, guess) == (view.moved_from, view.moved_to)}


@lru_cache(4)  # so that turning the page does not search again
def _found(workspace: Workspace, batch: int, typed: str, match: Mode) -> Mask | None:
    """Return a mask of the stories that match the search, or None if the search is empty.

    Don't call it while holding the store's lock, because it may have to wait for the index to be built.
    """
    query = search.parse(typed, match)
    return _mask(workspace.sheet(batch), workspace.indexes.find(batch, query)) if query else None


def story(workspace: Workspace, batch: int, number: int, typed: str = "", match: Mode = "words") -> dict[str, Any]:
    """Return one story, with the explanation of its label.

    `hits` has the start and the end of each match for the search `typed`, counted in characters.
    """
    sheet = workspace.sheet(batch)
    if not 0 <= number < len(sheet):
        raise NotFoundError("The batch has no such story.")
    [found] = workspace.stories(batch, [number])
    explanation = workspace.shelf.load(sheet.model).explain(found.full_text)
    scores: dict[str, float] = defaultdict(float)
    for label, score in explanation.prediction.scores.items():
        name = sheet.name_of_guess(label) or label
        scores[name] = max(score, scores[name])  # two merged labels get the higher of their scores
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
            "scores": dict(scores),
            "hits": search.hits("".join(text for text, _ in shown), search.parse(typed, match)),
            "rival": explanation.rival and sheet.name_of_guess(explanation.rival),
        }
    )
