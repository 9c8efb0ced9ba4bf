"""Long documents cut into passages."""

from collections.abc import Iterable, Iterator

from urdutc.documents import Document

GROUP = "group"  # documents with the same value in this `meta` field stay in one fold


def group_of(document: Document) -> str:
    return "" if (group := document.meta.get(GROUP)) is None else str(group)


def split_passages(documents: Iterable[Document], words: int) -> Iterator[Document]:
    """Split each document into passages of equal length, as close to `words` words as possible.

    The passages of one document have the same group, so that they stay in one fold.
    """
    for place, document in enumerate(documents, 1):
        chunks = document.full_text.split()
        count = max(round(len(chunks) / words), 1)
        meta = document.meta | {GROUP: group_of(document) or f"document {place}"}
        for number in range(count):
            text = " ".join(chunks[len(chunks) * number // count : len(chunks) * (number + 1) // count])
            yield Document(f"{document.id}#{number + 1}", text, labels=document.labels, meta=meta)
