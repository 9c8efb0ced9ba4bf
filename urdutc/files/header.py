"""Which row is a table's header. In doubt every row is data, and where that is doubtful too, it asks."""

from statistics import median_high
from typing import Any

from urdutc.files.cells import cell_text, filled_texts, is_prose
from urdutc.files.column_names import name_key, names_a_body, role_of
from urdutc.files.source import Source

Cells = list[Any]
Row = tuple[int, Cells]  # with its number in the file
_MOST_TITLE_ROWS = 30
_LONGEST_NAME = 60


def find_header(source: Source, rows: list[Row], unit: str) -> int | None:
    """Its place among `rows`, which are the table's first without the blank ones."""
    table = [cells for _, cells in rows]
    usual_width = median_high(len(filled_texts(cells)) for cells in table)
    full = [place for place, cells in enumerate(table[:_MOST_TITLE_ROWS]) if _is_full(cells, usual_width)]
    for place in full:
        if (column := _named_text_column(table, place, source.options.text_column)) is None:
            continue
        data_above = [
            cells for cells in table[:place] if _is_full(cells, usual_width) and is_prose(cells[column : column + 1])
        ]
        if not data_above:
            return place
        names = filled_texts(table[place])
        if all(map(role_of, names)) and (len(names) > 1 or names[0].isascii()):
            fact = f"{unit} {rows[place][0]} looks like a header, but there are rows of data above it"
            raise source.error(fact, f"Set {{header_row}} to {rows[place][0]} to pass over those, or to none")
        return None
    return full[0] if full and _has_unknown_names(table, full[0]) else None


def is_another_header(cells: Cells) -> bool:
    """Of a row in the middle of a table. Only a row of nothing but known names can't be data."""
    names = filled_texts(cells)
    return len(set(map(role_of, names))) > 1 and all(map(role_of, names)) and any(map(names_a_body, names))


def _is_full(cells: Cells, usual_width: int) -> bool:
    """A title has one cell. pandas leaves the first name out."""
    return len(filled_texts(cells)) + (not filled_texts(cells[:1])) >= min(usual_width, 2)


def _named_text_column(table: list[Cells], place: int, asked: str | None) -> int | None:
    """A name with a colon, as in "Title:", introduces the next cell and no column."""
    names = [cell_text(cell).strip() for cell in table[place]]
    for column, name in enumerate(names):
        if not 0 < len(name) < _LONGEST_NAME or name.endswith(":"):
            continue
        role = found.role if (found := role_of(name)) else None
        if asked and name_key(name) == name_key(str(asked)):
            return column
        below = filled_texts(_below(table, place, column))
        fits = (
            not below
            or is_prose(below)
            or (not "".join(below).isascii() and name not in below and len(set(below)) > len(below) / 2)
        )
        if role in ("text", "title") and (fits or names_a_body(name)) and not _has_urdu_prose_over_prose(table, place):
            return column
    return None


def _has_urdu_prose_over_prose(table: list[Cells], place: int) -> bool:
    return any(
        is_prose([cell])
        and not cell_text(cell).isascii()
        and not role_of(cell_text(cell))
        and is_prose(_below(table, place, column))
        for column, cell in enumerate(table[place])
    )


def _has_unknown_names(table: list[Cells], place: int) -> bool:
    """Short names that don't come again, in Latin letters where they stand above prose; or pandas' 0, 1, 2."""
    names = [cell_text(cell).strip() for cell in table[place]]
    above_prose = [name for column, name in enumerate(names) if is_prose(_below(table, place, column))]
    numbers = names[1:] if names[:1] == [""] else names
    if above_prose and numbers == list(map(str, range(len(numbers)))):
        return True
    if any(name and name in map(cell_text, _below(table, place, column)) for column, name in enumerate(names)):
        return False
    if len({found.role for found in map(role_of, names) if found}) > 1 and not _has_urdu_prose_over_prose(table, place):
        return True
    are_short = all(len(name.split()) <= 2 and not name.isdigit() for name in names)
    return are_short and any(above_prose) and "".join(above_prose).isascii()


def _below(table: list[Cells], place: int, column: int) -> Cells:
    """The column's later cells, but for those of a repeat of the row."""
    return [cells[column] for cells in table[place + 1 :] if column < len(cells) and cells != table[place]]
