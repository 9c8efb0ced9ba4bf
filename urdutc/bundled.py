"""Where the files that ship with the package are."""

from pathlib import Path


def bundled(folder: str, name: str = "") -> Path:
    """`resources/` and `corpora/` lie inside an installed package, and beside it in a checkout."""
    package = Path(__file__).parent
    root = package if (package / folder).is_dir() else package.parent
    return root / folder / name
