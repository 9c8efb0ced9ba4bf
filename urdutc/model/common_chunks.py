"""The most common chunks of Urdu news. They are analyzed when the ready models are built, and not in each run.

They only save time: a model gives the same answers without them. They make the whole `classify` command 1.2 times as
fast on 5,000 articles, and 1.4 times on 70,000 headlines.
"""

import io
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from urdutc.features.chunks import ALPHABET, LONGEST_KEYED, ChunkIndex
from urdutc.features.encoder import Analyzed, Encoder
from urdutc.model.parameters import Parameters
from urdutc.text.language import MARKER_PLAINNESS, OTHER_SCRIPT_PLAINNESS, LanguageCheck, LanguageSigns
from urdutc.text.preprocessor import analyzer_of

_KEPT = 80_000


def analyze_common_chunks(parameters: Parameters, texts: Iterable[str]) -> bytes:
    """Analyze the most common chunks of the texts, and return them as the bytes of an .npz file.

    Any model can use them if it has the same preprocessor and language rules as this one, and no character n-grams.
    """
    analyzer = analyzer_of(parameters.preprocessor)
    language = LanguageCheck(parameters.language_rules, analyzer.lexicon)
    counts = Counter(chunk for text in texts for chunk in analyzer.chunks(text))
    keyed = (chunk for chunk, _ in counts.most_common() if len(chunk) <= LONGEST_KEYED and not chunk.strip(ALPHABET))
    chunks = list(islice(keyed, _KEPT))
    encoded = Encoder(parameters.preprocessor).encode_prepared(chunks)
    evidence, kinds = np.unique([language.signs(chunk) for chunk in chunks], axis=0, return_inverse=True)
    buffer = io.BytesIO()
    np.savez(  # not compressed, because that would double the time to load it
        buffer,
        chunks=ChunkIndex("").pack(chunks)[1],
        word_counts=encoded.tokens_per_chunk.astype(np.uint8),
        words=encoded.word.astype(np.min_scalar_type(len(encoded.new_words))),
        word_list=np.frombuffer("\n".join(encoded.new_words).encode("utf-16-le"), np.uint8),
        is_marker=np.array([chunk in language.markers for chunk in chunks]),
        evidence=evidence.astype(np.uint8),
        kinds=kinds.ravel().astype("<u2"),
    )
    return buffer.getvalue()


class CommonChunks:
    """The stored chunks, which are unpacked on first use. A word's number is its index in `words`."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    @cached_property
    def _arrays(self) -> dict[str, np.ndarray]:
        return dict(np.load(io.BytesIO(self._packed)))

    @cached_property
    def analyzed(self) -> Analyzed:
        arrays = self._arrays
        return Analyzed(arrays["chunks"], arrays["word_counts"], arrays["words"])

    @property
    def words(self) -> list[str]:
        return self._arrays["word_list"].tobytes().decode("utf-16-le").split("\n")

    @cached_property
    def signs(self) -> np.ndarray:
        """A row for each chunk, with the fields of `LanguageSigns`."""
        return self._arrays["evidence"].take(self._arrays["kinds"], axis=0)

    @property
    def plainness(self) -> np.ndarray:
        is_other_script = LanguageSigns(*self.signs.T).other_words > 0
        return np.select([self._arrays["is_marker"], is_other_script], [MARKER_PLAINNESS, OTHER_SCRIPT_PLAINNESS], 0)
