"""A table's columns by role, and a record as a document."""

from dataclasses import dataclass

from urdutc.documents import Document, Item, Unreadable, is_indicator_row
from urdutc.errors import InputError, Message, message_of
from urdutc.files.cells import cell_labels, cell_text, has_objects, is_empty_list
from urdutc.files.column_names import KEPT_PREFIX
from urdutc.files.dialects import Dialect, Record
from urdutc.files.markup import without_html
from urdutc.files.source import Source
from urdutc.labels import NO_LABEL, label_key
from urdutc.text.damage import damage

MAIN_ROLES = ("text", "title", "label", "id")  # each has a setting, such as `text_column`


@dataclass
class Columns:
    """The column of each role that was found, and the names that the rest take in `meta`.

    The role "labels" is a list of all the labels, beside a column for the main one, as urdutc writes them.
    """

    source: Source
    roles: dict[str, str]
    others: dict[str, str]
    dialect: Dialect
    _has_guesses: bool = False

    def describe(self) -> str:
        told = {role: repr(self.roles[role]) for role in (*MAIN_ROLES, "labels") if role in self.roles}
        told |= {"label": self.dialect.about_labels} if self.dialect.about_labels else {}
        return ", ".join(f"{role} = {column}" for role, column in told.items())

    def leaves_out(self, record: Record) -> bool:
        """True for a row that its dialect says is no example, when labels are wanted. The source counts such rows."""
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
            raise InputError(Message(fact, "Make them agree, or choose one of the two with {label_column}."))
        return labels + every

    def _says_no_label(self, record: Record) -> bool:
        which = self.source.options.empty_is_no_label
        cells = (record.get(self.roles[role]) for role in ("label", "labels") if role in self.roles)
        return which == "all" or (which == "lists" and any(map(is_empty_list, cells)))
