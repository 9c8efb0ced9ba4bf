"""Decides whether a new model may overwrite an earlier one when some of the input couldn't be read."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from urdutc.documents import Document
from urdutc.errors import InputError, Message, ModelFileError
from urdutc.labels import Vocabulary
from urdutc.model.model import load


def check_replaceable(
    output: Path, documents: Sequence[Document], lost: Sequence[str], has_failures: bool, keeps_labels: bool
) -> None:
    """Raise InputError if the new model would overwrite `output` although important input is missing.

    `lost` names the files that gave no document, or ended in an error. `keeps_labels` is true for a model with a base,
    which can't lose any label.
    """
    if not (has_failures and output.is_file()):
        return
    if broken := [name for name in lost if not _is_media(name)]:
        harm = f"{broken[0]} couldn't be read"
    elif not keeps_labels and (missing := _missing_labels(output, documents)):
        # The only sign of a truncated table is a bad last row.
        harm = f"Some rows couldn't be read, and the rest lack the label(s) {', '.join(missing)}"
    else:
        return
    raise InputError(Message(f"{harm}, so {output} was left as it was.", "Fix the input, or give {output} a new name."))


def _is_media(name: str) -> bool:
    """True for an image, audio or video file. Such a file among the stories is not a lost story."""
    return (mimetypes.guess_type(name)[0] or "").startswith(("image/", "audio/", "video/"))


def _missing_labels(model: Path, documents: Sequence[Document]) -> list[str]:
    try:
        earlier = load(model).labels
    except ModelFileError:
        return []
    found = Vocabulary({label for document in documents for label in document.labels})
    return [label for label in earlier if label not in found]
