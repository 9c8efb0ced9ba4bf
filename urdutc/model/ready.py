"""The models that ship with the package, by name."""

import hashlib
import os
from pathlib import Path

from urdutc.bundled import bundled

DEFAULT = "news"
READY_TAGGERS = ("tags", "places")
READY_CLASSIFIERS = ("news", "topics")
READY_MODELS = (*READY_CLASSIFIERS, *READY_TAGGERS)


def ready_path(name: str) -> Path:
    return bundled("resources", f"{name}.urdutc")


def common_chunks_path() -> Path:
    """Return the path of the common chunks. All the ready models share this file, since they analyze text alike."""
    return bundled("resources", "common-chunks.npz")


def model_path(name_or_path: str | os.PathLike[str] | None) -> str | os.PathLike[str]:
    """Return the model's path. If a file has the same name as a ready model, the file is used."""
    if name_or_path is None:
        return ready_path(DEFAULT)
    if name_or_path in READY_MODELS and not os.path.isfile(name_or_path):
        return ready_path(str(name_or_path))
    return name_or_path


def model_hash(name_or_path: str | os.PathLike[str] | None) -> str:
    """Return the SHA-256 of the model's file."""
    return hashlib.sha256(Path(model_path(name_or_path)).read_bytes()).hexdigest()
