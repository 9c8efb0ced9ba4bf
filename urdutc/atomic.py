"""Output that appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from urdutc.errors import SettingError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a hopeless output path before the work that would fill it."""
    folder = Path(path).absolute().parent
    if not folder.is_dir():
        raise SettingError(f"{path}: the folder {folder} doesn't exist. Create it, or choose another path.")
    if Path(path).is_dir() and any(Path(path).iterdir()):
        raise SettingError(f"{path} is a folder that already holds files. Choose another name.")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, for a file or a folder, that takes the place of `path` on success."""
    check_writable(path)
    if Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir()):
        yield Path(path)  # a device or a pipe, which a rename would destroy
        return
    target = Path(path).resolve()
    temporary = target.with_name(f".urdutc-{os.urandom(6).hex()}.part")
    try:
        yield temporary
        if target.is_file():
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    finally:
        if temporary.is_dir():
            shutil.rmtree(temporary)
        temporary.unlink(missing_ok=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace", newline="\n")
