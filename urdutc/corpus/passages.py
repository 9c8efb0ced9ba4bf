"""Long documents cut into passages."""

from collections.abc import Iterable, Iterator

from urdutc.corpus.document import Document

GROUP = "group"  # documents with the same value in this `meta` field stay in one fold


def split_passages(documents: Iterable[Document], words: int) -> Iterator[Document]:
    """Passages of equal length, as near to `words` as that allows, each grouped under its document."""
    for document in documents:
        chunks = document.full_text.split()
        count = max(round(len(chunks) / words), 1)
        meta = {GROUP: document.id} | document.meta
        for number in range(count):
            text = " ".join(chunks[len(chunks) * number // count : len(chunks) * (number + 1) // count])
            yield Document(f"{document.id}#{number + 1}", text, label=document.label, meta=meta)
