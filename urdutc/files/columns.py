"""Which column of a table has the text, the title, the label and the id, and how a row becomes a document.

A column is chosen by an option, then by its name, and then by its content.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from urdutc.documents import Document, Item, Unreadable, is_indicator_row
from urdutc.errors import InputError, Message, message_of
from urdutc.files.blocks import TextBlock, is_sound
from urdutc.files.cells import (
    cell_labels,
    cell_text,
    has_objects,
    has_words,
    is_empty_list,
    is_prose,
    look_like_keywords,
    look_like_labels,
)
from urdutc.files.column_names import KEPT_PREFIX, ROLES, NamedRole, has_role, name_key, names_a_body, role_of
from urdutc.files.dialects import Dialect, Record
from urdutc.files.markup import without_html
from urdutc.files.options import MAX_COLUMNS, NONE
from urdutc.files.source import Source
from urdutc.labels import NO_LABEL, label_key
from urdutc.text.damage import damage

MAIN_ROLES = ("text", "title", "label", "id")  # each has a setting, such as `text_column`
_ABOUT_THE_DOCUMENT = ("meta", "metadata", "head", "header")


@dataclass
class Columns:
    """The column that was found for each role, and the names that the other columns get in `meta`.

    urdutc's own files have a column for the main label, and another with a list of all the labels. The second has the
    role "labels".
    """

    source: Source
    roles: dict[str, str]
    others: dict[str, str]
    dialect: Dialect
    _has_guesses: bool = False

    def describe(self) -> str:
        told = {role: repr(self.roles[role]) for role in (*MAIN_ROLES, "labels") if role in self.roles}
        if self.dialect.about_labels:
            told["label"] = self.dialect.about_labels
        return ", ".join(f"{role} = {column}" for role, column in told.items())

    def leaves_out(self, record: Record) -> bool:
        """True if labels are wanted and the dialect says that the row is not an example. Such rows are counted."""
        reason = self.source.options.labelled and self.dialect.why_no_example(record)
        if reason:
            self.source.left_out[reason] += 1
        return bool(reason)

    def item(self, record: Record, number: int, unit: str) -> Item:
        roles, name = self.roles, self.source.name
        identifier = record.get(roles["id"]) if "id" in roles else None
        if type(identifier) is not int:
            identifier = cell_text(identifier).strip() or f"{name}:{number}"
        text, title = record.get(roles["text"]), record.get(roles["title"]) if "title" in roles else ""
        if type(text) is not str or type(title) is not str:
            if has_objects(text) or has_objects(title):
                fact = f"its {roles['text' if has_objects(text) else 'title']!r} holds objects, not a text."
                advice = "Save it as plain text, or name another field with {text_column}."
                return Unreadable(identifier, Message(fact, advice).at(f"{name}, {unit} {number}"), record)
            text, title = cell_text(text), cell_text(title)
        text, title = without_html(text.strip()), title and without_html(title.strip())
        if problem := damage(text) or (title and damage(title)):
            return Unreadable(identifier, problem.at(f"{name}, {unit} {number}"), record)
        meta = {field: record[column] for column, field in self.others.items() if column in record}
        document = Document(identifier, text, title, None, meta, record)
        if "label" in roles:
            try:
                document.labels = self._labels(record, f"{name}, {unit} {number}")
            except InputError as error:
                if self.source.options.labelled:
                    return Unreadable(identifier, message_of(error).at(f"{name}, {unit} {number}"), record)
            if document.label and self.source.options.labelled and not self._has_guesses:
                self._warn_of_a_guess()
        return document

    def block(self, records: list[Record], numbers: Iterable[int]) -> TextBlock | None:
        """Return the ids and texts that `item` would give, or None if any record must go through `item` itself."""
        ids, texts, titles = (self._cells(records, role) for role in ("id", "text", "title"))
        if set(map(type, texts + titles)) != {str} or not set(map(type, ids)) <= {int, str}:
            return None
        texts = list(map(without_html, map(str.strip, texts)))
        titles = list(map(without_html, map(str.strip, titles))) if "title" in self.roles else titles
        if not is_sound([*texts, *filter(None, titles)]):
            return None
        name = self.source.name
        return TextBlock(
            [own if type(own) is int else own.strip() or f"{name}:{n}" for own, n in zip(ids, numbers, strict=True)],
            [f"{title}\n{text}" if title else text for title, text in zip(titles, texts, strict=True)],
        )

    def _cells(self, records: list[Record], role: str) -> list[Any]:
        """Return each record's cell for the role. A missing cell is an empty text."""
        column = self.roles.get(role)
        return [""] * len(records) if column is None else [record.get(column, "") for record in records]

    def _warn_of_a_guess(self) -> None:
        column = self.roles["label"]
        if column == f"{KEPT_PREFIX}label":
            self._has_guesses = True
            self.source.options.warn(
                f"{self.source.name}: {column!r} has a model's labels. Unless a person has checked them, a score on "
                "them shows only agreement with that model."
            )

    def _labels(self, record: Record, place: str) -> list[str]:
        labels = self.dialect.labels(record, self.roles["label"], place)
        if labels is None:
            labels = self._labels_in_columns(record)
        return labels or ([NO_LABEL] if self._says_no_label(record) else [])

    def _labels_in_columns(self, record: Record) -> list[str]:
        separator = self.source.options.label_separator
        labels = cell_labels(record.get(self.roles["label"]), separator)
        if len(labels) > 1 and is_indicator_row(labels):
            raise InputError("its labels are a row of 0 and 1. Give their names, the main one first.")
        every = cell_labels(record.get(self.roles["labels"]), separator) if "labels" in self.roles else []
        if labels and every and label_key(labels[0]) not in map(label_key, every):
            fact = f"its {self.roles['label']!r} isn't among its {self.roles['labels']!r}."
            raise InputError(Message(fact, "Make them agree, or choose one of the two columns with {label_column}."))
        return labels + every

    def _says_no_label(self, record: Record) -> bool:
        which = self.source.options.empty_is_no_label
        cells = (record.get(self.roles[role]) for role in ("label", "labels") if role in self.roles)
        return which == "all" or (which == "lists" and any(map(is_empty_list, cells)))


