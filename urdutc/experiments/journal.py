"""Finished cells, appended as they come, so that an interrupted run can go on."""

import json
from pathlib import Path
from typing import Any


class Journal:
    """JSON Lines of `{"key": ..., ...}`. A key covers all that the cell depends on. With no path, it is memory only."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.cells: dict[str, dict[str, Any]] = {}
        for line in path.read_bytes().splitlines() if path and path.exists() else []:
            try:
                cell = json.loads(line)
                self.cells[cell["key"]] = cell
            except (ValueError, KeyError, TypeError):
                continue  # cut off by a kill; the cell is simply run again

    def add(self, cells: list[dict[str, Any]]) -> None:
        self.cells.update((cell["key"], cell) for cell in cells)
        if self._path is None:
            return
        with self._path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            mend = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(mend + "".join(json.dumps(cell) + "\n" for cell in cells).encode())
