"""Opening the files that a release stored in `tests/fixtures`."""

import json
import lzma
import pickle

import pytest

from tests.support import FIXTURES


class Release:
    def __init__(self, version, tolerance=1e-9):
        self.folder, self._tolerance = FIXTURES / f"release-{version}", tolerance
        self.answers = json.loads((self.folder / "answers.json").read_text(encoding="utf-8"))

    def objects(self):
        return pickle.loads(self._unpacked("objects.pickle"))

    def copy_workspace(self, folder):
        (folder / "workspace.sqlite").write_bytes(self._unpacked("workspace.sqlite"))
        return folder

    def assert_answers(self, predictions, name):
        for found, answer in zip(predictions, self.answers[name], strict=True):
            assert (found.label, found.labels, found.reason) == (answer["label"], answer["labels"], answer["reason"])
            assert found.scores == pytest.approx(answer["scores"], abs=self._tolerance)

    def _unpacked(self, name):
        return lzma.decompress((self.folder / f"{name}.xz").read_bytes())
