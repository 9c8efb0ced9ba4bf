"""What the paths in a folder or archive say: a known corpus, a class, an outlet, or nothing to read."""

import importlib
import re
from pathlib import PurePosixPath

from urdutc.corpus.archives import Member
from urdutc.corpus.document import clean_label
from urdutc.corpus.formats import FORMATS
from urdutc.corpus.options import ReadOptions

# format: a path that only that corpus has. The format's module picks its files with `wanted`.
_CORPORA = {
    "emille": re.compile(r"(^|/)[a-z]{3}-w-[a-z]+-[^/]*\.txt$", re.I),
    "reuters": re.compile(r"(^|/)reut2-\d+\.sgm$"),
    "newsgroups": re.compile(r"(^|/)(alt|comp|misc|rec|sci|soc|talk)\.[a-z.-]+/\d+$"),
    "webkb": re.compile(r"/http[:_]\^\^[^/]*$"),
}
_NOT_DATA = re.compile(
    r"(^|/)(\.[^./]|~\$|__MACOSX/|(thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.\w+)?)$)|\.manifest\.json$", re.I
)
_DATE = re.compile(r"(?<![^/])(19|20)\d\d([-_/]\d\d?){0,2}/")
_NOT_A_CLASS = re.compile(r"train(ing)?|test(ing)?|dev|val(id|idation)?|\.\.?|/", re.I)


def choose_members(name: str, members: list[Member], options: ReadOptions) -> tuple[list[Member], str | None]:
    """The members to read, and the corpus's format if it is a known one."""
    data = [member for member in members if not _NOT_DATA.search(member.path)]
    if left := [member.path for member in members if _NOT_DATA.search(member.path)]:
        options.warn(f"{name}: passed over {len(left)} hidden, lock or README file(s), such as {left[0]}.")
    for corpus, pattern in _CORPORA.items():
        if options.format == corpus or (not options.format and any(pattern.search(m.path) for m in data)):
            module = importlib.import_module(f"urdutc.corpus.formats.{FORMATS[corpus][0]}")
            chosen = [member for member in data if module.wanted(member.path, options)]
            options.note(f"{name}: read as {corpus}: {len(chosen):,} of its {len(data):,} files are in scope.")
            return chosen, corpus
    return data, None


def class_and_outlet(path: str) -> tuple[str | None, str | None]:
    """The innermost folder is the class, and the one above it the outlet. Splits and dates are neither."""
    folders = [part for part in PurePosixPath(_DATE.sub("", path)).parts[:-1] if not _NOT_A_CLASS.fullmatch(part)]
    return clean_label(folders[-1]) if folders else None, folders[-2] if len(folders) > 1 else None
