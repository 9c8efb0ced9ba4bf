"""Saving each cell as it finishes, so that an interrupted run can resume. A cell is one setting on one fold."""

import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from urdutc.bundled import bundled
from urdutc.plugins import Plugin, fingerprint
from urdutc.training.recipe import Recipe
from urdutc.version import __version__


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def versions() -> dict[str, str]:
    return {"urdutc": __version__} | {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}


def code_digest() -> str:
    """Return a hash of urdutc's own code and data, and of the versions of the numerical libraries."""
    files = [*sorted(Path(__file__).parent.parent.rglob("*.py")), *sorted(bundled("resources").glob("*.*"))]
    return digest(versions(), [hashlib.sha256(path.read_bytes()).hexdigest() for path in files])


def recipe_digest(recipe: Recipe, known: dict[int, str]) -> str:
    """Return a hash of the recipe. `known` caches the plug-ins' fingerprints, which are slow to compute."""
    plugins = [value for value in (recipe.scorer, recipe.classifier, recipe.stem) if isinstance(value, Plugin)]
    known.update({id(plugin): fingerprint(plugin) for plugin in plugins if id(plugin) not in known})
    return digest(asdict(recipe), [known[id(plugin)] for plugin in plugins])


class FinishedCells:
    """The finished cells, stored as JSON Lines of `{"key": ..., ...}`, or only in memory if there is no path.

    A key is a hash of everything that the cell depends on.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.cells: dict[str, dict[str, Any]] = {}
        for line in path.read_bytes().splitlines() if path and path.exists() else []:
            try:
                cell = json.loads(line)
                self.cells[cell["key"]] = cell
            except (ValueError, KeyError, TypeError):
                continue  # the run was killed while writing this line, so the cell is run again

    def add(self, cells: list[dict[str, Any]]) -> None:
        self.cells.update((cell["key"], cell) for cell in cells)
        if self._path is None:
            return
        with self._path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            missing_newline = b"" if file.read(1) in (b"", b"\n") else b"\n"  # after a line that was cut short
            file.write(missing_newline + "".join(json.dumps(cell) + "\n" for cell in cells).encode())
