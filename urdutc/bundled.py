"""Finding the data files that come with the package."""

from pathlib import Path


def bundled(folder: str, name: str = "") -> Path:
    """Return the path of a data file.

    `resources/` and `corpora/` are inside the package when it is installed, and beside it in a checkout.
    """
    package = Path(__file__).parent
    root = package if (package / folder).is_dir() else package.parent
    return root / folder / name
