"""The input of a run: texts that were typed, and paths with the options for reading them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from urdutc.atomic import is_device
from urdutc.documents import Document, Item, Unreadable
from urdutc.errors import Notice, reporter
from urdutc.text.damage import damage

if TYPE_CHECKING:
    from urdutc.files.options import ReadOptions

Found = TypeVar("Found")


@dataclass
class Feed:
    """The input of one run. The file readers are imported only if there is a path, so a typed text starts quickly."""

    paths: Sequence[str]
    texts: Sequence[str]
    reading: Mapping[str, Any]  # fields of `ReadOptions`
    tell: Callable[[Notice], None]
    lost: list[str] = field(default_factory=list)  # files that gave no document, or that ended in an error

    def is_piped(self) -> bool:
        """True if some input is a pipe. A pipe can be read only once, and may pause."""
        return any(path == "-" or is_device(path) for path in self.paths)

    def items(self, labelled: bool = False) -> Iterator[Item]:
        """Yield every document, in order. Each one that can't be read is also reported as an error."""
        return self.parts(labelled=labelled)

    def parts(self, labelled: bool = False, in_blocks: bool = False, for_workers: bool = False) -> Iterator[Any]:
        """Like `items`, but `in_blocks` may also yield a `TextBlock`, and `for_workers` an unread `SmallFile`."""
        if not self.paths:
            return reported(self._typed(), self.tell)
        from urdutc.files.reading import read_paths
        from urdutc.files.small_files import read_large_files

        read = read_large_files if for_workers else read_paths
        return reported(chain(self._typed(), read(self.paths, self._options(labelled, in_blocks))), self.tell)

    def _typed(self) -> Iterator[Item]:
        for number, text in enumerate(self.texts, 1):
            name, problem = f"text:{number}", damage(text)
            yield Unreadable(name, problem.at(f"text {number}")) if problem else Document(name, text)

    def _options(self, labelled: bool, in_blocks: bool) -> "ReadOptions":
        from urdutc.corpus.loading import DIALECTS
        from urdutc.files.options import ReadOptions

        return ReadOptions(
            **self.reading,
            dialects=DIALECTS,
            labelled=labelled,
            in_blocks=in_blocks,
            note=reporter(self.tell, "note"),
            warn=reporter(self.tell, "warning"),
            lost=self.lost.append,
        )


def reported(found: Iterable[Found], tell: Callable[[Notice], None]) -> Iterator[Found]:
    """Yield the items unchanged, and report each `Unreadable` as an error."""
    for each in found:
        if isinstance(each, Unreadable):
            tell(Notice("error", each.message))
        yield each
