"""The dialects of the labelling tools Label Studio, doccano and Prodigy, and of tables with columns of 0 and 1."""

from collections.abc import Collection, Sequence
from typing import Any, Self

from urdutc.errors import InputError
from urdutc.files.cells import cell_labels, cell_text, filled_texts, is_choice, look_like_labels
from urdutc.files.column_names import has_role
from urdutc.files.dialects import Dialect, Record
from urdutc.files.source import Source
from urdutc.labels import NO_LABEL, spelling_as_read

_TRUTHS = {"0": 0.0, "0.0": 0.0, "false": 0.0, "": 0.0, "1": 1.0, "1.0": 1.0, "true": 1.0}
_CATS = "cats."  # starts the names of spaCy's category fields, which may hold any number from 0 to 1


def is_label_studio_task(names: Collection[str]) -> bool:
    return "annotations" in names and "data" in names


def with_choices_as_fields(task: Record) -> Record:
    """Return a Label Studio task with a field for each question, as in Label Studio's JSON-MIN format.

    The answers come from the annotation that is marked as ground truth, or else from the last one that wasn't skipped.
    """
    annotations = [each for each in _objects(task["annotations"]) if not each.get("was_cancelled")]
    chosen = max(reversed(annotations), key=lambda each: bool(each.get("ground_truth")), default={})
    answers = {}
    for result in _objects(chosen.get("result")):
        value = result.get("value")
        if isinstance(value, dict) and is_choice(value):
            answers[str(result.get("from_name"))] = value
    return task | {"annotation_id": chosen.get("id"), "annotator": chosen.get("completed_by")} | answers


def _objects(value: Any) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


class LabelStudio(Dialect):
    @classmethod
    def of(cls, source: Source, names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        if "annotation_id" not in names or not any(name.startswith("annotator") for name in names):
            return None
        dialect = cls(source)
        own = (
            "annotation_id annotator lead_time created_at updated_at updated_by file_upload project inner_id agreement"
        )
        dialect.own_columns = {name for name in names if name in own.split() or name.endswith("_annotations")}
        dialect.label_columns = [name for name in names if any(is_choice(record.get(name)) for record in sample)]
        return dialect


class Doccano(Dialect):
    """doccano's CSV files separate a text's labels with #."""

    @classmethod
    def of(cls, source: Source, names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        is_doccano = {"id", "label", "Comments"} <= set(names) or set(names) == {"id", "data", "label"}
        return cls(source) if is_doccano else None

    def labels(self, record: Record, column: str, place: str) -> list[str] | None:
        cell = record.get(column)
        has_several = isinstance(cell, str) and "#" in cell.strip("#") and not self.source.options.label_separator
        return cell_labels(cell, "#") if has_several and column == "label" else None


class Prodigy(Dialect):
    """A row has either one `label` that the person was asked about, or the options that they chose, in `accept`."""

    @classmethod
    def of(cls, source: Source, names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        answers = set(filled_texts(record.get("answer") for record in sample)) if "answer" in names else None
        if not answers or not answers <= {"accept", "reject", "ignore"}:
            return None
        dialect = cls(source, {"label": "accept"})
        dialect.own_columns = {name for name in names if name.startswith("_") or name in ("answer", "options")}
        return dialect

    def labels(self, record: Record, column: str, place: str) -> list[str] | None:
        chosen = record.get(column)
        if column != "accept" or not isinstance(chosen, list):
            return None
        numbered = {
            each["id"]: each.get("text") for each in _objects(record.get("options")) if type(each.get("id")) is int
        }
        return cell_labels([numbered.get(id, id) if type(id) is int else id for id in chosen], None)

    def why_no_example(self, record: Record) -> str | None:
        is_wanted = self.source.options.label_column == "answer"  # the answers are then the classes
        if record.get("answer") in ("reject", "ignore") and not is_wanted:
            return "were rejected or ignored in Prodigy"
        return None


class Indicators(Dialect):
    """A column for each class, with 1 where the text has that class. spaCy's `cats` are such columns too."""

    _columns: list[str]

    @classmethod
    def of(cls, source: Source, names: Sequence[str], sample: Sequence[Record]) -> Self | None:
        options = source.options
        if not options.labelled or options.label_column:
            return None
        columns = [name for name in names if name.startswith(_CATS)] or _columns_of_0_and_1(source, names, sample)
        if not columns or any(has_role(name, "label") for name in names if name not in columns):
            return None
        dialect = cls(source, {"label": columns[0]})
        dialect._columns, dialect.own_columns = columns, set(columns[1:])
        dialect.about_labels = f"the {len(columns)} columns of 0 and 1 from {columns[0]!r}"
        return dialect

    def labels(self, record: Record, column: str, place: str) -> list[str] | None:
        values = {name: _truth(name, record.get(name)) for name in self._columns}
        if wrong := [name for name, value in values.items() if value is None]:
            raise InputError(f"its column {wrong[0]!r} should have 0 or 1. Fix that cell.")
        given = sorted((name for name in values if (values[name] or 0) >= 0.5), key=lambda name: -(values[name] or 0))
        labels = [spelling_as_read(name.rpartition(".")[2] if self._is_nested else name) or name for name in given]
        return labels or ([NO_LABEL] if self.source.options.empty_is_no_label else [])

    @property
    def _is_nested(self) -> bool:
        return len({name.rpartition(".")[0] for name in self._columns}) == 1


def _truth(column: str, value: Any) -> float | None:
    if column.startswith(_CATS) and isinstance(value, float):
        return value
    return _TRUTHS.get(cell_text(value).strip().lower())


def _columns_of_0_and_1(source: Source, names: Sequence[str], sample: Sequence[Record]) -> list[str]:
    """Return the columns of 0 and 1 if they stand for classes, or else an empty list.

    They could also be flags, such as is_retweet. So no other column may look like labels, and most rows must have a 1.
    """
    values = {name: [record.get(name) for record in sample] for name in names if not has_role(name, "id")}
    columns = [
        name for name, cells in values.items() if filled_texts(cells) and None not in (_truth(name, c) for c in cells)
    ]
    has_other = any(
        look_like_labels(cells) for name, cells in values.items() if name not in columns and "." not in name
    )
    rows_with_a_1 = sum(any(_truth(name, record.get(name)) for name in columns) for record in sample)
    is_enough = rows_with_a_1 > len(sample) / 2 or source.options.empty_is_no_label
    if len(columns) < 2 or not is_enough or (has_other and len(sample) > 2):
        return []
    return columns
