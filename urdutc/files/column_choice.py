"""Which column is the text, the title, the label and the id: by option, then by name, then by content."""

from collections.abc import Collection, Sequence
from typing import Any

from urdutc.errors import message_of
from urdutc.files import cells
from urdutc.files.column_names import ROLES, NamedRole, has_role, name_key, names_a_body, role_of
from urdutc.files.columns import MAIN_ROLES, Columns
from urdutc.files.dialects import Dialect, Record
from urdutc.files.options import MAX_COLUMNS, NONE
from urdutc.files.source import Source

_ABOUT_THE_DOCUMENT = ("meta", "metadata", "head", "header")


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
            f"it has {columns:,} columns, over the limit of {MAX_COLUMNS:,}", "Remove some, or check {delimiter}"
        )


class _Choice:
    def __init__(self, source: Source, names: Sequence[str], sample: Sequence[Record]) -> None:
        self.roles: dict[str, str] = {}
        self._unwanted: set[str] = set()  # roles that an option says no column has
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
        settled = self._settled() | ({"labels"} if "label" in self._settled() else set())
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
            self._settle("text", [name for name in self._free() if cells.is_prose(self._values(name))])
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
        self._settle("label", [name for name in free if "." not in name and cells.look_like_labels(self._values(name))])

    def _named(self, role: str) -> dict[str, NamedRole]:
        """The free columns whose names have the role, and whose content doesn't speak against it."""
        named = {name: found for name in self._free() if (found := role_of(name)) and found.role == role}
        if role == "text":
            wordy = [name for name in named if cells.has_words(self._values(name))]
            # A column without words has only its name for it, which must then be a sure one.
            kept = wordy or [name for name in named if names_a_body(name) or not any(self._values(name))]
            return {name: named[name] for name in kept}
        # author.id is no id, but beside hit.text, hit.id is. So is meta.title a title.
        parents = (_parent(self.roles.get("text", "")).lower(), *(_ABOUT_THE_DOCUMENT if role == "title" else ()))
        named = {name: found for name, found in named.items() if not found.depth or _parent(name).lower() in parents}
        if role == "label":
            return {
                n: found for n, found in named.items() if not (found.rank and cells.look_like_keywords(self._values(n)))
            }
        return named

    def _settle(self, role: str, candidates: list[str]) -> None:
        if len(candidates) == 1 or (candidates and role not in ("text", "label")):
            self.roles[role] = candidates[0]
        elif candidates:
            either = " or ".join(map(repr, candidates))
            doubt = self._source.error(f"the {role} could be in column {either}", f"Choose one with {{{role}_column}}")
            if role == "text":
                raise doubt
            if self._source.options.labelled:  # the documents stay unlabelled, which stops whatever needs labels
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
