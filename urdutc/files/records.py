"""Records with named fields, which may differ from one record to the next, to documents."""

from collections.abc import Iterable, Iterator
from itertools import chain

from urdutc.documents import Item, Unreadable
from urdutc.errors import InputError, Message, message_of
from urdutc.files.column_choice import choose_columns
from urdutc.files.columns import Columns
from urdutc.files.dialects import Record
from urdutc.files.source import Source

_MOST_SHAPES = 1000


def read_records(source: Source, records: Iterable[tuple[int, Record | Unreadable]], unit: str) -> Iterator[Item]:
    first, records = source.first_rows(records)
    sample = [record for _, record in first if isinstance(record, dict)]
    names = list(dict.fromkeys(chain.from_iterable(sample)))
    source = source.for_table(names) if sample else source
    usual = choose_columns(source, names, sample) if sample else None
    if usual:
        source.options.note(f"{source.name}: {usual.describe()}")
    known = set(names)
    shapes: dict[tuple[str, ...], Columns] = {}

    def columns_for(record: Record) -> Columns:
        if usual is None or usual.roles["text"] not in record:
            return choose_columns(source, list(record), [record], guess_label=usual is None)
        if record.keys() <= known:
            return usual
        return choose_columns(source, list(dict.fromkeys([*names, *record])), [*sample, record])

    for number, record in chain(first, records):
        if isinstance(record, Unreadable):
            yield record
            continue
        shape = tuple(record)
        if shape not in shapes:
            if len(shapes) >= _MOST_SHAPES:
                shapes.clear()
            try:
                shapes[shape] = columns_for(record)
            except InputError as error:
                whole = message_of(error)
                message = Message(whole.fact.replace(source.name, f"{source.name}, {unit} {number}", 1), whole.advice)
                identifier = usual.item(record, number, unit).id if usual else f"{source.name}:{number}"
                yield Unreadable(identifier, message, record)
                continue
        if not shapes[shape].leaves_out(record):
            yield shapes[shape].item(record, number, unit)
