"""Labelling one batch, which is the job of a worker process."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from urdutc.batch.batches import Batch, in_batches
from urdutc.batch.feed import reported
from urdutc.batch.rows import Labeller
from urdutc.batch.tally import Tally
from urdutc.errors import Notice
from urdutc.parallel import ordered_map


@dataclass
class Piece:
    """The result of one batch.

    It has either finished `text`, or the leading `columns` and the result `cells` of each row.
    """

    tally: Tally = field(default_factory=Tally)
    text: str = ""
    cells: list[list[Any]] = field(default_factory=list)
    columns: list[dict[str, Any]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)  # the messages from reading the batch's files


def label_batches(
    labeller: Labeller, batches: Iterator[Batch | None], jobs: int, scheduler: str | None
) -> Iterator[Piece]:
    """Yield a piece for each batch, in order.

    A worker on another machine may not see a batch's files. It then sends the batch back, and this process labels it.
    After that, files are sent to the workers with their contents.
    """
    sends_bytes = False

    def prepared(batch: Batch | None) -> Batch | None:
        return replace(batch, files=[file.loaded() for file in batch.files]) if batch and sends_bytes else batch

    for result in ordered_map(_label_if_visible, labeller, map(prepared, batches), jobs, scheduler):
        sends_bytes = sends_bytes or isinstance(result, Batch)
        yield _label(labeller, result) if isinstance(result, Batch) else result


def _label_if_visible(labeller: Labeller, batch: Batch) -> Piece | Batch:
    return _label(labeller, batch) if all(file.is_visible() for file in batch.files) else batch


def _label(labeller: Labeller, whole: Batch) -> Piece:
    piece, texts = Piece(), []
    items = reported((part for file in whole.files for part in file.read(piece.notices)), piece.notices.append)
    batches = in_batches(items, whole.wanted) if whole.files else [whole]
    for batch in batches:
        verdicts = labeller.decide(batch.texts)
        piece.tally.add(labeller.tally(verdicts, batch.months))
        if labeller.as_cells:
            piece.columns += batch.leading_columns()
            piece.cells += labeller.cells(verdicts, batch.headlines)
        else:
            texts.append(labeller.text(batch.ids, verdicts))
    piece.text = "".join(texts)
    return piece
