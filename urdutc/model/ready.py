"""The models that ship with the package, by name."""

import os

from urdutc.bundled import bundled

DEFAULT = "news"
READY_MODELS = ("news",)


def model_path(name_or_path: str | os.PathLike[str] | None) -> str | os.PathLike[str]:
    """A file comes before a ready model of the same name."""
    if name_or_path is None:
        return bundled("resources", f"{DEFAULT}.urdutc")
    if name_or_path in READY_MODELS and not os.path.isfile(name_or_path):
        return bundled("resources", f"{name_or_path}.urdutc")
    return name_or_path
