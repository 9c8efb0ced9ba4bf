"""A search that ignores Urdu's spelling variants, over texts folded to a byte a letter."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from urdutc.text.normalize import normalize, strip_diacritics

_DROPPED, _END, _SPACE = 0, 10, 32
# Each group is one letter. The first nine don't join the next letter, so writers leave out the space after them.
_ALIKE = ("اآ", "وؤ", "د", "ڈ", "ذ", "ر", "ڑ", "ز", "ژ", "یےئ", "نں", "ہھهۃ", *"بپتٹثجچحخسشصضطظعغفقکگلم")
_FIRST_LETTER, _NON_JOINING = 128, 11  # ے and ں don't join either
_FIRST_OTHER = 170
_LIGATURE = re.compile("[\ufb50-\ufefc\u06d3]")


def _byte(character: str) -> int:
    plain = strip_diacritics(normalize(character)).casefold()[:1]
    if not plain or plain == "ء" or unicodedata.combining(plain):
        return _DROPPED
    if not plain.isalnum():
        return _SPACE
    if plain.isascii():
        return ord(plain)
    groups = (_FIRST_LETTER + place for place, group in enumerate(_ALIKE) if plain in group)
    return next(groups, _FIRST_OTHER + ord(plain) % (256 - _FIRST_OTHER))


@cache
def _byte_table() -> NDArray[np.uint8]:
    """Workspaces store these bytes, so a change here needs a new format. Other scripts' letters share theirs."""
    table = (_FIRST_OTHER + np.arange(0x10000) % (256 - _FIRST_OTHER)).astype(np.uint8)
    for code in [*range(0x900), *range(0x2000, 0x2070), 0xFEFF]:
        table[code] = _byte(chr(code))
    return table


def fold(texts: Sequence[str]) -> bytes:
    """A line for each text."""
    if _LIGATURE.search("".join(texts)):
        texts = [normalize(text) if _LIGATURE.search(text) else text for text in texts]
    codes = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), np.int32)
    folded = _byte_table().take(codes, mode="clip")
    folded[np.cumsum([len(text) + 1 for text in texts], dtype=np.int64) - 1] = _END
    folded = folded[folded != _DROPPED]
    is_optional = np.zeros(len(folded), bool)
    is_optional[1:] = (folded[1:] == _SPACE) & (folded[:-1] - np.uint8(_FIRST_LETTER) < _NON_JOINING)
    return folded[~is_optional].tobytes()


def query_words(query: str) -> list[bytes]:
    return list(dict.fromkeys(fold(query.split()).split()))


def matching_lines(folded: bytes, words: Sequence[bytes]) -> list[int]:
    """Those that have all the words."""
    if not all(word in folded for word in words):
        return []
    lines = list(enumerate(folded.split(b"\n")[:-1]))
    for word in words:
        lines = [line for line in lines if word in line[1]]
    return [number for number, _ in lines]
