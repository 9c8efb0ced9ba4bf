"""A summary of what an import would add. It reads the whole upload, so its counts and questions cover every table."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from urdutc.corpus import exports
from urdutc.desk.importing import MOST_STORIES, too_many_stories
from urdutc.desk.jobs import Job
from urdutc.desk.layouts import Arrival, Part, UploadReader
from urdutc.desk.uploads import PREVIEW_ROWS, Choices, Upload, preview_row
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.errors import InputError, Message
from urdutc.labels import Vocabulary

_MOST_LISTED = 50  # the most tables, and the most labels, to list for one layout
_MOST_NOTES, _MOST_LAYOUTS = 5, 200
_ROWS_BETWEEN_REPORTS = 500


class _Layout:
    def __init__(self, first: Part) -> None:
        self._first = first
        self._parts: dict[str, Counter[str]] = {}  # how many stories and unreadable rows each has
        self._rows: list[dict[str, Any]] = []
        self._problems: list[dict[str, Any]] = []
        self._labels: Counter[str] = Counter()
        self._returned: Counter[str] = Counter()
        self._lacks_text_column = False

    def add(self, arrival: Arrival) -> None:
        part, item, returned = arrival
        counts = self._parts.setdefault(part.name, Counter())
        if not isinstance(item, Document):
            counts["unreadable"] += 1
            self._lacks_text_column |= bool(part.columns) and "text" not in part.roles
            if len(self._problems) < PREVIEW_ROWS // 2:
                self._problems.append(preview_row(item))
            return
        counts["stories" if item.full_text else "empty"] += 1
        if item.label:
            self._labels.update(item.labels)
        if returned:
            self._returned[returned.kind] += 1
            self._returned["unrecorded"] += 0 if returned.is_sure else 1
        if len(self._rows) < PREVIEW_ROWS:
            self._rows.append(preview_row(item))

    def _questions(self) -> list[str]:
        """The choices that the editor has yet to make."""
        choice = self._first.choice
        needed = {
            "text_column": self._lacks_text_column,
            "if_unclear": self._returned[exports.UNCLEAR] > 0,
            "if_unrecorded": self._returned["unrecorded"] > 0,
        }
        asked = [setting for setting, is_needed in needed.items() if is_needed and not choice.get(setting)]
        return [] if choice.get("leave_out") else asked

    def report(self, vocabulary: Vocabulary) -> dict[str, Any]:
        first, total = self._first, sum(self._parts.values(), Counter())
        labels = Vocabulary(self._labels).names
        respelled = {label: vocabulary.spelled(label) for label in labels if vocabulary.spelled(label) != label}
        return {
            "key": first.layout,
            "columns": list(first.columns),
            "roles": first.roles,
            "part_count": len(self._parts),
            "parts": [{"name": name, **_sizes(counts)} for name, counts in list(self._parts.items())[:_MOST_LISTED]],
            **_sizes(total),
            "rows": [*self._rows, *self._problems],
            "export": dict(self._returned) if first.is_export else None,
            "new_labels": [label for label in labels if label not in vocabulary][:_MOST_LISTED],
            "respelled": list(respelled.items())[:_MOST_LISTED],
            "questions": self._questions(),
            "is_left_out": bool(first.choice.get("leave_out")),
        }


def _sizes(counts: Counter[str]) -> dict[str, int]:
    return {kind: counts[kind] for kind in ("stories", "empty", "unreadable")}


def survey(workspace: Workspace, upload: Upload, by_layout: Mapping[str, Choices], job: Job) -> dict[str, Any]:
    layouts: dict[str, _Layout] = {}
    notes: dict[str, list[Message]] = {}  # by layout

    def note(message: str) -> None:
        if len(own := notes.setdefault(reader.part.layout, [])) < _MOST_NOTES:
            own.append(Message.of(message))

    reader, kept = UploadReader(workspace, upload, (), by_layout, note), 0
    for count, arrival in enumerate(reader):
        if count % _ROWS_BETWEEN_REPORTS == 0:
            job.advance(f"Read {count:,} stories", reader.share_read)
        if not arrival.part.choice.get("leave_out"):
            kept += 1
        if kept > MOST_STORIES:
            raise too_many_stories()
        if arrival.part.layout not in layouts:
            if len(layouts) == _MOST_LAYOUTS:
                raise InputError(
                    f"The files have over {_MOST_LAYOUTS} different layouts. Bring them in as several batches."
                )
            layouts[arrival.part.layout] = _Layout(arrival.part)
        layouts[arrival.part.layout].add(arrival)
    reports = [layout.report(workspace.vocabulary()) | {"notes": notes.pop(key, [])} for key, layout in layouts.items()]
    return {
        "layouts": reports,
        "stories": sum(report["stories"] for report in reports if not report["is_left_out"]),
        "notes": [message for own in notes.values() for message in own][:_MOST_NOTES],
    }