def choose_columns(source: Source, names: Sequence[str], sample: Sequence[Record], guess_label: bool = True) -> Columns:
    check_width(source, len(names))
    choice = _Choice(source, names, sample)
    recognized = (kind.of(source, names, sample) for kind in source.options.dialects)
    dialect = next(filter(None, recognized), Dialect(source))
    try:
        choice.by_option()
        choice.by_dialect(dialect)
        choice.by_name()
        choice.text_by_content()
        if guess_label:
            choice.label_by_content()
    finally:
        source.options.see_columns(names, choice.roles)
    renamed = {column: role for role, column in choice.roles.items()}
    others = {name: renamed.get(name, name) for name in names if renamed.get(name) not in (*MAIN_ROLES, "labels")}
    return Columns(source, choice.roles, others, dialect)


def check_width(source: Source, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise source.error(
            f"it has {columns:,} columns, over the limit of {MAX_COLUMNS:,}",
            "Remove some columns, or check {delimiter}",
        )


class _Choice:
    def __init__(self, source: Source, names: Sequence[str], sample: Sequence[Record]) -> None:
        self.roles: dict[str, str] = {}
        self._unwanted: set[str] = set()  # roles that an option has set to "none"
        self._reserved: Collection[str] = ()
        self._source, self._names, self._sample = source, names, sample

    def by_option(self) -> None:
        for role in MAIN_ROLES:
            wish = getattr(self._source.options, f"{role}_column")
            if wish == NONE and role != "text" and wish not in self._names:
                self._unwanted.add(role)
            elif wish:
                self.roles[role] = self._asked_for(role, str(wish))

    def by_dialect(self, dialect: Dialect) -> None:
        settled = self._settled()
        if "label" in settled:
            settled.add("labels")
        for role, name in dialect.roles.items():
            if role not in settled and name in self._free():
                self.roles[role] = name
        self._reserved = dialect.own_columns
        if dialect.label_columns and "label" not in self._settled():
            self._settle("label", list(dialect.label_columns))
            self._unwanted.add("label")

    def by_name(self) -> None:
        if "label" not in self._settled() and {"label", "labels"} <= set(self._free()):
            self.roles |= {"label": "label", "labels": "labels"}
        for role in ROLES:
            if role not in self._settled():
                named = self._named(role)
                self._settle(role, [name for name, found in named.items() if found == min(named.values())])

    def text_by_content(self) -> None:
        if "text" not in self.roles:
            self._settle("text", [name for name in self._free() if is_prose(self._values(name))])
        if "text" in self.roles:
            return
        free = self._free()
        if "title" in self.roles:
            self.roles["text"] = self.roles.pop("title")
        elif len(free) == 1 and not role_of(free[0]):
            self.roles["text"] = free[0]
        else:
            raise self._source.error(f"no text column among {self._listed()}", "Name it with {text_column}")

    def label_by_content(self) -> None:
        free = self._free()
        if "label" in self._settled() or not self._source.options.labelled or any(has_role(n, "label") for n in free):
            return
        own = [name for name in free if "." not in name and not name.startswith(KEPT_PREFIX)]
        from_classify = [name for name in free if name == f"{KEPT_PREFIX}label"]
        self._settle("label", [name for name in own if look_like_labels(self._values(name))] + from_classify)

    def _named(self, role: str) -> dict[str, NamedRole]:
        """Return the unassigned columns whose names suggest the role, unless their content doesn't fit it."""
        named = {name: found for name in self._free() if (found := role_of(name)) and found.role == role}
        if role == "text":
            wordy = [name for name in named if has_words(self._values(name))]
            # If no column has words, accept only one with an unmistakable name, or an empty one.
            kept = wordy or [name for name in named if names_a_body(name) or not any(self._values(name))]
            return {name: named[name] for name in kept}
        # A nested field must have the same parent as the text: with hit.text, hit.id is the id, but author.id is not. A
        # title may also be in the metadata, as meta.title is.
        parents = [_parent(self.roles.get("text", "")).lower()]
        if role == "title":
            parents += _ABOUT_THE_DOCUMENT
        named = {name: found for name, found in named.items() if not found.depth or _parent(name).lower() in parents}
        if role == "label":
            return {n: found for n, found in named.items() if not (found.rank and look_like_keywords(self._values(n)))}
        return named

    def _settle(self, role: str, candidates: list[str]) -> None:
        if len(candidates) == 1 or (candidates and role not in ("text", "label")):
            self.roles[role] = candidates[0]
        elif candidates:
            either = " or ".join(map(repr, candidates))
            doubt = self._source.error(f"the {role} could be in column {either}", f"Choose one with {{{role}_column}}")
            if role == "text":
                raise doubt
            if self._source.options.labelled:  # the documents stay unlabelled, so a command that needs labels will stop
                self._source.options.warn(message_of(doubt))

    def _asked_for(self, role: str, wish: str) -> str:
        if wish in self._names:
            return wish
        matches = [name for name in self._names if name_key(name) == name_key(wish)]
        if len(matches) == 1:
            return matches[0]
        if wish.isdecimal() and 1 <= int(wish) <= len(self._names):
            return self._names[int(wish) - 1]
        raise self._source.error(f"no column {wish!r} among {self._listed()}", f"Give one of them as {{{role}_column}}")

    def _settled(self) -> set[str]:
        return self.roles.keys() | self._unwanted

    def _free(self) -> list[str]:
        return [name for name in self._names if name not in self.roles.values() and name not in self._reserved]

    def _values(self, name: str) -> list[Any]:
        return [record.get(name) for record in self._sample]

    def _listed(self) -> str:
        return ", ".join(repr(name[:60]) for name in self._names[:40]) + (", ..." if len(self._names) > 40 else "")


def _parent(name: str) -> str:
    return name.rpartition(".")[0]
