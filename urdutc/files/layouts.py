"""What the paths in a folder or archive say: a known corpus, a class, an outlet, or nothing to read."""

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
    """The members to read, and the corpus's format if it is a known one."""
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
    """What the pattern's first group, or the whole pattern, matches in the file's own name."""
    found = re.search(pattern, PurePosixPath(path).name)
    return spelling_as_read(found[min(found.re.groups, 1)] or "") if found else None


def class_and_outlet(path: str) -> tuple[str | None, str | None]:
    """The innermost folder is the class, and the one above it the outlet. Splits and dates are neither."""
    folders = [part for part in PurePosixPath(_DATE.sub("", path)).parts[:-1] if not _NOT_A_CLASS.fullmatch(part)]
    return spelling_as_read(folders[-1]) if folders else None, folders[-2] if len(folders) > 1 else None
