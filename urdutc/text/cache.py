"""A cache of limited size for results that depend on a single word."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
_LONGEST_WORD = 40


class WordCache(dict[str, Result]):
    """`cache[word]` returns `compute(word)`. The cache is emptied when it is full, and never stores a long string."""

    def __init__(self, compute: Callable[[str], Result], size: int) -> None:
        self._compute = compute
        self._size = size

    def __missing__(self, word: str) -> Result:
        result = self._compute(word)
        if len(word) <= _LONGEST_WORD:
            if len(self) >= self._size:
                self.clear()
            self[word] = result
        return result
