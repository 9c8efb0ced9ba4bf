"""Deciding whether a person or the model gave a row its labels, when an export is imported again."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from urdutc.corpus import exports
from urdutc.corpus.exports import Exported, Returned
from urdutc.desk.shelf import USUAL_MODEL
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.files.cells import cell_text
from urdutc.labels import Vocabulary

_OPENING_BYTES = 400  # a story is recognized by this much of its start
_COMMON_CONFIDENCE = 0.99  # above it, two models may well have the same confidence in a story


class Returns:
    """Reads the rows of an export.

    A row with no record of what was exported is compared with the same story in the workspace, if it is there.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._guesses_with = lru_cache(None)(self._read_guesses)

    def read(self, document: Document, choice: Mapping[str, Any]) -> Returned:
        """`choice` has the editor's answers: `if_unclear` names a column, and `if_unrecorded` an author."""
        row = document.row or {}
        prefer = choice.get("if_unclear") or choice.get("label_column") or exports.MAIN
        returned = exports.read_row(row, prefer)
        if not returned.is_sure or returned.kind == exports.UNCLEAR:
            returned = self._compared_with_workspace(document, returned, prefer)
        if not returned.is_sure and choice.get("if_unrecorded") == exports.PERSON:
            return Returned(exports.CHECKED, returned.labels, is_sure=False)
        return returned

    def names_here(self, labels: list[str], document: Document) -> list[str]:
        """Return the names that these labels have in this workspace.

        A label may have been renamed since the export. Or a person may have typed the Urdu name that the exporting
        model has for it.
        """
        exported = exports.Exported.recorded_in(document.row or {}) if labels else None
        known = exported.labels[:1] if exported else []
        of_models = [each for each in self._labels_of_models if all(label in each for label in known)]
        names = []
        for label in labels:
            name = self._workspace.current_name(label) or label
            if name not in self._workspace.vocabulary():
                name = next((meant.name for each in of_models if (meant := each.meant_by(name))), name)
            names.append(name)
        return names

    @cached_property
    def _labels_of_models(self) -> list[Vocabulary]:
        """The labels of each model, with the usual model first."""
        entries = sorted(self._workspace.models(), key=lambda entry: entry["key"] != USUAL_MODEL)
        return [Vocabulary.of_card(entry["labels"], entry) for entry in entries]

    def _compared_with_workspace(self, document: Document, returned: Returned, prefer: str) -> Returned:
        """Look for the exported guess in the workspace, and compare the row with it.

        A guess counts as the exported one if it is for the same story and has the same confidence.
        """
        row = document.row or {}
        with suppress(ValueError):
            confidence = float(cell_text(row.get(exports.CONFIDENCE)).replace(",", "."))
            opening = document.text.encode(errors="replace")[:_OPENING_BYTES].decode(errors="ignore")
            guesses = self._guesses_with(confidence).get(opening, [])
            if returned.kind == exports.GUESS and self._workspace.current_names(returned.labels) in guesses:
                return Returned(exports.GUESS, returned.labels)
            if guesses and confidence < _COMMON_CONFIDENCE:
                return exports.read_row(row, prefer, Exported(guesses[0], exports.MODEL))
        return returned

    def _read_guesses(self, confidence: float) -> dict[str, list[list[str]]]:
        """Return the guesses that have this confidence, keyed by the start of the story's text."""
        guesses: dict[str, list[list[str]]] = {}
        for batch, by_number in self._by_confidence.get(confidence, {}).items():
            stories = self._workspace.stories(batch, list(by_number), _OPENING_BYTES)
            for story, guess in zip(stories, by_number.values(), strict=True):
                guesses.setdefault(story.text, []).append(guess)
        return guesses

    @cached_property
    def _by_confidence(self) -> dict[float, dict[int, dict[int, list[str]]]]:
        """The guesses by confidence, batch and story."""
        found: dict[float, dict[int, dict[int, list[str]]]] = {}
        for entry in self._workspace.batches():
            sheet = self._workspace.sheet(entry["id"])
            for verdict in map(sheet.verdict, range(len(sheet))):
                in_batch = found.setdefault(verdict["confidence"], {}).setdefault(entry["id"], {})
                in_batch[verdict["number"]] = verdict["guess"]
        return found
