import pytest

from tests.support import invented
from urdutc import Preprocessor
from urdutc.features import counting, encoder


@pytest.mark.parametrize("characters", [1, 500])
def test_counting_in_parts_changes_nothing(characters, monkeypatch):
    texts = ["", *(document.full_text for document in invented(5)), ""]
    terms, counts = counting.count_all_terms(texts, Preprocessor(stem=True), pairs=True, subwords=True)
    monkeypatch.setattr(encoder, "_BATCH_CHARACTERS", characters)
    in_parts = counting.count_all_terms(texts, Preprocessor(stem=True), pairs=True, subwords=True)
    assert in_parts[0].words == terms.words and counts.nnz and (in_parts[1] != counts).nnz == 0
