"""Uses the paths in a folder or archive to recognize known corpora, classes, outlets, and files to skip."""

import re
from pathlib import PurePosixPath

from urdutc.files.archives import Member
from urdutc.files.cells import SPLIT_NAME
from urdutc.files.formats import FORMATS
from urdutc.files.options import ReadOptions
from urdutc.labels import spelling_as_read

_NOT_DATA = re.compile(
    r"(^|/)(\.[^./]|~\$|__MACOSX/|(thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.\w+)?)$)|\.manifest\.json$", re.I
)
_DATE = re.compile(r"(?<![^/])(19|20)\d\d([-_/]\d\d?){0,2}/")
_NOT_A_CLASS = re.compile(rf"{SPLIT_NAME.pattern}|\.\.?|/", re.I)


def choose_members(name: str, members: list[Member], options: ReadOptions) -> tuple[list[Member], str | None]:
    """Return the members to read, and the corpus's format if it is a known corpus."""
    data = [member for member in members if not _NOT_DATA.search(member.path)]
    if left := [member.path for member in members if _NOT_DATA.search(member.path)]:
        options.warn(f"{name}: skipped {len(left)} hidden, lock or README file(s), such as {left[0]}.")
    for corpus, entry in FORMATS.items():
        if entry.by_path is None or options.format not in (None, corpus):
            continue
        if options.format or any(re.search(entry.by_path, member.path) for member in data):
            wanted = entry.load().wanted
            chosen = [member for member in data if wanted(member.path, options)]
            options.note(f"{name}: read as {corpus}: {len(chosen):,} of its {len(data):,} files are in scope.")
            return chosen, corpus
    return data, None


def label_in_name(path: str, pattern: str) -> str | None:
    """Return what the pattern's first group matches in the file's name, or the whole match if it has no group."""
    found = re.search(pattern, PurePosixPath(path).name)
    if not found:
        return None
    label = found[1] if found.re.groups else found[0]
    return spelling_as_read(label or "")


def class_and_outlet(path: str) -> tuple[str | None, str | None]:
    """Return the class and the outlet: the innermost folder, and the folder above it.

    Folders that are named after a date, or after a split such as "train", don't count.
    """
    folders = [part for part in PurePosixPath(_DATE.sub("", path)).parts[:-1] if not _NOT_A_CLASS.fullmatch(part)]
    label = spelling_as_read(folders[-1]) if folders else None
    outlet = folders[-2] if len(folders) > 1 else None
    return label, outlet
