"""Guessing a column's role, such as text or label, from its name."""

import re
from functools import lru_cache
from typing import NamedTuple

from urdutc.text.normalize import ARABIC_HEH, HEH, normalize, strip_diacritics

# For each role, groups of names, with the most likely group first. Names in one group are equally likely.
_NAMES = {
    "text": [
        "text body content متن articletext newstext fulltext bodytext storytext urdutext "
        "articlebody newscontent postcontent",
        "article story news document sentence tweet post paragraph detail "
        "خبر خبریں مضمون مواد تحریر عبارت تفصیل خبرکامتن",
        "summary summery description abstract خلاصہ",
    ],
    "title": ["title headline heading newstitle newsheadline articletitle posttitle عنوان سرخی شہسرخی"],
    "label": [
        "label goldlabel classlabel لیبل",
        "category categorie class newscategory زمرہ کیٹیگری قسم صنف",
        "topic section domain genre target موضوع شعبہ",
    ],
    "id": ["id شناخت", "articleid docid documentid newsid indexid uid", "index no srno sno serial نمبر شمار نمبرشمار"],
    "outlet": ["outlet newspaper publisher اخبار"],
    "url": ["url link لنک ربط"],
    "date": ["date newsdate published pubdate تاریخ"],
}
ROLES = tuple(_NAMES)
KEPT_PREFIX = "urdutc_"  # starts the names of the result columns, when the input's columns are kept too
# The sheet that follows the stories in a workbook of results.
COUNTS_SHEET, COUNTS_HEADER = "counts", ["label", "documents", "percent"]


class NamedRole(NamedTuple):
    """The role that a name suggests. If two names suggest the same role, the smaller tuple is the more likely."""

    role: str
    depth: int  # 0 for a top-level column, 1 for a nested field
    rank: int


_ROLE_OF_KEY = {
    name: NamedRole(role, 0, rank)
    for role, groups in _NAMES.items()
    for rank, group in enumerate(groups)
    for name in group.split()
}


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", strip_diacritics(normalize(name)).replace(ARABIC_HEH, HEH).casefold())


@lru_cache(maxsize=4096)
def role_of(name: str) -> NamedRole | None:
    """Return the role that the name suggests, or None. A nested field, `a.b`, has the role of `b`."""
    key = name_key(name)
    if found := _ROLE_OF_KEY.get(key) or _ROLE_OF_KEY.get(key.removesuffix("s")):
        return found
    inner = role_of(name.rpartition(".")[2]) if "." in name else None
    return inner._replace(depth=1) if inner else None


def has_role(name: str, role: str) -> bool:
    found = role_of(name)
    return found is not None and found.role == role


def names_a_body(name: str) -> bool:
    """True for a name that almost always means the text column, such as "text" or "body"."""
    return role_of(name) == NamedRole("text", 0, 0)
