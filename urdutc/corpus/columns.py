"""Which column is the text, the title, the label and the id: by option, by name, or by content."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from urdutc.corpus.document import Document, Item, Unreadable, clean_label
from urdutc.corpus.markup import without_html
from urdutc.corpus.source import Source
from urdutc.text.encoding import damage
from urdutc.text.normalize import ARABIC_HEH, HEH, normalize, strip_diacritics

SAMPLE_ROWS = 200

# For each role, groups of names from the likeliest down. Two columns of one group are a tie.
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
_RANKS = {
    name: (role, rank) for role, groups in _NAMES.items() for rank, group in enumerate(groups) for name in group.split()
}
_FLAGS = {"text": "--text-column", "title": "--title-column", "label": "--label-column", "id": "--id-column"}
_NESTED = 10
_NOT_WORDS = re.compile(r"\s*(https?://|\[|\{|[\d\s:./+TZ-]*(GMT)?$)")


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", strip_diacritics(normalize(name)).replace(ARABIC_HEH, HEH).casefold())


@lru_cache(maxsize=4096)
def role_of(name: str) -> tuple[str, int] | None:
    """The role and its rank. A nested field, `a.b`, has the role of b, at a lower rank."""
    key = name_key(name)
    if found := _RANKS.get(key) or _RANKS.get(key.removesuffix("s")):
        return found
    inner = role_of(name.rpartition(".")[2]) if "." in name else None
    return (inner[0], inner[1] + _NESTED) if inner else None


def has_role(name: str, role: str) -> bool:
    """At any rank."""
    found = role_of(name)
    return found is not None and found[0] == role


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(map(cell_text, value))
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None else str(value)


def is_prose(values: Iterable[Any]) -> bool:
    texts = [text for text in map(cell_text, values) if text.strip()]
    words = sum(len(text[:500].split()) for text in texts if not _NOT_WORDS.match(text))
    return bool(texts) and words >= 3 * len(texts)


def _has_words(values: list[Any]) -> bool:
    return any(not _NOT_WORDS.match(text) for text in map(cell_text, values))


def _is_label_like(values: list[Any], named: bool) -> bool:
    texts = [text for text in map(cell_text, values) if text.strip()]
    if named:
        return sum(text.startswith("[") or "\n" in text.strip() for text in texts) <= len(texts) / 2  # not lists
    short = all(len(text) <= 2 or (len(text) <= 40 and not _NOT_WORDS.match(text)) for text in texts)
    return bool(texts) and short and len(set(texts)) <= max(len(texts) / 2, 2)


@dataclass
class Columns:
    """The column of each role that was found, and the names that the rest take in `meta`."""

    source: Source
    roles: dict[str, str]
    others: dict[str, str]

    def describe(self) -> str:
        return ", ".join(f"{role} = {self.roles[role]!r}" for role in _FLAGS if role in self.roles)

    def item(self, record: dict[str, Any], number: int, unit: str) -> Item:
        roles, source = self.roles, self.source
        identifier = record.get(roles["id"]) if "id" in roles else None
        if type(identifier) is not int:
            identifier = cell_text(identifier).strip() or f"{source.name}:{number}"
        text = without_html(cell_text(record.get(roles["text"])).strip())
        title = without_html(cell_text(record.get(roles["title"])).strip()) if "title" in roles else ""
        if problem := damage(text) or damage(title):
            return Unreadable(identifier, f"{source.name}, {unit} {number}: {problem}.", record)
        label = clean_label(cell_text(record.get(roles["label"]))) if "label" in roles else None
        meta = {name: record[column] for column, name in self.others.items() if column in record}
        return Document(identifier, text, title, label, meta, record)


def choose_columns(source: Source, names: Sequence[str], sample: Sequence[dict[str, Any]]) -> Columns:
    options = source.options
    asked = {
        "text": options.text_column,
        "title": options.title_column,
        "label": options.label_column,
        "id": options.id_column,
    }
    roles = {role: _asked_for(source, names, role, str(wish)) for role, wish in asked.items() if wish}

    def values(name: str) -> list[Any]:
        return [record.get(name) for record in sample]

    def free() -> list[str]:
        return [name for name in names if name not in roles.values()]

    def settle(role: str, candidates: list[str]) -> None:
        if len(candidates) == 1 or (candidates and role not in ("text", "label")):
            roles[role] = candidates[0]
        elif candidates:
            listed = " or ".join(map(repr, candidates))
            doubt = source.error(f"the {role} could be in column {listed}. Choose one with {_FLAGS[role]}")
            if role == "text":
                raise doubt
            if options.labelled:  # the documents stay unlabelled, which stops any command that needs labels
                options.warn(str(doubt))

    for role in _NAMES:
        ranked = {name: found[1] for name in free() if (found := role_of(name)) and found[0] == role}
        if role != "text":  # author.id is no id, but beside hit.text, hit.id is
            beside = roles.get("text", "").rpartition(".")[0]
            ranked = {n: rank for n, rank in ranked.items() if rank < _NESTED or n.rpartition(".")[0] == beside}
        if role == "label":
            ranked = {name: rank for name, rank in ranked.items() if _is_label_like(values(name), named=True)}
        if role == "text":  # a column without words has only its name for it, which must then be a sure one
            wordy = {name: rank for name, rank in ranked.items() if _has_words(values(name))}
            ranked = wordy or {name: rank for name, rank in ranked.items() if rank == 0 or not any(values(name))}
        if role not in roles:
            settle(role, [name for name, rank in ranked.items() if rank == min(ranked.values())])
    if "text" not in roles:
        settle("text", [name for name in free() if is_prose(values(name))])
    if "text" not in roles and "title" in roles:
        roles["text"] = roles.pop("title")
    if "text" not in roles and len(free()) == 1 and not role_of(free()[0]):
        roles["text"] = free()[0]
    if "text" not in roles:
        raise source.error(f"no text column among {', '.join(map(repr, names))}. Name it with --text-column")
    has_named_label = any(has_role(name, "label") for name in free())
    if "label" not in roles and options.labelled and not has_named_label:
        settle("label", [name for name in free() if "." not in name and _is_label_like(values(name), named=False)])
    renamed = {column: role for role, column in roles.items()}
    others = {name: renamed.get(name, name) for name in names if renamed.get(name) not in _FLAGS}
    return Columns(source, roles, others)


def _asked_for(source: Source, names: Sequence[str], role: str, wish: str) -> str:
    if wish in names:
        return wish
    matches = [name for name in names if name_key(name) == name_key(wish)]
    if len(matches) == 1:
        return matches[0]
    if wish.isdecimal() and 1 <= int(wish) <= len(names):
        return names[int(wish) - 1]
    raise source.error(f"no column {wish!r} for {_FLAGS[role]}. It has {', '.join(map(repr, names))}")
