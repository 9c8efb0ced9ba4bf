"""Whether a model of what could be read may take the place of an earlier one."""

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
    """`lost` names the files that gave nothing, or broke off. A model that has a base `keeps_labels` anyway."""
    if not (has_failures and output.is_file()):
        return
    if broken := [name for name in lost if not _is_media(name)]:
        harm = f"{broken[0]} couldn't be read"
    elif not keeps_labels and (missing := _missing_labels(output, documents)):
        # A table that was cut short shows only as a bad last row.
        harm = f"Some rows couldn't be read, and the rest lack the label(s) {', '.join(missing)}"
    else:
        return
    raise InputError(
        Message(f"{harm}, so {output} was left as it was.", "Mend the input, or give {output} a new name.")
    )


def _is_media(name: str) -> bool:
    """A photo that lies among the stories was never one of them."""
    return (mimetypes.guess_type(name)[0] or "").startswith(("image/", "audio/", "video/"))


def _missing_labels(model: Path, documents: Sequence[Document]) -> list[str]:
    try:
        earlier = load(model).labels
    except ModelFileError:
        return []
    found = Vocabulary({label for document in documents for label in document.labels})
    return [label for label in earlier if label not in found]
