"""The shipped word vectors, and their file. docs/vectors.md has the method."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from urdutc.atomic import replacing
from urdutc.bundled import bundled
from urdutc.features.arrays import Floats, Integers
from urdutc.features.fingerprints import fingerprints
from urdutc.features.weighting import inverse_document_frequency

STEPS_PER_UNIT = 64  # finer steps gain nothing, and compress less
_ARRAYS = ("steps", "frequency", "fingerprint_gaps")


@dataclass(frozen=True)
class WordVectors:
    """Word vectors, with a row for each stem. `stems` maps stemmed tokens to rows, and `forms` maps unstemmed ones."""

    stems: dict[str, int]
    forms: dict[str, int]
    passages: int
    steps: NDArray[np.int8]  # (rows, dimensions): vectors of unit length, times STEPS_PER_UNIT
    frequency: NDArray[np.int32]  # (rows,): how many passages have the stem
    fingerprint_gaps: NDArray[np.uint32]  # the differences between the training texts' sorted fingerprints

    @cached_property
    def matrix(self) -> Floats:
        return self.centred(self.steps / STEPS_PER_UNIT)

    @property
    def idf(self) -> Floats:
        return inverse_document_frequency(self.frequency, self.passages)

    def centred(self, rows: Floats) -> Floats:
        """Subtract the frequency-weighted mean row, in place. That mean says nothing about any one text."""
        rows -= self.frequency @ rows / self.frequency.sum()
        return rows

    def were_learned_from(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Mark the texts that the vectors were learned from.

        The chance of marking a near copy equals its Jaccard index. An unrelated text is marked once in a thousand
        times.
        """
        return np.isin(fingerprints(texts), np.cumsum(self.fingerprint_gaps))

    def save(self, path: Path) -> None:
        words = {"stems": list(self.stems), "forms": list(self.forms), "passages": self.passages}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {f"{name}_rows": _rows(getattr(self, name)) for name in ("stems", "forms")}
        with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
            archive.writestr(zipfile.ZipInfo("words.json"), json.dumps(words, ensure_ascii=False), zipfile.ZIP_BZIP2)
            for name, array in arrays.items():
                data = io.BytesIO()
                np.save(data, array)
                archive.writestr(zipfile.ZipInfo(f"{name}.npy"), data.getvalue(), zipfile.ZIP_DEFLATED, 9)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        with np.load(path) as stored:
            words = json.loads(stored["words.json"])
            stems, forms = (
                dict(zip(words[name], stored[f"{name}_rows"].tolist(), strict=True)) for name in ("stems", "forms")
            )
            return cls(stems, forms, words["passages"], *(stored[name] for name in _ARRAYS))


def _rows(rows_by_word: dict[str, int]) -> Integers:
    return np.fromiter(rows_by_word.values(), np.int32)


def vectors_path() -> Path:
    return bundled("resources", "vectors.npz")


@cache
def shipped_vectors() -> WordVectors:
    return WordVectors.load(vectors_path())
