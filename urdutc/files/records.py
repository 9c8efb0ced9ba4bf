"""Turns records into documents. A record has named fields, and they may differ from one record to the next."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from urdutc.documents import Item, Unreadable
from urdutc.errors import InputError, Message, message_of
from urdutc.files.blocks import ItemOrBlock, TextBlock
from urdutc.files.columns import Columns, choose_columns
from urdutc.files.dialects import Record
from urdutc.files.source import Source

_MOST_SHAPES = 1000
NumberedRecord = tuple[int, Record | Unreadable]


class RecordRun(NamedTuple):
    """Consecutive records, which may be read together as one block."""

    records: list[Record]
    numbers: range
    one_by_one: Iterable[NumberedRecord]  # the same records, used if they can't be read as a block


def read_records(source: Source, records: Iterable[NumberedRecord | RecordRun], unit: str) -> Iterator[ItemOrBlock]:
    table: _Table | None = None  # None until the first records have been read

    def blocks_and_records() -> Iterator[Any]:
        for each in records:
            if not isinstance(each, RecordRun):
                yield each
            elif table and (block := table.block(each)):
                yield block
            else:
                yield from each.one_by_one

    first, rest = source.first_rows(blocks_and_records())
    table = _Table(source, [record for _, record in first if isinstance(record, dict)], unit)
    for each in chain(first, rest):
        if found := each if isinstance(each, TextBlock) else table.item(*each):
            yield found


class _Table:
    """Chooses the usual columns from a sample of the records, and chooses again for a record with other fields."""

    def __init__(self, source: Source, sample: list[Record], unit: str) -> None:
        self._sample, self._unit = sample, unit
        self._names = list(dict.fromkeys(chain.from_iterable(sample)))
        self._source = source.for_table(self._names) if sample else source
        self._usual = choose_columns(self._source, self._names, sample) if sample else None
        self._by_shape: dict[tuple[str, ...], Columns] = {}  # a shape is the names of a record's fields
        if self._usual:
            self._source.options.note(f"{source.name}: {self._usual.describe()}")

    def block(self, run: RecordRun) -> TextBlock | None:
        if self._usual and all(map(self._is_usual, set(map(tuple, run.records)))):
            return self._usual.block(run.records, run.numbers)
        return None

    def item(self, number: int, record: Record | Unreadable) -> Item | None:
        """Return the record's item, or None if its dialect leaves the record out."""
        if isinstance(record, Unreadable):
            return record
        shape = tuple(record)
        if shape not in self._by_shape:
            if len(self._by_shape) >= _MOST_SHAPES:
                self._by_shape.clear()
            try:
                self._by_shape[shape] = self._columns_for(record)
            except InputError as error:
                return self._unreadable(number, record, message_of(error))
        columns = self._by_shape[shape]
        return None if columns.leaves_out(record) else columns.item(record, number, self._unit)

    def _is_usual(self, shape: tuple[str, ...]) -> bool:
        return self._usual is not None and self._usual.roles["text"] in shape and set(shape) <= set(self._names)

    def _columns_for(self, record: Record) -> Columns:
        if self._usual is None or self._usual.roles["text"] not in record:
            return choose_columns(self._source, list(record), [record], guess_label=self._usual is None)
        if self._is_usual(tuple(record)):
            return self._usual
        return choose_columns(self._source, list(dict.fromkeys([*self._names, *record])), [*self._sample, record])

    def _unreadable(self, number: int, record: Record, problem: Message) -> Unreadable:
        name = self._source.name
        message = Message(problem.fact.replace(name, f"{name}, {self._unit} {number}", 1), problem.advice)
        identifier = self._usual.item(record, number, self._unit).id if self._usual else f"{name}:{number}"
        return Unreadable(identifier, message, record)
